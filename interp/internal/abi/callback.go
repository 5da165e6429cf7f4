package abi

import (
	"runtime"
	"unsafe"
)

// Callback is a function value, of any type, whose code can be changed while
// others hold it. It begins as the compiler's closures do: with the address of
// the code, and then what was captured.
type Callback struct {
	code unsafe.Pointer
	// Env is where the code of a closure that has captured one pointer finds it.
	Env unsafe.Pointer
	// The assembly knows the offset of target.
	target   unsafe.Pointer
	Receiver *Receiver
}

// Receiver handles the calls of callbacks whose arguments and results are in registers.
type Receiver struct {
	Args Passing
	// Handle replaces the arguments with the results, and returns a block that holds those too.
	Handle func(*Callback, *Registers) unsafe.Pointer
}

var forwardCode, receiveCode = callbackCodes()

func callbackCodes() (forward, receive unsafe.Pointer)

// Forward makes a new callback jump to another function value.
func (c *Callback) Forward(target unsafe.Pointer) { c.code, c.target = forwardCode, target }

// Receive sends the callback's calls to its Receiver.
func (c *Callback) Receive() { Poke(&c.code, receiveCode) }

// Become gives the callback the code of a function that has captured one pointer, or nothing.
func (c *Callback) Become(fn unsafe.Pointer) { Poke(&c.code, *(*unsafe.Pointer)(fn)) }

// IsCallback reports whether a function value is a Callback that has not Become another.
func IsCallback(fn unsafe.Pointer) bool {
	code := *(*unsafe.Pointer)(fn)
	return code == receiveCode || code == forwardCode
}

// receiveValue is how the assembly calls receive with the arguments in registers.
var receiveValue = receive //nolint:unused // by the assembly

// receive keeps the pointers among the arguments where the collector sees them.
//
//go:nosplit
//go:norace
//go:nocheckptr
func receive(c *Callback, r *Registers) { //nolint:unused // by the assembly
	var pointers [intRegisters]unsafe.Pointer
	for _, s := range c.Receiver.Args {
		if s.pointer {
			pointers[s.register] = *(*unsafe.Pointer)(unsafe.Pointer(&r[s.register]))
		}
	}
	results := c.Receiver.Handle(c, r)
	runtime.KeepAlive(&pointers)
	runtime.KeepAlive(results)
}
