package twin

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// instances holds Go's own sorts, by twin and by the layout of an element.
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
}

func sorter[E cmp.Ordered]() func([]E) { return slices.Sort[[]E] }

// Compiled returns code that can stand for an instance of a twin, given its
// full name and its erased signature.
func Compiled(name string, signature reflect.Type) (reflect.Value, bool) {
	if instances[name] == nil {
		return reflect.Value{}, false
	}
	code, ok := instances[name][signature.In(0).Elem().Kind()]
	return reflect.ValueOf(code), ok
}
