package native

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/gotext"
)

// writer writes one function, in the compiler's dialect.
type writer struct {
	gotext.Printer
	*plugin
	fn *form.Func
	// inlined lists the callers into which the function is being written.
	inlined []*form.Func
	// current is set where the plugin is known not to be stale.
	current bool
	// atLoop, if set, writes something before the poll of a loop.
	atLoop func(*form.Loop)
}

func (p *plugin) writer(f *form.Func) *writer {
	w := &writer{plugin: p, fn: f}
	w.Printer = gotext.Printer{Dialect: w, Out: &p.code}
	return w
}

// at makes the frames of the next line stand for a statement, which may be nil.
func (w *writer) at(s form.Stmt) {
	i := w.index[w.fn]
	w.lines[i] = append(w.lines[i], s)
	w.Line("//line %s:%d", w.fileName(i), len(w.lines[i]))
}

// plumbing writes code whose frames stand for nothing of the user's.
func (w *writer) plumbing(format string, args ...any) {
	w.Line("//line /cell/plumbing:1\n"+format, args...)
}

func (w *writer) Spell(e form.Expr) string {
	switch e := e.(type) {
	case *form.Const:
		return w.constant(e.Value)
	case *form.Address:
		return w.hostName(e.Key, e.Pointer, e.Type())
	case *form.HostFunc:
		return w.hostName(e.Key, e.Pointer, e.Type())
	case *form.SlotFunc:
		return "*(*P)(" + w.slotName(e) + ")"
	case *form.AddressOf:
		if e.Copied {
			return "lend(P(share(&" + w.Expr(e.Place) + ")))"
		} else if e.Lent {
			return "lend(P(&" + w.Expr(e.Place) + "))"
		}
	}
	return ""
}

func (w *writer) constant(v reflect.Value) string {
	switch name := w.TypeName(v.Type()); {
	case v.CanFloat():
		return fmt.Sprintf("%s(%x)", name, v.Float())
	case v.CanComplex():
		return fmt.Sprintf("%s(complex(%x, %x))", name, real(v.Complex()), imag(v.Complex()))
	case v.Kind() == reflect.Struct, v.Kind() == reflect.Array:
		return "(" + name + "{})" // or its brace would open the block of an if
	case v.Kind() == reflect.Slice, v.Kind() == reflect.UnsafePointer:
		return name + "(nil)"
	default:
		return fmt.Sprintf("%s(%#v)", name, v.Interface())
	}
}

func (w *writer) slotName(e *form.SlotFunc) string {
	return w.hostName(e.Key, unsafe.Pointer(&e.Slot.Code), e.Type())
}

func (w *writer) TypedPointer(*form.Deref) string { return "" }

func (w *writer) Label(name string) { w.Line("%s:", name) }

func (w *writer) name(f *form.Func) string { return "f" + strconv.Itoa(w.index[f]) }

func names(vars []form.Var) (list []string) {
	for _, v := range vars {
		list = append(list, gotext.Var(v))
	}
	return list
}

func (w *writer) declared(vars []form.Var) string {
	declarations := names(vars)
	for i, v := range vars {
		declarations[i] += " " + w.TypeName(v.T)
	}
	return list(declarations)
}

func (w *writer) params() []form.Var  { return w.fn.Vars[w.fn.Results : w.fn.Results+w.fn.Params] }
func (w *writer) results() []form.Var { return w.fn.Vars[:w.fn.Results] }

func (w *writer) signature(params []form.Var) string {
	return "(" + w.declared(params) + ") (" + w.declared(w.results()) + ")"
}

// assigning spells the start of a statement that sets some places, if there are any.
func assigning(places []string) string {
	if len(places) == 0 {
		return ""
	}
	return list(places) + " = "
}

func (w *writer) function() {
	w.Line("func %s%s {", w.name(w.fn), w.signature(w.params()))
	w.definition()
	w.Line("}")
}

func (w *writer) definition() {
	w.locals(w.fn.Results + w.fn.Params)
	w.deferred("")
	if calls(w.fn, func(callee form.Expr) bool { _, isHost := callee.(*form.HostFunc); return !isHost }) { // so it can recurse
		w.at(nil)
		w.Line("begin: if *attention { poll(); goto begin }")
	}
	w.body()
}

