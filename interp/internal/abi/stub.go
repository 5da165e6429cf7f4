package abi

import (
	"errors"
	"sync/atomic"
	"unsafe"
)

// Stub is a code address that jumps to a function value. A method table holds
// bare addresses, so each method needs one of its own.
type Stub struct{ code unsafe.Pointer }

// stubCount matches the assembly.
const stubCount = 1 << 15

var (
	stubTargets [stubCount]*unsafe.Pointer
	stubsUsed   atomic.Int32
)

// NewStub returns a stub that calls whichever function value *target holds at the time.
func NewStub(target *unsafe.Pointer) (Stub, error) {
	i := stubsUsed.Add(1) - 1
	if i >= stubCount {
		return Stub{}, errors.New("this kernel has no room for more methods: restart it")
	}
	stubTargets[i] = target
	return Stub{unsafe.Add(firstStub(), i*stubSize)}, nil
}

// Redirect gives a stub another target.
//
//go:norace
func (s Stub) Redirect(target *unsafe.Pointer) {
	stubTargets[(uintptr(s.code)-uintptr(firstStub()))/stubSize] = target
}

// SkipStub returns the function value that fn jumps to if its code is a stub, and else fn.
func SkipStub(fn unsafe.Pointer) unsafe.Pointer {
	if i := (*(*uintptr)(fn) - stubsStart) / stubSize; i < stubCount {
		return *stubTargets[i]
	}
	return fn
}

var stubsStart = uintptr(firstStub())

func firstStub() unsafe.Pointer
