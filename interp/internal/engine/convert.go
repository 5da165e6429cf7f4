package engine

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// conversion is yaegi's hook for conversions. It adds those of unsafe.Pointer,
// and does the numeric ones without allocating or rounding twice. Nil leaves a
// conversion to yaegi.
func (p *printer) conversion(from, to reflect.Type) hook {
	switch source, target := reflect.Zero(from), reflect.Zero(to); {
	case to == reflect.TypeFor[Host]():
		actions := p.actions
		return func(at, _ reflect.Value) {
			frame := (*rt.Frame)(unsafe.Pointer(at.UnsafeAddr()))
			actions[frame.At](frame)
		}
	case to.Kind() == reflect.Pointer:
		// Lowered code gives a pointer its type only to follow it.
		return func(src, dst reflect.Value) {
			p := src.UnsafePointer()
			if p == nil {
				rt.PanicNil()
			}
			*(*unsafe.Pointer)(unsafe.Pointer(dst.UnsafeAddr())) = p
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
	case source.CanInt():
		return numeric(reflect.Value.Int, target)
	case source.CanUint():
		return numeric(reflect.Value.Uint, target)
	case source.CanFloat():
		return numeric(reflect.Value.Float, target)
	}
	return nil
}

func numeric[N int64 | uint64 | float64](get func(reflect.Value) N, target reflect.Value) hook {
	// A float that is out of range gives what the processor gives, which depends on the width.
	switch target.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32:
		return func(src, dst reflect.Value) { dst.SetInt(int64(int32(get(src)))) }
	case reflect.Int, reflect.Int64:
		return func(src, dst reflect.Value) { dst.SetInt(int64(get(src))) }
	case reflect.Uint8, reflect.Uint16:
		return func(src, dst reflect.Value) { dst.SetUint(uint64(uint16(get(src)))) }
	case reflect.Uint32:
		return func(src, dst reflect.Value) { dst.SetUint(uint64(uint32(get(src)))) }
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return func(src, dst reflect.Value) { dst.SetUint(uint64(get(src))) }
	case reflect.Float32:
		return func(src, dst reflect.Value) { dst.SetFloat(float64(float32(get(src)))) }
	case reflect.Float64:
		return func(src, dst reflect.Value) { dst.SetFloat(float64(get(src))) }
	}
	return nil
}
