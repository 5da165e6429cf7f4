package rt

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// Holds returns a test of whether an interface's first word stands for a type.
func Holds(static, concrete reflect.Type) func(tab unsafe.Pointer) bool {
	return func(tab unsafe.Pointer) bool {
		return tab != nil && abi.DynamicType(static, tab) == concrete
	}
}

// Converter returns a function from the first word of one interface to that of
// another with the same value. It gives nil if the value does not implement it.
func Converter(from, to reflect.Type) func(tab unsafe.Pointer) unsafe.Pointer {
	return func(tab unsafe.Pointer) unsafe.Pointer {
		if tab == nil {
			return nil
		}
		return abi.Tab(to, abi.DynamicType(from, tab))
	}
}

// Widener is Converter for a conversion that the checker has allowed. It panics
// for a value whose type has lost a method since.
func Widener(from, to reflect.Type) func(tab unsafe.Pointer) unsafe.Pointer {
	convert := Converter(from, to)
	return func(tab unsafe.Pointer) unsafe.Pointer {
		converted := convert(tab)
		if converted == nil && tab != nil {
			PanicAssertion(from, to)(tab)
		}
		return converted
	}
}

// PanicAssertion returns a function that raises the panic of a failed type assertion.
func PanicAssertion(static, asserted reflect.Type) func(tab unsafe.Pointer) {
	return func(tab unsafe.Pointer) {
		panic(abi.AssertionError(static, abi.DynamicType(static, tab), asserted))
	}
}

// InterfacesEqual returns == for values of an interface type.
func InterfacesEqual(static reflect.Type) func(a, b abi.Interface) bool {
	asAny := func(v abi.Interface) any {
		if v.Tab == nil {
			return nil
		}
		v.Tab = abi.Tab(reflect.TypeFor[any](), abi.DynamicType(static, v.Tab))
		return v.Any()
	}
	return func(a, b abi.Interface) bool { return asAny(a) == asAny(b) }
}

// ValuesEqual returns == for the values of a type at two addresses.
func ValuesEqual(t reflect.Type) func(a, b unsafe.Pointer) bool {
	return func(a, b unsafe.Pointer) bool { return abi.Equal(t, a, b) }
}
