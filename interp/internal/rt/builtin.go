package rt

import (
	"fmt"
	"os"
	"reflect"
	"unsafe"
)

// PrintText writes where the builtin print does.
func PrintText(text string) { fmt.Fprint(os.Stderr, text) }

// Printer returns the builtin print for the value of an erased type at an address.
func Printer(t reflect.Type) func(unsafe.Pointer) {
	return func(p unsafe.Pointer) {
		switch v := reflect.NewAt(t, p).Elem(); t.Kind() {
		case reflect.UnsafePointer:
			PrintText(fmt.Sprintf("%p", v.UnsafePointer()))
		case reflect.Slice:
			PrintText(fmt.Sprintf("[%d/%d]%p", v.Len(), v.Cap(), v.UnsafePointer()))
		case reflect.Struct: // an interface
			PrintText(fmt.Sprintf("(%p,%p)", v.Field(0).UnsafePointer(), v.Field(1).UnsafePointer()))
		default:
			PrintText(fmt.Sprint(v))
		}
	}
}

// UnsafeSlice is unsafe.Slice for elements of a given size.
func UnsafeSlice(first unsafe.Pointer, length, elemSize int) []struct{} {
	if length < 0 || float64(length)*float64(elemSize) >= 1<<63 {
		panic(runtimeError("runtime error: unsafe.Slice: len out of range"))
	}
	return unsafe.Slice((*struct{})(first), length)
}
