package abi

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Interface is an interface value. Tab is the dynamic type for an empty
// interface, and a method table for any other.
type Interface struct{ Tab, Data unsafe.Pointer }

// MethodsOffset is where the code pointers begin in a method table. The address
// of one is a function value that takes the data word as its first argument.
const MethodsOffset = 3 * word

// Any reads the value of an empty interface.
func (i Interface) Any() any { return *(*any)(unsafe.Pointer(&i)) }

// InterfaceOf gives the two words of v.
func InterfaceOf(v any) Interface { return *(*Interface)(unsafe.Pointer(&v)) }

// TypeAt returns the type whose descriptor is at p.
func TypeAt(p unsafe.Pointer) reflect.Type { return reflect.TypeOf(Interface{Tab: p}.Any()) }

// DynamicType returns the type that the first word of a static interface stands for.
func DynamicType(static reflect.Type, tab unsafe.Pointer) reflect.Type {
	if tab != nil && static.NumMethod() > 0 {
		tab = *(*unsafe.Pointer)(unsafe.Add(tab, word))
	}
	return TypeAt(tab)
}

// Tab returns the first word of an interface that holds a concrete type, or nil
// if the type does not implement it.
func Tab(iface, concrete reflect.Type) unsafe.Pointer {
	if iface.NumMethod() == 0 {
		return unsafe.Pointer(header(concrete))
	}
	return methodTable(header(iface), header(concrete), true)
}

//go:linkname methodTable runtime.getitab
func methodTable(iface, concrete *rtype, canFail bool) unsafe.Pointer

// IsDirect reports whether an interface holds values of t in its data word.
func IsDirect(t reflect.Type) bool { return header(t).flags&flagDirect != 0 }

// IsRegular reports whether values of t are compared and hashed as plain bytes.
func IsRegular(t reflect.Type) bool { return header(t).flags&flagRegularMemory != 0 }

// HasPointers reports whether the collector looks inside values of t.
func HasPointers(t reflect.Type) bool { return header(t).ptrBytes != 0 }

// Equal compares two values of a comparable type as == does.
func Equal(t reflect.Type, a, b unsafe.Pointer) bool { return header(t).equal(a, b) }

// AssertionError returns the panic value of a failed type assertion. concrete is
// nil for a nil interface.
func AssertionError(static, concrete, asserted reflect.Type) error {
	e := struct {
		static, concrete, asserted *rtype
		missingMethod              string
	}{static: header(static), asserted: header(asserted)}
	if concrete != nil {
		e.concrete = header(concrete)
	}
	if asserted.Kind() == reflect.Interface {
		e.static = nil
		if concrete != nil {
			methodTable(header(asserted), header(concrete), false) // panics, naming the missing method
		}
	}
	return (*runtime.TypeAssertionError)(unsafe.Pointer(&e))
}

// FuncPointer returns the one word of a function value.
func FuncPointer(fn reflect.Value) unsafe.Pointer { return InterfaceOf(fn.Interface()).Data }

// Reinterpret returns the pointer-shaped value of type t whose one word is p.
func Reinterpret(t reflect.Type, p unsafe.Pointer) reflect.Value {
	return reflect.ValueOf(Interface{unsafe.Pointer(header(t)), p}.Any())
}

// Poke stores a word that lowered code reads without synchronisation.
//
//go:norace
//go:noinline
func Poke[T bool | unsafe.Pointer](p *T, v T) { *p = v }
