package abi

import (
	"reflect"
	"unsafe"
)

// madeFunc is what reflect.MakeFunc returns.
type madeFunc struct {
	code, stackMap, argLen, registerMap uintptr
	typ                                 *rtype
	body                                func([]reflect.Value) []reflect.Value
}

func (f *madeFunc) bodyCode() uintptr { return **(**uintptr)(unsafe.Pointer(&f.body)) }

// Body returns the function that was given to reflect.MakeFunc to make fn.
// Calling it saves the trip through registers and back that fn.Call takes.
func Body(fn reflect.Value) func([]reflect.Value) []reflect.Value {
	return (*madeFunc)(FuncPointer(fn)).body
}

// Family is the functions that reflect.MakeFunc has made from one function literal.
type Family struct{ code, bodyCode uintptr }

// FamilyOf returns the family of a result of reflect.MakeFunc.
func FamilyOf(fn reflect.Value) Family {
	made := (*madeFunc)(FuncPointer(fn))
	return Family{made.code, made.bodyCode()}
}

// Body returns the body of a function value, or nil unless it is of the family and has the type.
func (f Family) Body(fn unsafe.Pointer, t reflect.Type) func([]reflect.Value) []reflect.Value {
	if fn == nil || *(*uintptr)(fn) != f.code {
		return nil
	}
	if made := (*madeFunc)(fn); made.typ == header(t) && made.bodyCode() == f.bodyCode {
		return made.body
	}
	return nil
}
