package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// printer writes a function as source for yaegi.
type printer struct {
	machine *rt.Machine
	fn      *form.Func
	// vars holds the function's variables, then the statement counter, then one for each computed argument.
	vars    []reflect.Type
	at      string
	body    strings.Builder
	symbols map[string]reflect.Value
	types   map[reflect.Type]string
	// actions holds what the host does for each statement that yaegi leaves to it.
	actions []func(*rt.Frame)
}

// Host is the target of a conversion that runs the action of the current
// statement. yaegi calls a function through reflect.Call, but its hook for
// conversions directly.
type Host int

func print(m *rt.Machine, f *form.Func) *printer {
	p := &printer{
		machine: m, fn: f, vars: append(slices.Clone(f.Vars), reflect.TypeFor[int]()), at: form.Var(len(f.Vars)),
		types: map[reflect.Type]string{}, actions: make([]func(*rt.Frame), len(f.Body)),
		symbols: map[string]reflect.Value{
			"P": reflect.ValueOf((*unsafe.Pointer)(nil)), "Host": reflect.ValueOf((*Host)(nil)), "Attention": reflect.ValueOf(&m.Attention),
		},
	}
	for i, s := range f.Body {
		p.statement(i, s)
	}
	return p
}

// source returns the function's package. The declarations are jumped over,
// since running one would replace the variable that the frame already has.
func (p *printer) source() string {
	var text strings.Builder
	text.WriteString("package cell\nimport . \"host\"\nfunc F() {\ngoto begin\n")
	for i, t := range p.vars {
		fmt.Fprintf(&text, "var %s %s\n", form.Var(i), p.typeName(t))
	}
	return text.String() + "begin:\n{}\n" + p.body.String() + "}\n"
}

func (p *printer) line(text string) { p.body.WriteString(form.Expand(text, p.symbolName) + "\n") }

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
	symbol, name := p.fn.Symbols[i], "S"+strconv.Itoa(i)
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

func (p *printer) mark(i int) { p.line(p.at + " = " + p.export(reflect.ValueOf(i))) }

// act leaves statement i, which has been marked, to the host.
func (p *printer) act(i int, action func(*rt.Frame)) {
	p.actions[i] = action
	p.line("Host(" + p.at + ")")
}

func (p *printer) statement(i int, s form.Stmt) {
	switch s.Op {
	case form.Label:
		p.line(s.Text + ":")
		if next := p.fn.Body[i+1]; next.Op == form.Label || next.Text == "return" {
			p.line("{}") // yaegi fails on a second label, and on a return that two jumps reach
		}
	case form.LoopHead:
		p.line("if *Attention {")
		p.mark(i)
		p.act(i, (*rt.Frame).Loop)
		p.line("if " + p.at + " == " + p.export(reflect.ValueOf(rt.Resumed)) + " {\nreturn\n}\n}")
	case form.Plain:
		if s.Site.Pos.IsValid() || s.Bounds != nil {
			p.mark(i)
		}
		p.line(s.Text)
	default:
		p.mark(i)
		p.act(i, p.call(s))
	}
}
