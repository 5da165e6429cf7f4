// Package engine runs lowered functions in yaegi, where every function begins.
//
// Each function gets an interpreter of its own when it is first called. That
// costs microseconds, keeps the thousandth cell as quick as the first, and lets
// the collector free a function that has been redefined.
package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/portable"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// function is a lowered function in this tier.
type function struct {
	*form.Func
	machine *rt.Machine
	routine *portable.Routine
	// compile does its work when the first frame is needed.
	compile func() (*graph, []action)
}

func newFunction(m *rt.Machine, f *form.Func) *function {
	fn := &function{Func: f, machine: m, routine: portable.NewRoutine(m, f)}
	fn.compile = sync.OnceValues(func() (*graph, []action) {
		p := print(fn)
		return compile(p.source(), p.symbols, conversion), p.actions
	})
	return fn
}

// Value returns a function value, of f's erased type, that runs f in the fastest tier that it has reached.
func Value(m *rt.Machine, f *form.Func) unsafe.Pointer { return newFunction(m, f).value(nil) }

func (fn *function) value(env unsafe.Pointer) unsafe.Pointer { return fn.routine.Value(env, fn.call) }

// call makes one call. The results last until the thread's next.
func (fn *function) call(t *rt.Thread, env unsafe.Pointer, args []reflect.Value) []reflect.Value {
	spare, ok := t.Engine.(map[*function]*frame)
	if !ok {
		spare = map[*function]*frame{}
		t.Engine = spare
	}
	f := spare[fn]
	if f == nil {
		f = fn.newFrame(t)
	}
	spare[fn] = f.next
	if fn.Closure {
		f.vars[fn.Results].SetPointer(env)
	}
	for i, v := range fn.Arguments() {
		f.vars[v.Index].Set(args[i])
	}
	f.at = entering
	t.Activate(f)
	f.next, spare[fn] = spare[fn], f
	return f.vars[:fn.Results]
}
