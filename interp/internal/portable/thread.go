package portable

import (
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// thread is this tier's state on one goroutine.
type thread struct {
	*rt.Thread
	// spare holds the frames that are not in use, by program. The first entry stays nil.
	spare []*frame
	// activations[:depth] are in progress.
	activations []*activation
	depth       int
	// unmeasured counts the bytes of the frames made since the depth was last checked.
	unmeasured uintptr
}

func threadOf(t *rt.Thread) *thread {
	th, ok := t.Portable.(*thread)
	if !ok {
		th = &thread{Thread: t}
		t.Portable = th
	}
	return th
}

// take returns a frame for a call.
func (th *thread) take(p *program) *frame {
	if f := th.takeSpare(int32(p.id)); f != nil {
		return f
	}
	th.spare = append(th.spare, make([]*frame, max(0, p.id+1-len(th.spare)))...)
	const checkEvery = 8 << 20
	if th.unmeasured += p.size; th.unmeasured > checkEvery {
		th.unmeasured = 0
		th.CheckDepth(th.bytesInUse())
	}
	return p.newFrame()
}

func (th *thread) takeSpare(id int32) (f *frame) {
	if spare := th.spare; uint(id) < uint(len(spare)) && spare[id] != nil {
		f = spare[id]
		spare[id] = f.caller
	}
	return f
}

// release makes a frame spare. Its results last until it is taken again.
func (th *thread) release(f *frame, id int) { f.caller, th.spare[id] = th.spare[id], f }

// bytesInUse leaves out each activation's innermost frame, so that one huge frame is no recursion.
func (th *thread) bytesInUse() (bytes uintptr) {
	for _, a := range th.activations[:th.depth] {
		for f := a.top; f.caller != nil; f = f.caller {
			bytes += min(f.caller.program.size, 1<<20)
		}
	}
	return bytes
}

// run makes a call from Go.
func (th *thread) run(f *frame, pc *instr) {
	if th.depth == len(th.activations) {
		th.activations = append(th.activations, &activation{thread: th})
	}
	a := th.activations[th.depth]
	th.depth++
	f.caller, f.pc, a.top, a.sampling = nil, pc, f, &f.program.routine.machine.Sampling
	th.Activate(a)
	th.depth--
}

// activation implements rt.Activation.
type activation struct {
	*thread
	// top is the innermost frame. It is current only while Go code runs.
	top      *frame
	sampling *bool
}

// site is the statement that an instruction belongs to.
type site struct {
	fn   *form.Func
	stmt form.Stmt
	// inlinedAt is the call into which fn has been inlined, or nil.
	inlinedAt *site
}

func (a *activation) Calls(yield func(*form.Func, form.Stmt) bool) {
	for f := a.top; f != nil; f = f.caller {
		for s := f.pc.site; s != nil; s = s.inlinedAt {
			if !yield(s.fn, s.stmt) {
				return
			}
		}
	}
}

func (a *activation) Defers() *rt.Defers {
	p := a.top.program
	if p.fn.Defers == nil {
		return nil
	}
	return (*rt.Defers)(*a.top.pointer(p.vars[p.fn.Defers.Stack.Index]))
}

func (a *activation) Recover() { a.top.pc = &a.top.program.code[a.top.program.recovered] }

func (a *activation) Abandon() bool {
	f := a.top
	a.top = f.caller
	if a.release(f, f.program.id); a.top == nil {
		a.depth--
	}
	return a.top != nil
}

// poll returns the top frame's function in the native tier, or nil.
func (a *activation) poll() *form.Compiled {
	a.Poll()
	p := a.top.program
	compiled := p.fn.Compiled.Load()
	if compiled != nil {
		p.routine.id.Store(0)
	}
	return compiled
}

// loop polls at the top frame's jump to a loop head, and returns the instruction to go on from.
func (a *activation) loop() *instr {
	f, p := a.top, a.top.program
	compiled := a.poll()
	if compiled == nil {
		return f.pc.target()
	}
	// Variables that share their room here need it apart there.
	vars := make([]unsafe.Pointer, len(p.vars))
	for i, v := range p.fn.Vars {
		vars[i] = abi.LayoutOf(v.T).New()
		abi.LayoutOf(v.T).Move(vars[i], f.at(p.vars[i]))
	}
	head := f.pc.site.stmt.(*form.Loop).Block
	f.pc = p.exit()
	compiled.Resume(head.Index, vars)
	for _, v := range p.fn.Vars[:p.fn.Results] {
		p.setVariable(f, v, vars)
	}
	return p.exit()
}

// frameFor is the slow way to a frame for a closure's call. It returns nil if the closure is compiled.
func (a *activation) frameFor(c *closure) *frame {
	r := c.routine
	if r.becomeCompiled(&c.Callback) {
		return nil
	}
	p := r.program()
	r.id.Store(int32(p.id))
	return a.take(p)
}
