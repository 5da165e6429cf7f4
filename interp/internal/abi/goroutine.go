package abi

import "unsafe"

// Goroutine identifies a goroutine for as long as it lives.
type Goroutine = *Stack

// Stack is the start of the runtime's record of a goroutine.
type Stack struct{ stackLow, stackHigh uintptr }

// Current returns the calling goroutine.
func Current() Goroutine

// StackUsed returns the bytes of stack that the calling goroutine has filled.
func StackUsed() uintptr {
	var marker byte
	return Current().stackHigh - uintptr(unsafe.Pointer(&marker))
}
