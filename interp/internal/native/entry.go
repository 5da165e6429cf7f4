package native

import (
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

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
	// A closure captures env and nothing else, so one that another tier has made can take its code.
	w.plumbing("//go:noinline\nfunc %sclose(env P) P { c := func%s {", name, w.signature(w.fn.Arguments()))
	if w.fn.Closure {
		w.Line("%s := env", names(w.params())[0])
	}
	w.plumbing("if !onMain() && !knows() { %s; return }", call("hosted"))
	if isSmall(w.fn) {
		w.definition()
	} else {
		w.plumbing("%s; return", call(""))
	}
	w.plumbing("}; return *(*P)(P(&c)) }")
	return name + "close(nil)"
}

// closureLayout is the code of a closure, and its env.
var closureLayout = erase.Struct(erase.Pointer, erase.Pointer)

// callValue calls directly the closures of the unit that a function value is likely to be.
func (w *writer) callValue(s *form.Call) {
	const most = 3
	likely := slices.DeleteFunc(slices.Clone(w.closures[s.Signature]), func(f *form.Func) bool { return f == w.fn })
	if len(likely) > most {
		likely = nil
	}
	value := w.Expr(s.Func)
	env := &form.Field{X: &form.Deref{Pointer: s.Func, T: closureLayout}, Index: 1}
	for _, f := range likely {
		w.at(s)
		w.Line("if *(*P)(%s) == codes[%d] {", value, w.index[f])
		w.direct(s, f, append([]form.Expr{env}, s.Args...), w.current)
		w.Line("} else {")
	}
	// The copy keeps the variable itself in a register.
	w.Line("{ callee := %s", value)
	w.calling(s, "(*(*"+w.TypeName(s.Signature)+")(P(&callee)))", s.Args)
	for range len(likely) + 1 {
		w.Line("}")
	}
}
