package native

import (
	"fmt"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/gotext"
)

// resumption writes the code that takes over a running call at a loop head,
// and returns it as an expression.
//
// The compiler makes poor code of a nest of loops that can be entered in the
// middle. So one copy of the body is entered at inner loops and only runs to the
// next outermost head, where a second copy takes over.
func (w *writer) resumption() string {
	loops := w.fn.Loops()
	if loops == nil {
		return "nil"
	}
	var places []string
	for _, v := range w.results() {
		places = append(places, w.saved(v))
	}
	call := func(copyName string) string { return assigning(places) + w.name(w.fn) + copyName + "(&at, vars)" }
	w.resumedCopy("outer", false)
	if !slices.ContainsFunc(loops, func(loop *form.Loop) bool { return loop.Inner }) {
		return fmt.Sprintf("func(at int, vars []P) { %s }", call("outer"))
	}
	w.atLoop = w.handOver
	w.resumedCopy("inner", true)
	return fmt.Sprintf("func(at int, vars []P) { %s; if at >= 0 { %s } }", call("inner"), call("outer"))
}

func (w *writer) saved(v form.Var) string {
	return fmt.Sprintf("*(*%s)(vars[%d])", w.TypeName(v.T), v.Index)
}

// resumedCopy writes a copy that starts at the block *at. It leaves *at
// negative unless there is more for the next copy to do.
func (w *writer) resumedCopy(name string, inner bool) {
	f := w.fn
	w.Line("func %s%s(at *int, vars []P) (%s) {", w.name(f), name, w.declared(w.results()))
	w.locals(f.Results)
	for _, v := range f.Vars[f.Results:] {
		w.Line("%s = %s", gotext.Var(v), w.saved(v))
	}
	w.deferred("*at < 0 && ")
	w.Line("switch *at {")
	for _, loop := range f.Loops() {
		if loop.Inner == inner {
			w.Line("case %d: *at = -1; goto %s", loop.Block.Index, gotext.Label(loop.Block))
		}
	}
	w.Line("default: return\n}")
	w.body()
	w.Line("}")
}

// handOver ends the inner copy at an outermost loop head.
func (w *writer) handOver(loop *form.Loop) {
	if loop.Inner {
		return
	}
	for _, v := range w.fn.Vars[w.fn.Results:] {
		w.Line("%s = %s", w.saved(v), gotext.Var(v))
	}
	w.Line("*at = %d; return", loop.Block.Index)
}
