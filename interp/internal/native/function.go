package native

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// writer writes one function.
type writer struct {
	*printer
	fn *form.Func
	// inlined lists the callers into which the function is being written.
	inlined []*form.Func
	// atLoopHead, if set, writes something before the poll of a loop.
	atLoopHead func(i int)
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.code, format+"\n", args...) }

// at writes code whose frames stand for statement i.
func (w *writer) at(i int, code string) {
	w.line("//line %s:%d\n%s", w.fileName(w.index[w.fn]), i+1, code)
}

// plumbing writes code whose frames stand for nothing of the user's.
func (w *writer) plumbing(format string, args ...any) {
	w.line("//line /cell/plumbing:1\n"+format, args...)
}

func (w *writer) expand(text string) string { return form.Expand(text, w.symbolName) }

func (w *writer) symbolName(i int) string {
	switch symbol := w.fn.Symbols[i]; {
	case symbol.Type != nil:
		return w.typeName(symbol.Type)
	case symbol.Native != "":
		// Only the type at its start is a symbol: a string constant may hold a dollar sign.
		end := strings.IndexAny(symbol.Native+"(", "({")
		text := w.expand(symbol.Native[:end]) + symbol.Native[end:]
		if strings.HasSuffix(text, "{}") {
			return "(" + text + ")" // or its brace would open the block of an if
		}
		return text
	case symbol.Slot != nil:
		return w.hostName(symbol.Key, reflect.ValueOf(&symbol.Slot.Code))
	default:
		return w.hostName(symbol.Key, symbol.Value)
	}
}

func (w *writer) name(f *form.Func) string { return "f" + strconv.Itoa(w.index[f]) }

// variables declares a range of f's variables, under names with a prefix.
func (w *writer) variables(f *form.Func, prefix string, from, to int) (declared, names []string) {
	for i := from; i < to; i++ {
		names = append(names, prefix+strconv.Itoa(i))
		declared = append(declared, names[i-from]+" "+w.typeName(f.Vars[i]))
	}
	return declared, names
}

func (w *writer) signature() string {
	params, _ := w.variables(w.fn, "v", w.fn.Results, w.fn.Results+w.fn.Params)
	results, _ := w.variables(w.fn, "v", 0, w.fn.Results)
	return fmt.Sprintf("(%s) (%s)", list(params), list(results))
}

func has(f *form.Func, wanted func(form.Stmt) bool) bool { return slices.ContainsFunc(f.Body, wanted) }

func isLoopHead(s form.Stmt) bool { return s.Op == form.LoopHead }

func (w *writer) function() {
	w.line("func %s%s {", w.name(w.fn), w.signature())
	w.locals(w.fn.Results + w.fn.Params)
	w.deferred("")
	if has(w.fn, w.canRecurse) {
		w.at(len(w.fn.Body), "begin: if *attention { poll(); goto begin }")
	}
	w.body()
	w.line("}")
}

func (w *writer) canRecurse(s form.Stmt) bool {
	return s.Op == form.CallValue || s.Op == form.Call && w.fn.Symbols[s.Symbol].Slot != nil
}

func (w *writer) locals(from int) {
	declared, names := w.variables(w.fn, "v", from, len(w.fn.Vars))
	for i := range declared {
		w.line("var %s; _ = %s", declared[i], names[i])
	}
	if !has(w.fn, isLoopHead) {
		return
	}
	// A plugin reaches its own variables through a table, so loops work on copies.
	w.line("attention := attention")
	for i, symbol := range w.fn.Symbols {
		if symbol.Native == "" && symbol.Value.Kind() == reflect.Pointer {
			w.line("%s := %[1]s; _ = %[1]s", w.symbolName(i))
		}
	}
}

// deferred arranges for the deferred calls of a panic, under a condition that may be empty.
func (w *writer) deferred(condition string) {
	defers := w.fn.Defers
	if defers == nil {
		return
	}
	w.plumbing("defer func() { if %sunwind(%s, recover()) {", condition, defers.Stack.Text)
	for i, result := range defers.Results {
		w.line("%s = %s", form.Var(i), w.expand(result.Text))
	}
	w.line("} }()")
}

func (w *writer) body() {
	for i, s := range w.fn.Body {
		switch s.Op {
		case form.Label:
			w.line("%s:", s.Text)
		case form.LoopHead:
			if w.atLoopHead != nil {
				w.atLoopHead(i)
			}
			// Jumping back, and not on, makes the compiler lay the call out of the loop's way.
			w.at(i, "if *attention { poll(); goto "+w.fn.Body[i-1].Text+" }")
		case form.Plain:
			w.at(i, w.expand(s.Text))
		case form.Call:
			w.call(i, s)
		case form.CallValue:
			w.at(i, w.expand(s.Calling(fmt.Sprintf("(*(*$%d)(P(&%s)))", s.Symbol, s.Callee))))
		case form.Close:
			w.closure(s)
		}
	}
	w.line("return")
}

func (w *writer) call(i int, s form.Stmt) {
	slot := w.fn.Symbols[s.Symbol].Slot
	switch callee := w.slots[slot]; {
	case s.Text != "":
		w.at(i, w.expand(s.Text))
	case slot == nil:
		w.at(i, w.expand(s.Calling("$"+strconv.Itoa(s.Symbol))))
	case callee == nil:
		w.at(i, w.throughSlot(s))
	case callee == w.fn || w.inlined != nil:
		w.direct(i, s, callee)
	default:
		w.line("if stale {")
		w.at(i, w.throughSlot(s))
		w.line("} else {")
		w.direct(i, s, callee)
		w.line("}")
	}
}

func (w *writer) throughSlot(s form.Stmt) string {
	return w.expand(s.Calling(fmt.Sprintf("(*(*%s)(P($%d)))", w.typeName(w.fn.Symbols[s.Symbol].Slot.Signature), s.Symbol)))
}

// direct calls a function of the unit. Lowered text is too wordy for the
// compiler to inline, unless it is a literal that is called once.
func (w *writer) direct(i int, s form.Stmt, callee *form.Func) {
	const longest, deepest = 40, 2
	callers := append(slices.Clip(w.inlined), w.fn)
	inner := &writer{printer: w.printer, fn: callee, inlined: callers}
	callsValue := func(s form.Stmt) bool { return s.Op == form.CallValue }
	if len(callee.Body) > longest || len(w.inlined) >= deepest || slices.Contains(callers, callee) ||
		callee.Defers != nil || has(callee, isLoopHead) || has(callee, callsValue) {
		w.at(i, w.expand(s.Calling(w.name(callee))))
		return
	}
	const placeholder = "\x01"
	before, after, _ := strings.Cut(w.expand(s.Calling(placeholder)), placeholder)
	w.at(i, before+"func"+inner.signature()+" {")
	inner.locals(callee.Results + callee.Params)
	inner.body()
	w.at(i, "}"+after)
}
