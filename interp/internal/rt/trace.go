package rt

import (
	"iter"
	"reflect"
	"runtime"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Call is one line of a traceback.
type Call struct {
	Func string
	Site form.Site
}

var (
	framedName   = reflect.TypeFor[goroutine]().PkgPath() + ".(*goroutine).framed"
	deferredName = reflect.TypeFor[goroutine]().PkgPath() + ".(*goroutine).deferred"
)

// loweredCalls yields each lowered function on the stack with the statement it
// is running, innermost first, in whichever tier. A nil function stands for a
// panic that is making a deferred call.
func (g *goroutine) loweredCalls(depth int) iter.Seq2[*form.Func, int] {
	return func(yield func(*form.Func, int) bool) {
		pcs := make([]uintptr, depth)
		frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
		next := g.calls.top
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			fn, at := g.m.tiers.Locate(frame)
			if frame.Function == framedName && next != nil {
				if next.At != Resumed {
					fn, at = next.fn, next.At
				}
				next = next.next
			}
			if (fn != nil || frame.Function == deferredName) && !yield(fn, at) {
				return
			}
		}
	}
}

// trace returns the innermost calls of the user's own functions.
func (g *goroutine) trace() []Call {
	var calls []Call
	for fn, at := range g.loweredCalls(400) {
		if fn != nil && fn.Name != "" && at >= 0 && at < len(fn.Body) && fn.Body[at].Site.Pos.IsValid() {
			calls = append(calls, Call{fn.Name, fn.Body[at].Site})
		}
	}
	return calls
}

// calledByPanic reports whether the innermost function was itself deferred.
func (g *goroutine) calledByPanic() bool {
	callers := 0
	for fn := range g.loweredCalls(200) {
		if fn == nil {
			return callers == 1
		}
		if !fn.Wrapper {
			callers++
		}
	}
	return false
}
