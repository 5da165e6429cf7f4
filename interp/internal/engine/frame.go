package engine

import (
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// frame is one call, and an rt.Activation. It serves for another once the call has returned.
type frame struct {
	// at is the index in actions of the statement being run, or one of the states
	// below. It comes first, so that its address is the frame's.
	at int
	// vars begins with the function's variables.
	vars    []reflect.Value
	run     func()
	actions []action
	// acting is set while the host, and not yaegi, is at work.
	acting bool

	fn     *function
	thread *rt.Thread
	next   *frame // of the spare ones
}

const (
	entering = -1 - iota
	recovering
	resumed // by another tier
)

// action is a statement that can call or panic, and the part of it, if any, that the host does.
type action struct {
	stmt form.Stmt
	do   func(*frame)
}

func (fn *function) newFrame(t *rt.Thread) *frame {
	graph, actions := fn.compile()
	f := &frame{fn: fn, thread: t, actions: actions}
	f.vars, f.run = graph.newFrame()
	f.vars[len(fn.Vars)] = reflect.ValueOf(&f.at).Elem()
	return f
}

func (f *frame) act() {
	f.acting = true
	f.actions[f.at].do(f)
	f.acting = false
}

func (f *frame) Run() {
	if f.acting = false; f.at == entering && f.fn.machine.Sampling {
		f.thread.Poll()
	}
	returned := false
	defer func() {
		// yaegi's panics lack the index and the length, so the operands are evaluated again for Go's.
		if !returned && !f.acting && f.at >= 0 {
			f.fn.routine.Evaluate(f.addresses(), f.actions[f.at].stmt.Operands())
		}
	}()
	f.run()
	returned = true
}

func (f *frame) addresses() []unsafe.Pointer {
	list := make([]unsafe.Pointer, len(f.fn.Vars))
	for i := range list {
		list[i] = f.vars[i].Addr().UnsafePointer()
	}
	return list
}

// loop polls at the head of a loop, and finishes the call in a faster tier if the function has reached one.
func (f *frame) loop(head *form.Loop) {
	if f.fn.machine.Sampling {
		f.thread.Poll()
	}
	if compiled := f.fn.Compiled.Load(); compiled != nil {
		f.at = resumed
		compiled.Resume(head.Block.Index, f.addresses())
	} else if f.fn.Hot.Load() {
		f.at = resumed
		f.fn.routine.Resume(f.thread, head.Block, f.addresses())
	}
}

func (f *frame) Calls(yield func(*form.Func, form.Stmt) bool) {
	if f.at >= 0 {
		yield(f.fn.Func, f.actions[f.at].stmt)
	} else if f.at != resumed {
		yield(f.fn.Func, nil)
	}
}

func (f *frame) Defers() *rt.Defers {
	if f.fn.Defers == nil {
		return nil
	}
	return (*rt.Defers)(f.vars[f.fn.Defers.Stack.Index].UnsafePointer())
}

func (f *frame) Recover()      { f.at = recovering }
func (f *frame) Abandon() bool { return false }
