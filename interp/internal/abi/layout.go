package abi

import (
	"encoding/binary"
	"go/token"
	"reflect"
	"sync"
	"unsafe"
)

// The structures below mirror internal/abi in the Go distribution.

type rtype struct {
	size, ptrBytes    uintptr
	hash              uint32
	flags             uint8
	align, fieldAlign uint8
	kind              uint8
	equal             func(a, b unsafe.Pointer) bool
	gcData            *byte
	str, ptrToThis    int32
}

const (
	flagUncommon = 1 << iota
	_
	flagNamed
	flagRegularMemory
	flagMaskOnDemand
	flagDirect
)

type uncommon struct {
	pkgPath         int32
	count, exported uint16
	methodsOffset   uint32
	_               uint32
}

type method struct{ name, signature, viaInterface, direct int32 }

type interfaceMethod struct{ name, signature int32 }

type interfaceType struct {
	rtype
	pkgPath *byte
	methods []interfaceMethod
}

type structField struct {
	name   *byte
	typ    *rtype
	offset uintptr
}

type structType struct {
	rtype
	pkgPath *byte
	fields  []structField
}

const word = unsafe.Sizeof(uintptr(0))

func header(t reflect.Type) *rtype {
	return (*rtype)((*Interface)(unsafe.Pointer(&t)).Data)
}

func (t *rtype) reflect() reflect.Type { return TypeAt(unsafe.Pointer(t)) }

// headerSize is the size of a kind's descriptor, which the uncommon part follows.
func headerSize(kind reflect.Kind) uintptr {
	size := unsafe.Sizeof(rtype{})
	switch kind {
	case reflect.Pointer, reflect.Slice, reflect.Func:
		return size + word
	case reflect.Chan:
		return size + 2*word
	case reflect.Array:
		return size + 3*word
	case reflect.Struct, reflect.Interface:
		return size + 4*word
	case reflect.Map:
		return mapHeaderSize()
	}
	return size
}

type probeMap map[int]int

func (probeMap) A() {}
func (probeMap) B() {}

// mapHeaderSize is measured, because Go releases change the map descriptor.
var mapHeaderSize = sync.OnceValue(func() uintptr {
	probe := unsafe.Pointer(header(reflect.TypeFor[probeMap]()))
	for size := unsafe.Sizeof(rtype{}); size < 64*word; size += word {
		u := (*uncommon)(unsafe.Add(probe, size))
		if u.count == 2 && u.exported == 2 && uintptr(u.methodsOffset) == unsafe.Sizeof(*u) {
			return size
		}
	}
	panic("abi: a map descriptor has no method list")
})

// offsetOf registers p with the runtime, which also keeps it alive for good.
//
//go:linkname offsetOf reflect.addReflectOff
func offsetOf(p unsafe.Pointer) int32

// encodeName spells a name as the runtime reads it.
func encodeName(name, tag string, flags byte) []byte {
	b := append(binary.AppendUvarint([]byte{flags}, uint64(len(name))), name...)
	if tag != "" {
		b[0] |= nameHasTag
		b = append(binary.AppendUvarint(b, uint64(len(tag))), tag...)
	}
	return b
}

const (
	nameExported = 1 << iota
	nameHasTag
	nameHasPkgPath
	nameEmbedded
)

func plainName(name string) int32 {
	return offsetOf(unsafe.Pointer(&encodeName(name, "", 0)[0]))
}

func methodName(name, pkgPath string) int32 {
	b := encodeName(name, "", nameExported)
	if !token.IsExported(name) {
		b = binary.NativeEndian.AppendUint32(encodeName(name, "", nameHasPkgPath), uint32(plainName(pkgPath)))
	}
	return offsetOf(unsafe.Pointer(&b[0]))
}
