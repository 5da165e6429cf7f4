package native

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// source is a unit as the text of a plugin.
type source struct {
	text   []byte
	digest string
	values []reflect.Value // of the variables h0, h1 and so on
}

// prelude is the start of every plugin. Link sets its variables.
const prelude = `package main

import (
	"math"
	"math/bits"
	"unsafe"
)

var _, _ = math.Sqrt, bits.Len

type P = unsafe.Pointer

var (
	attention *bool
	poll      func()
	unwind    func(P, any) bool
	stale     bool
)
`

// addresses returns what the plugin's Link expects.
func (s *source) addresses(m *rt.Machine) []unsafe.Pointer {
	machine := []reflect.Value{reflect.ValueOf(&m.Attention), reflect.ValueOf(m.Poll), reflect.ValueOf(m.Unwind)}
	var list []unsafe.Pointer
	for _, v := range slices.Concat(machine, s.values) {
		p := reflect.New(v.Type())
		p.Elem().Set(v)
		list = append(list, p.UnsafePointer())
	}
	return list
}

type printer struct {
	*unit
	source
	code, declarations, links bytes.Buffer
	types                     map[reflect.Type]string
	hosts                     map[string]string // symbol key to variable
}

// digestMark stands for the digest in line directives until the text is whole.
const digestMark = "\x00"

// print writes the plugin. The same text always means the same values, so a
// cell that is run again finds its plugin already loaded.
func (u *unit) print(session int) *source {
	p := &printer{unit: u, types: map[reflect.Type]string{}, hosts: map[string]string{}, source: source{digest: digestMark}}
	var funcs, resumes []string
	for i, f := range u.funcs {
		w := &writer{printer: p, fn: f, id: i}
		w.function()
		funcs = append(funcs, "f"+strconv.Itoa(i))
		resumes = append(resumes, w.resumption())
	}
	text := fmt.Appendf(nil, `%s
// Session %d.
%s
func Link(values []P) ([]any, []func(int, []P), *bool) {
attention, poll, unwind = *(**bool)(values[0]), *(*func())(values[1]), *(*func(P, any) bool)(values[2])
values = values[3:]
%sreturn []any{%s}, []func(int, []P){%s}, &stale
}
%s`, prelude, session, &p.declarations, &p.links, strings.Join(funcs, ", "), strings.Join(resumes, ", "), &p.code)
	sum := sha256.Sum256(text)
	p.digest = hex.EncodeToString(sum[:8])
	p.text = bytes.ReplaceAll(text, []byte(digestMark), []byte(p.digest))
	return &p.source
}

func (p *printer) typeName(t reflect.Type) string {
	if t.Name() != "" {
		return t.String()
	}
	if p.types[t] == "" {
		p.types[t] = "t" + strconv.Itoa(len(p.types))
		fmt.Fprintf(&p.declarations, "type %s = %v\n", p.types[t], t)
	}
	return p.types[t]
}

// hostName returns the variable that holds a value of the host.
func (p *printer) hostName(key string, v reflect.Value) string {
	if p.hosts[key] == "" {
		name, typ := "h"+strconv.Itoa(len(p.values)), p.typeName(v.Type())
		fmt.Fprintf(&p.declarations, "var %s %s // %q\n", name, typ, key)
		fmt.Fprintf(&p.links, "%s = *(*%s)(values[%d])\n", name, typ, len(p.values))
		p.hosts[key], p.values = name, append(p.values, v)
	}
	return p.hosts[key]
}

// writer writes one function.
type writer struct {
	*printer
	fn *form.Func
	id int
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.code, format+"\n", args...) }

func (w *writer) expand(text string) string { return form.Expand(text, w.symbolName) }

func (w *writer) symbolName(i int) string {
	switch symbol := w.fn.Symbols[i]; {
	case symbol.Type != nil:
		return w.typeName(symbol.Type)
	case symbol.Native != "":
		// Only the type at its start is a symbol: a string constant may hold a dollar sign.
		end := strings.IndexAny(symbol.Native+"(", "({")
		return w.expand(symbol.Native[:end]) + symbol.Native[end:]
	case symbol.Slot != nil:
		return w.hostName(symbol.Key, reflect.ValueOf(&symbol.Slot.Code))
	default:
		return w.hostName(symbol.Key, symbol.Value)
	}
}

// variables declares a range of f's variables, under names with a prefix.
func (w *writer) variables(f *form.Func, prefix string, from, to int) (declared, names []string) {
	for i := from; i < to; i++ {
		names = append(names, prefix+strconv.Itoa(i))
		declared = append(declared, names[i-from]+" "+w.typeName(f.Vars[i]))
	}
	return declared, names
}

