package abi

import (
	"reflect"
	"unsafe"
)

// Go passes arguments and results in registers: each scalar of a value takes
// the next integer or float register. This file makes such calls from values in
// memory, without reflection.
//
// While a pointer is in Registers the collector cannot see it. The functions
// that handle one which may be nowhere else are nosplit and call nothing
// meanwhile, so the goroutine cannot be stopped for a scan.

// These many registers are used alike on amd64 and arm64. The assembly knows the numbers.
const intRegisters, floatRegisters = 9, 8

// Registers holds the integer registers, and then the bits of the float ones.
type Registers [intRegisters + floatRegisters]uint64

// Passing says which registers carry some values, and where in a block of memory they lie.
type Passing []scalar

type scalar struct {
	offset         uintptr
	register, size uint8
	pointer        bool
}

// PassingOf assigns registers to the values at some offsets. It fails if any would go on the stack.
func PassingOf(types []reflect.Type, offsets []int) (_ Passing, ok bool) {
	var a assignment
	for i, t := range types {
		a.value(t, uintptr(offsets[i]))
	}
	return a.passing, !a.onStack
}

type assignment struct {
	passing      Passing
	ints, floats int
	onStack      bool
}

func (a *assignment) value(t reflect.Type, offset uintptr) {
	switch size := t.Size(); t.Kind() {
	case reflect.Float32, reflect.Float64:
		a.float(offset, size)
	case reflect.Complex64, reflect.Complex128:
		a.float(offset, size/2)
		a.float(offset+size/2, size/2)
	case reflect.Struct:
		for f := range t.Fields() {
			a.value(f.Type, offset+f.Offset)
		}
	case reflect.Array:
		if a.onStack = a.onStack || t.Len() > 1; t.Len() == 1 {
			a.value(t.Elem(), offset)
		}
	default: // of the erased types, only the first word can be a pointer
		for at := uintptr(0); at < size; at += word {
			a.passing = append(a.passing, scalar{offset + at, uint8(a.ints), uint8(min(size, word)), at == 0 && HasPointers(t)})
			a.ints++
			a.onStack = a.onStack || a.ints > intRegisters
		}
	}
}

func (a *assignment) float(offset, size uintptr) {
	a.passing = append(a.passing, scalar{offset, uint8(intRegisters + a.floats), uint8(size), false})
	a.floats++
	a.onStack = a.onStack || a.floats > floatRegisters
}

// Load fills registers from a block, which must extend a word past its last value.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (p Passing) Load(r *Registers, block unsafe.Pointer) {
	for _, s := range p {
		r[s.register] = *(*uint64)(unsafe.Add(block, s.offset)) // a small value's upper bits may be anything
	}
}

// Store empties registers into a block.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (p Passing) Store(r *Registers, block unsafe.Pointer) {
	for _, s := range p {
		switch to, from := unsafe.Add(block, s.offset), &r[s.register]; {
		case s.pointer:
			*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(unsafe.Pointer(from))
		case s.size == 8:
			*(*uint64)(to) = *from
		case s.size == 4:
			*(*uint32)(to) = uint32(*from)
		case s.size == 2:
			*(*uint16)(to) = uint16(*from)
		default:
			*(*uint8)(to) = uint8(*from)
		}
	}
}

// anyFunc can stand for any function whose arguments and results are all in registers.
type anyFunc = func(
	_, _, _, _, _, _, _, _, _ uint64, _, _, _, _, _, _, _, _ float64,
) (_, _, _, _, _, _, _, _, _ uint64, _, _, _, _, _, _, _, _ float64)

// Call calls a function value on arguments in a block on the heap, and puts the results there.
//
//go:nosplit
//go:norace
//go:nocheckptr
func Call(fn unsafe.Pointer, args, results Passing, block unsafe.Pointer) {
	var r Registers
	args.Load(&r, block)
	f := (*[floatRegisters]float64)(unsafe.Pointer(&r[intRegisters]))
	r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7] =
		(*(*anyFunc)(unsafe.Pointer(&fn)))(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])
	results.Store(&r, block)
}
