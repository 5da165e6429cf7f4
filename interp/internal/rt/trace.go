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
	framedName   = reflect.TypeFor[goroutine]().PkgPath() + ".(*Thread).framed"
	deferredName = reflect.TypeFor[goroutine]().PkgPath() + ".(*goroutine).deferred"
)

// loweredCalls yields each lowered function on the stack with the statement it
// is running, innermost first, in whichever tier. A nil function stands for a
// panic that is making a deferred call.
func (g *goroutine) loweredCalls(depth int) iter.Seq2[*form.Func, form.Stmt] {
	return func(yield func(*form.Func, form.Stmt) bool) {
		pcs := make([]uintptr, depth)
		frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
		active := g.thread.active
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			if frame.Function == framedName && len(active) > 0 {
				for fn, at := range active[len(active)-1].Calls {
					if !yield(fn, at) {
						return
					}
				}
				active = active[:len(active)-1]
			}
			fn, at := g.m.tiers.Locate(frame)
			if (fn != nil || frame.Function == deferredName) && !yield(fn, at) {
				return
			}
		}
	}
}

// position is a call in progress. Its site is found only for a traceback, since most panics are recovered.
type position struct {
	fn *form.Func
	at form.Stmt
}

// positions returns the innermost calls.
func (g *goroutine) positions() (list []position) {
	const most = 400
	for fn, at := range g.loweredCalls(most) {
		if list = append(list, position{fn, at}); len(list) == most {
			break
		}
	}
	return list
}

// traceOf keeps the calls of the user's own functions.
func traceOf(positions []position) (calls []Call) {
	for _, p := range positions {
		if p.at != nil && p.fn.Name != "" {
			if site := form.SiteOf(p.at); site.Pos.IsValid() {
				calls = append(calls, Call{p.fn.Name, site})
			}
		}
	}
	return calls
}

func (g *goroutine) trace() []Call { return traceOf(g.positions()) }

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
