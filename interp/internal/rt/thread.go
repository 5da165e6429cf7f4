package rt

import (
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Thread is a goroutine as the two interpreting tiers see it. Go's stack cannot
// name their calls, so they are listed here.
type Thread struct {
	// Engine and Portable belong to those tiers, which keep their spare frames there.
	Engine, Portable any

	g      *goroutine
	active []Activation
}

// Activation is one entry from Go into an interpreting tier, with the calls in
// progress that it has made within that tier.
type Activation interface {
	// Run goes on until the outermost call returns.
	Run()
	// Calls yields each call and its statement, which may be nil, innermost first.
	Calls(yield func(*form.Func, form.Stmt) bool)
	// Defers returns the deferred calls of the innermost call, or nil.
	Defers() *Defers
	// Recover makes the innermost call return as one that has recovered, on the next Run.
	Recover()
	// Abandon drops the innermost call, and reports whether there is another.
	Abandon() bool
}

// Thread returns the calling goroutine, or nil if it needs Host.
func (m *Machine) Thread() *Thread {
	if g := m.current(); g != nil {
		return &g.thread
	}
	return nil
}

// Activate runs an activation, and makes its deferred calls if it is cut short.
func (t *Thread) Activate(a Activation) {
	for recovered := true; recovered; {
		var p *panicking
		if p, recovered = t.framed(a); p != nil {
			// Panicking from here, where the stack has shrunk, keeps unwinding linear.
			t.g.rethrow(p)
		}
	}
}

// framed appears on Go's stack once for each activation.
//
//go:noinline
func (t *Thread) framed(a Activation) (p *panicking, recovered bool) {
	depth, returned := len(t.active), false
	t.active = append(t.active, a)
	defer func() {
		if !returned {
			t.active = t.active[:depth+1]
			p, recovered = t.finish(a, t.g.caught(recover()))
		}
		t.active = t.active[:depth]
	}()
	if depth%256 == 255 {
		t.CheckDepth(0)
	}
	a.Run()
	returned = true
	return nil, false
}

// finish ends an activation's calls during a panic, or during a Goexit if p is
// nil, until one of them recovers. It returns the panic that remains.
func (t *Thread) finish(a Activation, p *panicking) (_ *panicking, recovered bool) {
	panicked, finished := p != nil, false
	defer func() {
		if !finished {
			t.finish(a, nil) // a deferred call ran Goexit
		}
	}()
	for !finished {
		if defers := a.Defers(); defers != nil {
			p = t.g.unwind(defers, p)
		}
		if recovered = panicked && p == nil; recovered {
			a.Recover()
		}
		finished = recovered || !a.Abandon()
	}
	return p, recovered
}

// Poll is the machine's Poll for the interpreting tiers. It also takes a sample.
func (t *Thread) Poll() {
	abi.Poke(&t.g.m.Sampling, false)
	t.g.poll()
	t.g.m.tiers.Sample(t.innermost(64))
}

// innermost returns the functions of up to n calls, outermost first.
func (t *Thread) innermost(n int) (stack []*form.Func) {
	for i := len(t.active) - 1; i >= 0 && len(stack) < n; i-- {
		for fn := range t.active[i].Calls {
			if stack = append(stack, fn); len(stack) == n {
				break
			}
		}
	}
	slices.Reverse(stack)
	return stack
}

// CheckDepth stops an endless recursion, given the bytes that the thread's calls take on the heap.
func (t *Thread) CheckDepth(frames uintptr) {
	// A compiled frame is far smaller, so honest recursion can go on there.
	if abi.StackUsed()+frames > maxStack/4 {
		t.g.m.tiers.Await(t.g.ctx, t.innermost(1))
	}
	t.g.checkStack(frames)
}
