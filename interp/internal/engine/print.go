package engine

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// printer writes a function as source for yaegi.
type printer struct {
	*function
	text    strings.Builder
	symbols map[string]reflect.Value
	types   map[reflect.Type]string

	hooks       map[reflect.Type]hook // by marker type
	markersUsed map[reflect.Type]int
}

// print writes package cell, with the function as F. It imports its symbols from package host.
func (fn *function) print() *printer {
	p := &printer{function: fn, types: map[reflect.Type]string{}, hooks: map[reflect.Type]hook{}, markersUsed: map[reflect.Type]int{}}
	p.symbols = map[string]reflect.Value{
		"P":         reflect.ValueOf((*unsafe.Pointer)(nil)),
		"Attention": reflect.ValueOf(&fn.machine.Attention),
		"Loop":      reflect.ValueOf(fn.machine.Loop),
	}
	f := fn.form
	p.line("package cell\nimport . \"host\"")
	p.line("func F(%s) (%s) {", p.declarations(f.Results, f.Results+f.Params), p.declarations(0, f.Results))
	// yaegi allocates the whole frame at the call, and would do it again at each declaration that it ran.
	p.line("goto begin")
	for i := f.Results + f.Params; i < len(f.Vars); i++ {
		p.line("var %s", p.declarations(i, i+1))
	}
	p.line("var at %s\nbegin:", p.typeName(reflect.TypeFor[int]()))
	watch := func(variable, _ reflect.Value) { fn.machine.Watch(variable) }
	p.pass("at", reflect.TypeFor[int](), watch)
	for _, i := range f.Watched {
		p.pass(form.Var(i), f.Vars[i], watch)
	}
	for i, s := range f.Body {
		p.statement(i, s)
	}
	p.line("}")
	return p
}

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(&p.text, format+"\n", args...)
}

func (p *printer) lowered(text string) { p.line("%s", form.Expand(text, p.symbolName)) }

func (p *printer) declarations(from, to int) string {
	var list []string
	for i := from; i < to; i++ {
		list = append(list, form.Var(i)+" "+p.typeName(p.form.Vars[i]))
	}
	return strings.Join(list, ", ")
}

func (p *printer) export(v reflect.Value) string {
	name := "H" + strconv.Itoa(len(p.symbols))
	p.symbols[name] = v
	return name
}

func (p *printer) typeName(t reflect.Type) string {
	if p.types[t] == "" {
		p.types[t] = p.export(reflect.Zero(reflect.PointerTo(t)))
	}
	return p.types[t]
}

func (p *printer) symbolName(i int) string {
	symbol, name := p.form.Symbols[i], "S"+strconv.Itoa(i)
	switch {
	case symbol.Type != nil:
		return p.typeName(symbol.Type)
	case symbol.Slot != nil:
		p.symbols[name] = reflect.ValueOf(&symbol.Slot.Code)
	default:
		p.symbols[name] = symbol.Value
	}
	return name
}

func (p *printer) statement(i int, s form.Stmt) {
	mark := func() { p.line("at = %s", p.export(reflect.ValueOf(i+1))) }
	if s.Op == form.LoopHead {
		p.line("if *Attention {")
		mark()
		p.line("if Loop() {\nreturn\n}\n}")
		return
	}
	if s.Site.Pos.IsValid() || s.Bounds != nil {
		mark()
	}
	switch s.Op {
	case form.Label:
		p.line("%s:", s.Text)
		if next := p.form.Body[i+1]; next.Op == form.Label || next.Text == "return" {
			p.line("{}") // yaegi fails on a second label, and on a return that two jumps reach
		}
	case form.Plain:
		p.lowered(s.Text)
	default:
		p.call(s)
	}
}