func calls(f *form.Func, wanted func(callee form.Expr) bool) bool {
	for s := range f.Statements() {
		if call, ok := s.(*form.Call); ok && wanted(call.Func) {
			return true
		}
	}
	return false
}

func (w *writer) locals(from int) {
	for _, v := range w.fn.Vars[from:] {
		w.Line("var %s %s; _ = %[1]s", gotext.Var(v), w.TypeName(v.T))
	}
	if w.fn.Loops() == nil {
		return
	}
	// A plugin reaches its own variables through a table, so loops work on copies.
	w.Line("attention, stale, codes := attention, stale, codes; _, _ = stale, codes")
	copied := map[string]bool{}
	for e := range expressions(w.fn) {
		if address, ok := e.(*form.Address); ok && !copied[address.Key] {
			copied[address.Key] = true
			w.Line("%s := %[1]s", w.Expr(e))
		}
	}
}

// deferred arranges for the deferred calls of a panic, under a condition that may be empty.
func (w *writer) deferred(condition string) {
	if defers := w.fn.Defers; defers != nil {
		w.plumbing("defer func() { if %sunwind(%s, recover()) {", condition, gotext.Var(defers.Stack))
		for _, s := range defers.Recovered {
			w.Plain(s)
		}
		w.Line("} }()")
	}
}

func (w *writer) body() {
	w.Body(w.fn)
	w.Line("return")
}

func (w *writer) Stmt(s form.Stmt) {
	switch s := s.(type) {
	case *form.Loop:
		if w.atLoop != nil {
			w.atLoop(s)
		}
		// Jumping back, and not on, makes the compiler lay the call out of the loop's way.
		w.at(s)
		w.Line("if *attention { poll(); goto %s }", gotext.Label(s.Block))
	case *form.Call:
		w.call(s)
	case *form.Close:
		w.at(s)
		w.Line("%s = %sclose(%s)", gotext.Var(s.To), w.name(s.Func), w.Expr(s.Env))
	default:
		w.at(s)
		w.Plain(s)
	}
}

func (w *writer) call(s *form.Call) {
	switch callee := s.Func.(type) {
	case *form.HostFunc:
		switch {
		case s.Inline != nil:
			w.Stmts(s.Inline)
		case callee.Name != "":
			w.calling(s, callee.Name, s.Args)
		default:
			w.calling(s, w.hostName(callee.Key, callee.Pointer, s.Signature), s.Args)
		}
	case *form.SlotFunc:
		w.callSlot(s, callee)
	default:
		w.callValue(s)
	}
}

func (w *writer) calling(s *form.Call, callee string, args []form.Expr) {
	w.at(s)
	w.Line("%s%s(%s)", assigning(names(s.Results)), callee, w.List(args...))
}

func (w *writer) callSlot(s *form.Call, slot *form.SlotFunc) {
	throughSlot := fmt.Sprintf("(*(*%s)(%s))", w.TypeName(s.Signature), w.slotName(slot))
	switch callee := w.slots[slot.Slot]; {
	case callee == nil:
		w.calling(s, throughSlot, s.Args)
	case callee == w.fn || w.current:
		w.direct(s, callee, s.Args, w.current)
	default:
		w.Line("if *stale {")
		w.calling(s, throughSlot, s.Args)
		w.Line("} else {")
		w.direct(s, callee, s.Args, true)
		w.Line("}")
	}
}

// direct calls a function of the unit. Lowered text is too wordy for the
// compiler to inline, unless it is a literal that is called once.
func (w *writer) direct(s *form.Call, callee *form.Func, args []form.Expr, current bool) {
	const deepest = 2
	inner := w.writer(callee)
	inner.inlined, inner.current = append(slices.Clip(w.inlined), w.fn), current
	isValue := func(callee form.Expr) bool { _, ok := callee.(form.Var); return ok }
	if !isSmall(callee) || len(w.inlined) >= deepest || slices.Contains(inner.inlined, callee) || calls(callee, isValue) {
		w.calling(s, w.name(callee), args)
		return
	}
	w.at(s)
	w.Line("%sfunc%s {", assigning(names(s.Results)), inner.signature(inner.params()))
	inner.locals(callee.Results + callee.Params)
	inner.body()
	w.at(s)
	w.Line("}(%s)", w.List(args...))
}

func isSmall(f *form.Func) bool { return f.Size() <= 40 && f.Defers == nil && f.Loops() == nil }
