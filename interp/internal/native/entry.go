package native

import "fmt"

// entry writes the function's way in from outside, and returns a function value for it.
//
// Compiled code may call a function value on a goroutine of its own, where a
// panic would end the process. So the way in checks that the machine knows the
// goroutine, and otherwise has it host the call.
func (w *writer) entry() string {
	name := w.name(w.fn)
	call := func(suffix string) string {
		return assigning(names(w.results())) + name + suffix + "(" + list(names(w.params())) + ")"
	}
	w.plumbing("//go:noinline\nfunc %shosted%s { host(func() { %s }); return }", name, w.signature(w.params()), call(""))
	code := fmt.Sprintf("func%s { if onMain() || knows() { %s } else { %s }; return }", w.signature(w.fn.Arguments()), call(""), call("hosted"))
	// A closure captures its pointer and nothing else, so one that another tier has made can take its code.
	var captured, argument string
	if w.fn.Closure {
		captured, argument = w.declared(w.params()[:1]), "nil"
	}
	w.plumbing("//go:noinline\nfunc %sclose(%s) P { c := %s; return *(*P)(P(&c)) }", name, captured, code)
	return name + "close(" + argument + ")"
}
