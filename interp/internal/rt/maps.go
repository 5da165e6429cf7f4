package rt

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// mapLock guards the maps whose addresses hash to it. Go's runtime ends the
// process when two goroutines write one map.
type mapLock struct {
	sync.Mutex
	_ [56]byte // one lock to a cache line
}

func (m *Machine) lockOf(table unsafe.Pointer) *mapLock {
	return &m.mapLocks[uint64(uintptr(table))*0x9E3779B97F4A7C15>>58]
}

// LockMap begins an operation on a map while the machine is Threaded.
func (m *Machine) LockMap(table unsafe.Pointer) { m.lockOf(table).Lock() }

// UnlockMap ends what LockMap began.
func (m *Machine) UnlockMap(table unsafe.Pointer) { m.lockOf(table).Unlock() }

// Map performs the operations of one map type with that type's own hash
// function. Keys and elements are passed by address.
type Map struct {
	m   *Machine
	typ *Type
}

// Map returns the operations for a map type.
func (m *Machine) Map(t *Type) Map { return Map{m, t} }

// open returns the map, and its lock if it had to be taken.
func (o Map) open(table unsafe.Pointer) (reflect.Value, *mapLock) {
	v := abi.Reinterpret(o.typ.Get(), table)
	if !o.m.Threaded {
		return v, nil
	}
	lock := o.m.lockOf(table)
	lock.Lock()
	return v, lock
}

func (l *mapLock) release() {
	if l != nil {
		l.Unlock()
	}
}

func keyAt(table reflect.Value, key unsafe.Pointer) reflect.Value {
	return reflect.NewAt(table.Type().Key(), key).Elem()
}

// Make is the builtin make.
func (o Map) Make(hint int) unsafe.Pointer {
	t := o.typ.Get()
	// The size is only a hint, so an outlandish one is cut down and not refused.
	most := 16 * LargeAllocation / int(t.Key().Size()+t.Elem().Size()+1)
	return reflect.MakeMapWithSize(t, max(0, min(hint, most))).UnsafePointer()
}

// Lookup is an index expression.
func (o Map) Lookup(table, key unsafe.Pointer) (unsafe.Pointer, bool) {
	v, lock := o.open(table)
	defer lock.release()
	if elem := v.MapIndex(keyAt(v, key)); elem.IsValid() {
		return addressOf(elem), true
	}
	return reflect.New(v.Type().Elem()).UnsafePointer(), false
}

// Store is an assignment to an element.
func (o Map) Store(table, key, elem unsafe.Pointer) {
	v, lock := o.open(table)
	defer lock.release()
	v.SetMapIndex(keyAt(v, key), reflect.NewAt(v.Type().Elem(), elem).Elem())
}

// Delete is the builtin delete.
func (o Map) Delete(table, key unsafe.Pointer) {
	v, lock := o.open(table)
	defer lock.release()
	v.SetMapIndex(keyAt(v, key), reflect.Value{})
}

// Clear is the builtin clear.
func (o Map) Clear(table unsafe.Pointer) {
	v, lock := o.open(table)
	defer lock.release()
	v.Clear()
}

// Iterator is the state of a range loop over a map.
type Iterator struct {
	reflect.MapIter
	table     unsafe.Pointer
	key, elem reflect.Value
}

// Range begins a range loop.
func (o Map) Range(table unsafe.Pointer) *Iterator {
	t := o.typ.Get()
	it := &Iterator{table: table, key: reflect.New(t.Key()), elem: reflect.New(t.Elem())}
	it.Reset(abi.Reinterpret(t, table))
	return it
}

// Next steps a range loop. The key and element last until the next step.
func (o Map) Next(it *Iterator) (ok bool, key, elem unsafe.Pointer) {
	_, lock := o.open(it.table)
	if ok = it.Next(); ok {
		it.key.Elem().SetIterKey(&it.MapIter)
		it.elem.Elem().SetIterValue(&it.MapIter)
	}
	lock.release()
	return ok, it.key.UnsafePointer(), it.elem.UnsafePointer()
}
