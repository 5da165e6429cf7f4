package rt

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Code is a function in the interpreted tier.
type Code struct {
	Func     *form.Func
	NewFrame func() *Frame
}

// Frame is the state of one interpreted call. It serves for another once the call has returned.
type Frame struct {
	// At is the index of the statement being run, or Resumed. It comes first, so
	// that its address is the frame's.
	At int
	// Vars begins with the function's variables.
	Vars []reflect.Value
	// Operands is room for those of the call that the frame is making.
	Operands []reflect.Value
	Run      func()

	fn *form.Func
	g  *goroutine
	// next is the caller's frame while this one is in use, and otherwise the next spare one.
	next *Frame
}

// Resumed marks a frame whose call has been finished by compiled code.
const Resumed = -1

// callStack is a goroutine's interpreted calls, which Go's stack cannot name.
type callStack struct {
	top   *Frame
	depth int
	spare map[*Code]**Frame
}

// Loop is Poll at an interpreted LoopHead. If the function has been compiled, it
// finishes the call in that tier and sets At to Resumed.
func (f *Frame) Loop() {
	f.g.pollInterpreted()
	compiled := f.fn.Compiled.Load()
	if compiled == nil {
		return
	}
	vars := make([]unsafe.Pointer, len(f.fn.Vars))
	for i := range vars {
		vars[i] = f.Vars[i].Addr().UnsafePointer()
	}
	at := f.At
	f.At = Resumed
	compiled.Resume(at, vars)
}

func (g *goroutine) pollInterpreted() {
	g.poll()
	const innermost = 64
	var stack []*form.Func
	for f := g.calls.top; f != nil && len(stack) < innermost; f = f.next {
		stack = append(stack, f.fn)
	}
	slices.Reverse(stack)
	g.m.tiers.Sample(stack)
}

// Interpret makes one call, in the native tier if the function has got there.
// The results last until the goroutine's next call.
func (m *Machine) Interpret(code *Code, captured, args []reflect.Value) []reflect.Value {
	g := m.current()
	if g == nil {
		return m.interpretAsGuest(code, captured, args)
	}
	if g.calls.depth%256 == 255 {
		// A compiled frame is far smaller, so honest recursion can go on there.
		if abi.StackUsed() > maxStack/4 {
			m.tiers.Await(g.ctx, code.Func)
		}
		g.checkStack()
	}
	if compiled := code.Func.Compiled.Load(); compiled != nil {
		return compiled.Call.Call(slices.Concat(captured, args))
	}

	spare := g.calls.spareFrames(code)
	f := *spare
	if f == nil {
		f = code.NewFrame()
		f.fn, f.g = code.Func, g
	}
	*spare = f.next
	params := f.Vars[f.fn.Results:]
	for i, v := range captured {
		params[i].Set(v)
	}
	for i, v := range args {
		params[len(captured)+i].Set(v)
	}
	p := g.framed(f)
	f.next, *spare = *spare, f
	if p != nil {
		// Panicking from here, where the stack has shrunk, keeps unwinding linear.
		g.rethrow(p)
	}
	return f.Vars[:f.fn.Results]
}

func (s *callStack) spareFrames(code *Code) **Frame {
	spare := s.spare[code]
	if spare == nil {
		if s.spare == nil {
			s.spare = map[*Code]**Frame{}
		}
		spare = new(*Frame)
		s.spare[code] = spare
	}
	return spare
}

func (m *Machine) interpretAsGuest(code *Code, captured, args []reflect.Value) (results []reflect.Value) {
	for _, t := range code.Func.Vars[:code.Func.Results] {
		results = append(results, reflect.Zero(t))
	}
	m.Host(func() { results = m.Interpret(code, captured, args) })
	return results
}

// framed appears on Go's stack once for each frame of the call stack.
//
//go:noinline
func (g *goroutine) framed(f *Frame) (p *panicking) {
	s := &g.calls
	depth := s.depth
	f.At, f.next = len(f.fn.Body), s.top
	s.top, s.depth = f, depth+1
	returned := false
	defer func() {
		if !returned {
			s.top = f
			p = g.finish(f, recover())
		}
		s.top, s.depth = f.next, depth
	}()
	if g.m.Attention {
		g.pollInterpreted()
	}
	f.Run()
	returned = true
	return nil
}

// finish ends an interpreted call that a panic or a Goexit has cut short.
func (g *goroutine) finish(f *Frame, value any) *panicking {
	if f.At == Resumed || f.At == len(f.fn.Body) {
		return g.caught(value)
	}
	if text, ok := value.(string); ok && strings.HasPrefix(text, "reflect") {
		value = boundsPanic(f.fn.Body[f.At].Bounds, f.Vars, value)
	}
	p, defers := g.caught(value), f.fn.Defers
	if defers == nil {
		return p
	}
	if p = g.unwind((*Defers)(defers.Stack.Peek(f.Vars).UnsafePointer()), p); p == nil && value != nil {
		for i, result := range defers.Results {
			f.Vars[i].Set(result.Peek(f.Vars))
		}
	}
	return p
}

func boundsPanic(checks []func(form.Frame), vars form.Frame, original any) (value any) {
	defer func() {
		if value = recover(); value == nil {
			value = original
		}
	}()
	for _, check := range checks {
		check(vars)
	}
	return nil
}
