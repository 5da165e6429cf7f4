package abi

import (
	"reflect"
	"unsafe"
)

// MapIter walks a map without the copies that reflect.MapIter makes. Key is nil at the end.
type MapIter struct {
	Key, Elem unsafe.Pointer
	_         [10]unsafe.Pointer // the runtime's own
}

// Start moves to the first entry of a map of type t.
func (it *MapIter) Start(t reflect.Type, table unsafe.Pointer) { mapIterInit(header(t), table, it) }

// Next moves to the next entry.
func (it *MapIter) Next() { mapIterNext(it) }

//go:linkname mapIterInit runtime.mapiterinit
func mapIterInit(t *rtype, table unsafe.Pointer, it *MapIter)

//go:linkname mapIterNext runtime.mapiternext
func mapIterNext(it *MapIter)
