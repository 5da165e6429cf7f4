package abi

import (
	"reflect"
	"unsafe"
)

// MapType reaches the elements of maps in place, with the type's own hash function.
type MapType struct {
	t *rtype
	// key is Int or String where the runtime has a quicker way for such keys.
	key reflect.Kind
}

// MapTypeOf returns the operations of a map type, for any key.
func MapTypeOf(t reflect.Type) MapType { return MapType{t: header(t)} }

// QuickMapTypeOf is MapTypeOf for a caller that keeps the result.
func QuickMapTypeOf(t reflect.Type) MapType {
	const largestInPlace = 128
	m := MapTypeOf(t)
	if t.Elem().Size() <= largestInPlace {
		switch t.Key().Kind() {
		case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64:
			m.key = reflect.Int
		case reflect.String:
			m.key = reflect.String
		}
	}
	return m
}

// Find returns the address of a key's element, or nil.
func (m MapType) Find(table, key unsafe.Pointer) (elem unsafe.Pointer) {
	var ok bool
	switch m.key {
	case reflect.Int:
		elem, ok = mapFindWord(m.t, table, *(*uint64)(key))
	case reflect.String:
		elem, ok = mapFindString(m.t, table, *(*string)(key))
	default:
		elem, ok = mapFind(m.t, table, key)
	}
	if !ok {
		return nil
	}
	return elem
}

// Insert returns the address of a key's element, which is zero if the key is new.
func (m MapType) Insert(table, key unsafe.Pointer) unsafe.Pointer {
	switch m.key {
	case reflect.Int:
		return mapInsertWord(m.t, table, *(*uint64)(key))
	case reflect.String:
		return mapInsertString(m.t, table, *(*string)(key))
	}
	return mapInsert(m.t, table, key)
}

// Delete is the builtin delete.
func (m MapType) Delete(table, key unsafe.Pointer) { mapDelete(m.t, table, key) }

//go:linkname mapFind runtime.mapaccess2
func mapFind(t *rtype, table, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname mapFindWord runtime.mapaccess2_fast64
func mapFindWord(t *rtype, table unsafe.Pointer, key uint64) (unsafe.Pointer, bool)

//go:linkname mapFindString runtime.mapaccess2_faststr
func mapFindString(t *rtype, table unsafe.Pointer, key string) (unsafe.Pointer, bool)

//go:linkname mapInsert runtime.mapassign
func mapInsert(t *rtype, table, key unsafe.Pointer) unsafe.Pointer

//go:linkname mapInsertWord runtime.mapassign_fast64
func mapInsertWord(t *rtype, table unsafe.Pointer, key uint64) unsafe.Pointer

//go:linkname mapInsertString runtime.mapassign_faststr
func mapInsertString(t *rtype, table unsafe.Pointer, key string) unsafe.Pointer

//go:linkname mapDelete runtime.mapdelete
func mapDelete(t *rtype, table, key unsafe.Pointer)
