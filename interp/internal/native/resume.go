package native

import (
	"fmt"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// resumption writes the code that takes over an interpreted call at a loop head,
// and returns it as an expression.
//
// The compiler makes poor code of a nest of loops that can be entered in the
// middle. So one copy of the body is entered at inner loops and only runs to the
// next outermost head, where a second copy takes over.
func (w *writer) resumption() string {
	f := w.fn
	if !has(f, isLoopHead) {
		return "nil"
	}
	var places []string
	for i := range f.Results {
		places = append(places, w.saved(i))
	}
	call := func(copyName string) string {
		return form.Stmt{Results: places, Args: []string{"&at", "vars"}}.Calling(w.name(f) + copyName)
	}
	w.resumedCopy("outer", false)
	if !has(f, func(s form.Stmt) bool { return s.Inner }) {
		return fmt.Sprintf("func(at int, vars []P) { %s }", call("outer"))
	}
	w.atLoopHead = w.handOver
	w.resumedCopy("inner", true)
	return fmt.Sprintf("func(at int, vars []P) { %s; if at >= 0 { %s } }", call("inner"), call("outer"))
}

func (w *writer) saved(variable int) string {
	return fmt.Sprintf("*(*%s)(vars[%d])", w.typeName(w.fn.Vars[variable]), variable)
}

// resumedCopy writes a copy that starts at the loop head *at. It leaves *at
// negative unless there is more for the next copy to do.
func (w *writer) resumedCopy(name string, inner bool) {
	f := w.fn
	results, _ := w.variables(f, "v", 0, f.Results)
	w.line("func %s%s(at *int, vars []P) (%s) {", w.name(f), name, list(results))
	w.locals(f.Results)
	for i := f.Results; i < len(f.Vars); i++ {
		w.line("%s = %s", form.Var(i), w.saved(i))
	}
	w.deferred("*at < 0 && ")
	w.line("switch *at {")
	for i, s := range f.Body {
		if isLoopHead(s) && s.Inner == inner {
			w.line("case %d: *at = -1; goto %s", i, f.Body[i-1].Text)
		}
	}
	w.line("default: return\n}")
	w.body()
	w.line("}")
}

// handOver ends the inner copy at an outermost loop head.
func (w *writer) handOver(i int) {
	if w.fn.Body[i].Inner {
		return
	}
	for v := w.fn.Results; v < len(w.fn.Vars); v++ {
		w.line("%s = %s", w.saved(v), form.Var(v))
	}
	w.line("*at = %d; return", i)
}
