package native

import (
	"fmt"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Compiled code may call a function value on a goroutine of its own, where a
// panic would end the process. So every way in from outside checks that the
// machine knows the goroutine, and otherwise has it host the call.

// enter spells a checked call of f.
func (w *writer) enter(f *form.Func, args, results []string) string {
	call := form.Stmt{Args: args, Results: results}
	return fmt.Sprintf("if onMain() || knows() { %s } else { %s }; return", call.Calling(w.name(f)), call.Calling(w.name(f)+"hosted"))
}

// entry writes the function's way in, and returns its name.
func (w *writer) entry() string {
	f := w.fn
	_, args := w.variables(f, "v", f.Results, f.Results+f.Params)
	_, results := w.variables(f, "v", 0, f.Results)
	call := form.Stmt{Args: args, Results: results}.Calling(w.name(f))
	w.plumbing("//go:noinline\nfunc %shosted%s { host(func() { %s }); return }", w.name(f), w.signature(), call)
	w.plumbing("func %sentry%s { %s }", w.name(f), w.signature(), w.enter(f, args, results))
	return w.name(f) + "entry"
}

func (w *writer) closure(s form.Stmt) {
	f := w.fn.Symbols[s.Symbol].Closure
	_, captured := w.variables(f, "c", f.Results, f.Results+f.Captured)
	params, args := w.variables(f, "c", f.Results+f.Captured, f.Results+f.Params)
	results, names := w.variables(f, "c", 0, f.Results)
	w.line("{")
	for i, name := range captured {
		w.line("%s := %s", name, w.expand(s.Args[i]))
	}
	w.plumbing("c := func(%s) (%s) { %s }", list(params), list(results), w.enter(f, append(captured, args...), names))
	w.line("%s = *(*P)(P(&c))\n}", s.Results[0])
}
