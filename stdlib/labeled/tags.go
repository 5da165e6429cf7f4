package labeled

import (
	"reflect"
	"runtime"
	"sync"
	"weak"
)

// tags keeps a value beside an object that has no field for it, until the
// object is collected. It is safe for concurrent use.
type tags[Object, Value any] struct {
	// The key is an address, as an object that is merely looked up may lie
	// outside Go's heap, where it can have no weak pointer.
	byAddress sync.Map
}

type tag[Object, Value any] struct {
	owner weak.Pointer[Object] // tells it from a later object at the same address
	value Value
}

func (t *tags[Object, Value]) set(object *Object, value Value) {
	address, entry := reflect.ValueOf(object).Pointer(), &tag[Object, Value]{weak.Make(object), value}
	t.byAddress.Store(address, entry)
	runtime.AddCleanup(object, func(address uintptr) { t.byAddress.CompareAndDelete(address, entry) }, address)
}

func (t *tags[Object, Value]) get(object *Object) (value Value) {
	entry, _ := t.byAddress.Load(reflect.ValueOf(object).Pointer())
	if entry, ok := entry.(*tag[Object, Value]); ok && entry.owner.Value() == object {
		return entry.value
	}
	return value
}
