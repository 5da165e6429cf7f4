package rt

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Body is a function as yaegi compiled it. The array behind its results is the
// whole frame, which begins with the function's variables.
type Body func(args []reflect.Value) []reflect.Value

// callStack shadows a goroutine's interpreted calls, which Go's stack cannot name.
type callStack struct {
	frames []frame
	// watched holds, for each frame, its statement counter and then its Watched variables.
	watched []reflect.Value
}

type frame struct {
	fn       *form.Func
	base     int // in watched
	resuming bool
}

// statement returns the index of the statement that frame i is running, or -1.
func (s *callStack) statement(i int) int {
	end := len(s.watched)
	if i+1 < len(s.frames) {
		end = s.frames[i+1].base
	}
	if base := s.frames[i].base; base < end {
		return int(s.watched[base].Int()) - 1
	}
	return -1
}

// Watch adds a variable of the running interpreted function to its frame.
func (m *Machine) Watch(variable reflect.Value) {
	s := &m.current().calls
	s.watched = append(s.watched, variable)
}

// Registers carry operands from one statement of an interpreted call to the next.
type Registers struct{ Args, Results []reflect.Value }

// Registers returns the calling goroutine's registers, with room for some arguments.
func (m *Machine) Registers(args int) *Registers {
	r := &m.current().registers
	for len(r.Args) < args {
		r.Args = append(r.Args, reflect.Value{})
	}
	return r
}

// Loop is Poll at an interpreted LoopHead. If it returns true, the body must
// return at once, and compiled code takes over.
func (m *Machine) Loop() bool {
	g := m.current()
	g.pollInterpreted()
	top := &g.calls.frames[len(g.calls.frames)-1]
	top.resuming = top.fn.Compiled.Load() != nil
	return top.resuming
}

func (g *goroutine) pollInterpreted() {
	g.poll()
	const depth = 32
	frames := g.calls.frames
	stack := make([]*form.Func, 0, depth+1)
	for i, f := range frames {
		if i < depth || i == len(frames)-1 {
			stack = append(stack, f.fn)
		}
	}
	g.m.tiers.Sample(stack)
}

// Interpret makes one call of f: in the native tier if f has got there, or else by running body.
func (m *Machine) Interpret(f *form.Func, body func() Body, args []reflect.Value) []reflect.Value {
	g := m.current()
	if g == nil {
		return m.interpretAsGuest(f, body, args)
	}
	if depth := len(g.calls.frames); depth%256 == 255 {
		// A compiled frame is fifty times smaller, so honest recursion can go on there.
		if abi.StackUsed() > maxStack/4 {
			m.tiers.Await(g.ctx, f)
		}
		g.checkStack()
	}
	if compiled := f.Compiled.Load(); compiled != nil {
		return compiled.Call.Call(args)
	}
	results, p := g.framed(f, body(), args)
	if p != nil {
		// Panicking from here, where the stack has shrunk, keeps unwinding linear.
		g.rethrow(p)
	}
	return results
}

func (m *Machine) interpretAsGuest(f *form.Func, body func() Body, args []reflect.Value) (results []reflect.Value) {
	for _, t := range f.Vars[:f.Results] {
		results = append(results, reflect.Zero(t))
	}
	m.host(m.cell.Load(), func(*goroutine) { results = m.Interpret(f, body, args) })
	return results
}

// framed appears on Go's stack once for each frame of the call stack.
//
//go:noinline
func (g *goroutine) framed(f *form.Func, body Body, args []reflect.Value) (results []reflect.Value, p *panicking) {
	s := &g.calls
	depth, base := len(s.frames), len(s.watched)
	s.frames = append(s.frames, frame{fn: f, base: base})
	returned := false
	defer func() {
		if !returned {
			results, p = g.finish(depth, recover())
		}
		clear(s.watched[base:])
		s.frames, s.watched = s.frames[:depth], s.watched[:base]
	}()
	if g.m.Attention {
		g.pollInterpreted()
	}
	results = body(args)
	if s.frames[depth].resuming {
		vars := make([]unsafe.Pointer, len(f.Vars))
		for i, v := range results[:len(vars)] {
			vars[i] = v.Addr().UnsafePointer()
		}
		f.Compiled.Load().Resume(s.statement(depth), vars)
	}
	returned = true
	return results, nil
}

// finish ends an interpreted call that a panic or a Goexit has cut short.
func (g *goroutine) finish(depth int, value any) (results []reflect.Value, p *panicking) {
	top, at := g.calls.frames[depth], g.calls.statement(depth)
	if at < 0 || top.resuming {
		return nil, g.caught(value)
	}
	vars := form.Frame(g.calls.watched[top.base+1:])
	if text, ok := value.(string); ok && strings.HasPrefix(text, "reflect") {
		value = boundsPanic(top.fn.Body[at].Bounds, vars, value)
	}
	p = g.caught(value)
	defers := top.fn.Defers
	if defers == nil {
		return nil, p
	}
	if p = g.unwind((*Defers)(defers.Stack.Peek(vars).UnsafePointer()), p); p == nil && value != nil {
		for _, r := range defers.Results {
			results = append(results, r.Peek(vars))
		}
	}
	return results, p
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
