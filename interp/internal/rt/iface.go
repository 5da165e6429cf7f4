package rt

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// Type is a type as reflection knows it. Go's runtime remembers which
// interfaces a type lacks, so a type that gains a method gets a new descriptor.
type Type struct{ current atomic.Pointer[reflect.Type] }

// successors maps each replaced descriptor to its Type.
var successors sync.Map

// TypeOf returns a Type that begins as t.
func TypeOf(t reflect.Type) *Type {
	typ := new(Type)
	typ.Set(t)
	return typ
}

// Get returns the current descriptor.
func (t *Type) Get() reflect.Type { return *t.current.Load() }

// Set replaces the descriptor.
func (t *Type) Set(next reflect.Type) {
	if old := t.current.Swap(&next); old != nil && *old != next {
		successors.Store(*old, t)
	}
}

// Latest returns the descriptor that has replaced t, or else t.
func Latest(t reflect.Type) reflect.Type {
	if next, ok := successors.Load(t); ok {
		return next.(*Type).Get()
	}
	return t
}

// Holds returns a test of whether an interface's first word stands for a type,
// by any of the descriptors that the two have had.
func Holds(static, concrete *Type) func(tab unsafe.Pointer) bool {
	return func(tab unsafe.Pointer) bool {
		return tab != nil && Latest(abi.DynamicType(static.Get(), tab)) == concrete.Get()
	}
}

// Converter returns a function from the first word of one interface to that of
// another with the same value. It gives nil if the value does not implement it.
func Converter(from, to *Type) func(tab unsafe.Pointer) unsafe.Pointer {
	return func(tab unsafe.Pointer) unsafe.Pointer {
		if tab == nil {
			return nil
		}
		return abi.Tab(to.Get(), Latest(abi.DynamicType(from.Get(), tab)))
	}
}

// PanicAssertion returns a function that raises the panic of a failed type assertion.
func PanicAssertion(static, asserted *Type) func(tab unsafe.Pointer) {
	return func(tab unsafe.Pointer) {
		panic(abi.AssertionError(static.Get(), abi.DynamicType(static.Get(), tab), asserted.Get()))
	}
}

// InterfacesEqual returns == for values of an interface type.
func InterfacesEqual(static *Type) func(a, b abi.Interface) bool {
	asAny := func(v abi.Interface) any {
		if v.Tab == nil {
			return nil
		}
		v.Tab = abi.Tab(reflect.TypeFor[any](), Latest(abi.DynamicType(static.Get(), v.Tab)))
		return v.Any()
	}
	return func(a, b abi.Interface) bool { return asAny(a) == asAny(b) }
}

// ValuesEqual returns == for the values of a type at two addresses.
func ValuesEqual(t *Type) func(a, b unsafe.Pointer) bool {
	return func(a, b unsafe.Pointer) bool { return abi.Equal(t.Get(), a, b) }
}