func list(items []string) string { return strings.Join(items, ", ") }

func (w *writer) function() {
	f := w.fn
	params, _ := w.variables(f, "v", f.Results, f.Results+f.Params)
	results, _ := w.variables(f, "v", 0, f.Results)
	w.line("func f%d(%s) (%s) {", w.id, list(params), list(results))
	w.locals(f.Results + f.Params)
	w.deferred()
	if w.canRecurse() {
		w.at(len(f.Body), "if *attention { poll() }")
	}
	w.body()
}

// resumption writes the function that takes over an interpreted call, and returns its name.
func (w *writer) resumption() string {
	f := w.fn
	if !slices.ContainsFunc(f.Body, func(s form.Stmt) bool { return s.Op == form.LoopHead }) {
		return "nil"
	}
	results, _ := w.variables(f, "v", 0, f.Results)
	w.line("func g%d(at int, vars []P) (%s) {", w.id, list(results))
	w.locals(f.Results)
	var places []string
	for i, t := range f.Vars {
		if place := fmt.Sprintf("*(*%s)(vars[%d])", w.typeName(t), i); i < f.Results {
			places = append(places, place)
		} else {
			w.line("%s = %s", form.Var(i), place)
		}
	}
	w.deferred()
	w.line("switch at {")
	for i, s := range f.Body {
		if s.Op == form.LoopHead {
			w.line("case %d: goto %s", i, f.Body[i-1].Text)
		}
	}
	w.line("}")
	w.body()
	call := form.Stmt{Results: places, Args: []string{"at", "vars"}}.Calling("g" + strconv.Itoa(w.id))
	return "func(at int, vars []P) { " + call + " }"
}

func (w *writer) locals(from int) {
	declared, names := w.variables(w.fn, "v", from, len(w.fn.Vars))
	for i := range declared {
		w.line("var %s; _ = %s", declared[i], names[i])
	}
}

func (w *writer) deferred() {
	defers := w.fn.Defers
	if defers == nil {
		return
	}
	w.plumbing("defer func() { if unwind(%s, recover()) {", defers.Stack.Text)
	for i, result := range defers.Results {
		w.line("%s = %s", form.Var(i), w.expand(result.Text))
	}
	w.line("} }()")
}

// canRecurse reports whether the function calls something that may call it again.
func (w *writer) canRecurse() bool {
	return slices.ContainsFunc(w.fn.Body, func(s form.Stmt) bool {
		return s.Op == form.CallValue || s.Op == form.Call && w.fn.Symbols[s.Symbol].Slot != nil
	})
}

// at writes code whose frames stand for statement i.
func (w *writer) at(i int, code string) { w.line("//line %s:%d\n%s", w.fileName(w.id), i+1, code) }

// plumbing writes code whose frames stand for nothing of the user's.
func (w *writer) plumbing(format string, args ...any) {
	w.line("//line /cell/plumbing:1\n"+format, args...)
}

func (w *writer) body() {
	for i, s := range w.fn.Body {
		switch s.Op {
		case form.Label:
			w.line("%s:", s.Text)
		case form.LoopHead:
			w.at(i, "if *attention { poll() }")
		case form.Plain:
			w.at(i, w.expand(s.Text))
		case form.Call:
			w.at(i, w.call(s))
		case form.CallValue:
			w.at(i, w.expand(s.Calling(fmt.Sprintf("(*(*$%d)(P(&%s)))", s.Symbol, s.Callee))))
		case form.Close:
			w.closure(s)
		}
	}
	w.line("return\n}")
}

func (w *writer) call(s form.Stmt) string {
	symbol := w.fn.Symbols[s.Symbol]
	if symbol.Slot == nil {
		return w.expand(s.Calling("$" + strconv.Itoa(s.Symbol)))
	}
	throughSlot := w.expand(s.Calling(fmt.Sprintf("(*(*%s)(P($%d)))", w.typeName(symbol.Slot.Signature), s.Symbol)))
	callee := w.slots[symbol.Slot]
	if callee == nil {
		return throughSlot
	}
	direct := w.expand(s.Calling("f" + strconv.Itoa(w.index[callee])))
	if callee == w.fn {
		return direct
	}
	return fmt.Sprintf("if stale { %s } else { %s }", throughSlot, direct)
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
	call := form.Stmt{Results: names, Args: append(captured, args...)}.Calling("f" + strconv.Itoa(w.index[f]))
	w.plumbing("c := func(%s) (%s) { %s; return }", list(params), list(results), call)
	w.line("%s = *(*P)(P(&c))\n}", s.Results[0])
}
