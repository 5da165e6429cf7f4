// Package portable runs hot functions on a register machine written in Go, so
// it needs no toolchain.
//
// A function is translated to instructions whose operands are offsets into a
// frame. A frame holds the variables, the constants and the temporaries with
// their true layout, and is a heap object of a type made for the function, so
// the collector knows its pointers and no stack move disturbs it. Calls between
// translated functions switch frames without leaving the machine's loop. What
// the loop has no instruction for is a Go closure.
package portable

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// Routine is a lowered function in this tier. It is translated on its first call.
type Routine struct {
	// id is the program's while calls can go straight to it, and otherwise zero.
	id atomic.Int32

	fn          *form.Func
	machine     *rt.Machine
	signature   reflect.Type
	translated  atomic.Pointer[program]
	translating sync.Once

	receiver    abi.Receiver
	inRegisters bool
}

// NewRoutine returns the routine of a function.
func NewRoutine(m *rt.Machine, fn *form.Func) *Routine {
	r := &Routine{fn: fn, machine: m, signature: fn.Signature()}
	slots := slotsOf(r.signature)
	var results abi.Passing
	r.receiver.Args, results, r.inRegisters = passing(r.signature, slots.args, slots.results)
	r.receiver.Handle = func(c *abi.Callback, registers *abi.Registers) unsafe.Pointer {
		return r.receive(c, registers, results)
	}
	return r
}

func (r *Routine) program() *program {
	if r.translated.Load() == nil {
		r.translating.Do(func() { r.translated.Store(translate(r)) })
	}
	return r.translated.Load()
}

// closure is every function value that a cell makes outside a plugin. It takes
// on the code of each tier that its function reaches, when it is next called.
type closure struct {
	abi.Callback
	routine *Routine
}

// Interpreter makes a call of a function that is not hot yet.
type Interpreter func(t *rt.Thread, env unsafe.Pointer, args []reflect.Value) []reflect.Value

// Value returns a function value that has captured env. cold may be nil if the function is hot.
func (r *Routine) Value(env unsafe.Pointer, cold Interpreter) unsafe.Pointer {
	c := &closure{abi.Callback{Env: env, Receiver: &r.receiver}, r}
	if cold == nil && r.inRegisters {
		c.Receive()
		return unsafe.Pointer(c)
	}
	c.Forward(abi.FuncPointer(reflect.MakeFunc(r.signature, func(args []reflect.Value) []reflect.Value { return c.dispatch(cold, args) })))
	return unsafe.Pointer(c)
}

// becomeCompiled reports whether the closure has moved on to the native tier.
func (r *Routine) becomeCompiled(c *abi.Callback) bool {
	compiled := r.fn.Compiled.Load()
	if compiled != nil {
		c.Become(compiled.Code)
	}
	return compiled != nil
}

// dispatch handles a call that has come by reflection. The results last until the goroutine's next call.
func (c *closure) dispatch(cold Interpreter, args []reflect.Value) []reflect.Value {
	r := c.routine
	t := r.machine.Thread()
	switch {
	case r.becomeCompiled(&c.Callback):
		return abi.Reinterpret(r.signature, unsafe.Pointer(c)).Call(args)
	case t == nil:
		return c.dispatchAsGuest(cold, args)
	case cold != nil && !r.fn.Hot.Load():
		return cold(t, c.Env, args)
	case r.inRegisters:
		c.Receive()
	}
	th, p := threadOf(t), r.program()
	f := th.take(p)
	f.env = c.Env
	for i, v := range r.fn.Arguments() {
		p.variable(f, v).Set(args[i])
	}
	th.run(f, f.start)
	results := make([]reflect.Value, r.fn.Results)
	for i := range results {
		results[i] = p.variable(f, r.fn.Vars[i])
	}
	return results
}

func (c *closure) dispatchAsGuest(cold Interpreter, args []reflect.Value) (results []reflect.Value) {
	for t := range c.routine.signature.Outs() {
		results = append(results, reflect.Zero(t))
	}
	c.routine.machine.Host(func() { results = c.dispatch(cold, args) })
	return results
}

// receive handles a call that has come in registers.
func (r *Routine) receive(c *abi.Callback, registers *abi.Registers, results abi.Passing) unsafe.Pointer {
	t := r.machine.Thread()
	if t == nil {
		return r.receiveAsGuest(c, registers, results)
	}
	r.becomeCompiled(c) // for the next call
	th := threadOf(t)
	f := th.take(r.program())
	f.env = c.Env
	r.receiver.Args.Store(registers, unsafe.Pointer(f))
	th.run(f, f.start)
	results.Load(registers, unsafe.Pointer(f))
	return unsafe.Pointer(f)
}

func (r *Routine) receiveAsGuest(c *abi.Callback, registers *abi.Registers, results abi.Passing) (block unsafe.Pointer) {
	arguments := *registers
	r.machine.Host(func() { block = r.receive(c, &arguments, results) })
	if *registers = arguments; block == nil { // the call has failed
		clear(registers[:])
	}
	return block
}

// Resume runs the rest of a call from the head of a loop. It is given the address of each variable.
func (r *Routine) Resume(t *rt.Thread, head *form.Block, vars []unsafe.Pointer) {
	th, p := threadOf(t), r.program()
	f := th.take(p)
	for _, v := range r.fn.Vars {
		if p.sharing.isNeeded(v, head) {
			p.setVariable(f, v, vars)
		}
	}
	th.run(f, &p.code[p.blocks[head.Index]])
	for i, v := range r.fn.Vars[:r.fn.Results] {
		abi.LayoutOf(v.T).Move(vars[i], f.at(p.vars[i]))
	}
}

// Evaluate evaluates some expressions of the function, for the sake of their panic.
func (r *Routine) Evaluate(vars []unsafe.Pointer, list []form.Expr) {
	t := newTranslator(r, apart(r.fn))
	for _, e := range list {
		t.operand(e)
	}
	p := t.finish()
	a := activation{thread: &thread{spare: make([]*frame, 1)}, top: p.newFrame(), sampling: new(bool)}
	for _, v := range variablesOf(list) {
		p.setVariable(a.top, v, vars)
	}
	a.top.pc = a.top.start
	a.Run()
}
