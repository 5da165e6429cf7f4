package twin

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// instances holds compiled code for generic functions, by name and by the erased type argument.
var instances = map[string]map[reflect.Kind]any{
	"twin/slices.Sort": {
		reflect.Int: sorter[int](), reflect.Int8: sorter[int8](), reflect.Int16: sorter[int16](),
		reflect.Int32: sorter[int32](), reflect.Int64: sorter[int](),
		reflect.Uint: sorter[uint](), reflect.Uint8: sorter[uint8](), reflect.Uint16: sorter[uint16](),
		reflect.Uint32: sorter[uint32](), reflect.Uint64: sorter[uint](), reflect.Uintptr: sorter[uint](),
		reflect.Float32: sorter[float32](), reflect.Float64: sorter[float64](), reflect.String: sorter[string](),
	},
	"twin/slices.SortFunc": {
		reflect.Int: slices.SortFunc[[]int], reflect.Float64: slices.SortFunc[[]float64],
		reflect.String: slices.SortFunc[[]string], reflect.UnsafePointer: slices.SortFunc[[]unsafe.Pointer],
	},
	"twin/slices.SortStableFunc": {
		reflect.Int: slices.SortStableFunc[[]int], reflect.Float64: slices.SortStableFunc[[]float64],
		reflect.String: slices.SortStableFunc[[]string], reflect.UnsafePointer: slices.SortStableFunc[[]unsafe.Pointer],
	},
	// A method can have no twin. Go 1.27 added this one.
	"(*math/rand/v2.Rand).N": {
		reflect.Int: below[int], reflect.Int8: below[int8], reflect.Int16: below[int16], reflect.Int32: below[int32], reflect.Int64: below[int],
		reflect.Uint: below[uint], reflect.Uint8: below[uint8], reflect.Uint16: below[uint16], reflect.Uint32: below[uint32],
		reflect.Uint64: below[uint], reflect.Uintptr: below[uint],
	},
}

func below[I int | int8 | int16 | int32 | uint | uint8 | uint16 | uint32](r *rand.Rand, limit I) I {
	if limit < 1 {
		panic("invalid argument to N")
	}
	return I(r.Uint64N(uint64(limit)))
}

func sorter[E cmp.Ordered]() func([]E) { return slices.Sort[[]E] }

// HasCompiled reports whether [Compiled] knows a function's full name.
func HasCompiled(name string) bool { return instances[name] != nil }

// Compiled returns code that can stand for an instance of a generic function,
// given its full name and its erased signature.
func Compiled(name string, signature reflect.Type) (reflect.Value, bool) {
	var argument reflect.Type
	switch {
	case !HasCompiled(name):
		return reflect.Value{}, false
	case signature.NumOut() > 0:
		argument = signature.Out(0)
	default:
		argument = signature.In(0).Elem()
	}
	code, ok := instances[name][argument.Kind()]
	return reflect.ValueOf(code), ok
}
