package rt

import (
	"reflect"
	"slices"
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
func (m *Machine) LockMap(table unsafe.Pointer) {
	if !m.holdsMaps() {
		m.lockOf(table).Lock()
	}
}

// UnlockMap ends what LockMap began.
func (m *Machine) UnlockMap(table unsafe.Pointer) {
	if !m.holdsMaps() {
		m.lockOf(table).Unlock()
	}
}

func (m *Machine) holdsMaps() bool {
	holder := m.mapHolder.Load()
	return holder != nil && holder == abi.Current()
}

// HoldMaps keeps other goroutines from all maps while compiled code reads some
// values. If it had to, it is true, and ReleaseMaps must follow.
func (m *Machine) HoldMaps(values ...any) bool {
	if !slices.ContainsFunc(values, mayBearMap) || m.holdsMaps() {
		return false
	}
	m.takeMaps()
	return true
}

func (m *Machine) takeMaps() {
	for i := range m.mapLocks {
		m.mapLocks[i].Lock()
	}
	m.mapHolder.Store(abi.Current())
}

// ReleaseMaps ends what HoldMaps began.
func (m *Machine) ReleaseMaps() {
	m.mapHolder.Store(nil)
	for i := range m.mapLocks {
		m.mapLocks[i].Unlock()
	}
}

// lendMaps suspends the calling goroutine's hold, if it has one, while it waits
// for another: a String method may need the mutex of a goroutine that needs a map.
func (m *Machine) lendMaps() (resume func()) {
	if !m.holdsMaps() {
		return func() {}
	}
	m.ReleaseMaps()
	return m.takeMaps
}

// Map performs the operations of one map type with that type's own hash
// function. Keys and elements are passed by address.
type Map struct {
	m   *Machine
	typ reflect.Type
}

// Map returns the operations for a map type.
func (m *Machine) Map(t reflect.Type) Map { return Map{m, t} }

// lock returns a map's lock if it had to be taken, and else nil.
func (o Map) lock(table unsafe.Pointer) *mapLock {
	if !o.m.Threaded || o.m.holdsMaps() {
		return nil
	}
	lock := o.m.lockOf(table)
	lock.Lock()
	return lock
}

func (o Map) open(table unsafe.Pointer) (reflect.Value, *mapLock) {
	return abi.Reinterpret(o.typ, table), o.lock(table)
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
	t := o.typ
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
	abi.MapIter
	table   unsafe.Pointer
	started bool
}

// Range begins a range loop.
func Range(table unsafe.Pointer) *Iterator { return &Iterator{table: table} }

// Next steps a range loop. The key is nil at the end.
func (o Map) Next(it *Iterator) (key, elem unsafe.Pointer) {
	lock := o.lock(it.table)
	if it.started {
		it.Next()
	} else {
		it.started = true
		it.Start(o.typ, it.table)
	}
	lock.release()
	return it.Key, it.Elem
}
