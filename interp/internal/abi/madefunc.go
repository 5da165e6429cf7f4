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

// Family is the functions that reflect.MakeFunc has made from one function literal.
type Family struct{ code, bodyCode uintptr }

// FamilyOf returns the family of a result of reflect.MakeFunc.
func FamilyOf(fn reflect.Value) Family {
	made := (*madeFunc)(FuncPointer(fn))
	return Family{made.code, made.bodyCode()}
}

// Body returns the body of a function value, or nil unless it is of the family and has the type.
// Calling the body saves a trip through registers and back.
func (f Family) Body(fn unsafe.Pointer, t reflect.Type) func([]reflect.Value) []reflect.Value {
	if fn == nil || *(*uintptr)(fn) != f.code {
		return nil
	}
	if made := (*madeFunc)(fn); made.typ == header(t) && made.bodyCode() == f.bodyCode {
		return made.body
	}
	return nil
}
