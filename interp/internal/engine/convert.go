package engine

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// conversion is yaegi's hook for conversions. It adds those of unsafe.Pointer,
// and does the numeric ones without rounding twice. Nil leaves a
// conversion to yaegi.
func conversion(from, to reflect.Type) hook {
	switch numeric := rt.Conversion(from, to); {
	case to == reflect.TypeFor[Host]():
		return func(at, _ reflect.Value) { (*frame)(unsafe.Pointer(at.UnsafeAddr())).act() }
	case to.Kind() == reflect.Pointer:
		// Lowered code gives a pointer its type only to follow it.
		return func(src, dst reflect.Value) {
			*(*unsafe.Pointer)(unsafe.Pointer(dst.UnsafeAddr())) = rt.NotNil(src.UnsafePointer())
		}
	case from.Kind() == reflect.Pointer:
		return func(src, dst reflect.Value) { dst.SetPointer(src.UnsafePointer()) }
	case from.Kind() == reflect.UnsafePointer:
		return func(src, dst reflect.Value) { dst.SetUint(uint64(src.Pointer())) }
	case to.Kind() == reflect.UnsafePointer:
		return func(src, dst reflect.Value) {
			address := uintptr(src.Uint())
			dst.SetPointer(*(*unsafe.Pointer)(unsafe.Pointer(&address)))
		}
	case numeric != nil:
		return func(src, dst reflect.Value) {
			if !src.CanAddr() {
				copied := reflect.New(from).Elem()
				copied.Set(src)
				src = copied
			}
			numeric(unsafe.Pointer(dst.UnsafeAddr()), unsafe.Pointer(src.UnsafeAddr()))
		}
	}
	return nil
}
