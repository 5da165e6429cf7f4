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

// Make is the builtin make.
func (o Map) Make(hint int) unsafe.Pointer {
	t := o.typ
	// The size is only a hint, so an outlandish one is cut down and not refused.
	most := 16 * LargeAllocation / int(t.Key().Size()+t.Elem().Size()+1)
	return reflect.MakeMapWithSize(t, max(0, min(hint, most))).UnsafePointer()
}

// Find returns the address of a key's element, or nil. The caller must UnlockMap if it is locked.
func (o Map) Find(table, key unsafe.Pointer) (elem unsafe.Pointer, locked bool) {
	if o.m.Threaded {
		return o.holding(table, key, abi.MapType.Find), true
	}
	return abi.MapTypeOf(o.typ).Find(table, key), false
}

// Insert is Find for an element that is about to be assigned.
func (o Map) Insert(table, key unsafe.Pointer) (elem unsafe.Pointer, locked bool) {
	if o.m.Threaded {
		return o.holding(table, key, abi.MapType.Insert), true
	}
	return abi.MapTypeOf(o.typ).Insert(table, key), false
}

// holding locks a map for an access, and unlocks it only if the key cannot be hashed.
func (o Map) holding(table, key unsafe.Pointer, access func(abi.MapType, unsafe.Pointer, unsafe.Pointer) unsafe.Pointer) unsafe.Pointer {
	o.m.LockMap(table)
	hashed := false
	defer func() {
		if !hashed {
			o.m.UnlockMap(table)
		}
	}()
	elem := access(abi.MapTypeOf(o.typ), table, key)
	hashed = true
	return elem
}

// Delete is the builtin delete.
func (o Map) Delete(table, key unsafe.Pointer) {
	defer o.lock(table).release()
	abi.MapTypeOf(o.typ).Delete(table, key)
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
