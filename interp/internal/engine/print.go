package engine

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/gotext"
)

// printer is yaegi's dialect. Every type and value from outside the function is a symbol of the host.
type printer struct {
	gotext.Printer
	fn *function
	// vars holds the function's variables, then the frame's at, then those that hold has added.
	vars    []form.Var
	at      string
	symbols map[string]reflect.Value
	types   map[reflect.Type]string
	actions []action
}

// Host is the target of a conversion that runs the action of the current
// statement. yaegi calls a function through reflect.Call, but its hook for
// conversions directly.
type Host int

func print(fn *function) *printer {
	p := &printer{
		fn: fn, vars: slices.Clone(fn.Vars), types: map[reflect.Type]string{},
		symbols: map[string]reflect.Value{"P": reflect.ValueOf((*unsafe.Pointer)(nil)), "Host": reflect.ValueOf((*Host)(nil))},
	}
	p.Printer = gotext.Printer{Dialect: p, Out: new(bytes.Buffer)}
	p.at = gotext.Var(p.newVar(reflect.TypeFor[int]()))
	if fn.Defers != nil {
		p.returnIf(recovering, fn.Defers.Recovered)
	}
	p.Body(fn.Func)
	return p
}

// source returns the function's package. The declarations are jumped over,
// since running one would replace the variable that the frame already has.
func (p *printer) source() string {
	var text strings.Builder
	text.WriteString("package cell\nimport . \"host\"\nfunc F() {\ngoto begin\n")
	for _, v := range p.vars {
		fmt.Fprintf(&text, "var %s %s\n", gotext.Var(v), p.TypeName(v.T))
	}
	return text.String() + "begin:\n{}\n" + p.Out.String() + "}\n"
}

func (p *printer) newVar(t reflect.Type) form.Var {
	p.vars = append(p.vars, form.Var{Index: len(p.vars), T: t})
	return p.vars[len(p.vars)-1]
}

// hold evaluates an expression into a variable, ahead of the statement being printed.
func (p *printer) hold(e form.Expr) form.Var {
	v, ok := e.(form.Var)
	if !ok {
		v = p.newVar(e.Type())
		p.Plain(&form.Assign{To: v, From: e})
	}
	return v
}

// export names a value. It is copied, since yaegi takes an addressable one for a variable.
func (p *printer) export(v reflect.Value) string {
	name := "H" + strconv.Itoa(len(p.symbols))
	p.symbols[name] = reflect.ValueOf(v.Interface())
	return name
}

func (p *printer) TypeName(t reflect.Type) string {
	if p.types[t] == "" {
		p.types[t] = p.export(reflect.Zero(reflect.PointerTo(t)))
	}
	return p.types[t]
}

// Label is followed by an empty block, since yaegi fails on a second label, and on a return that two jumps reach.
func (p *printer) Label(name string) { p.Line("%s:\n{}", name) }

func (p *printer) Stmt(s form.Stmt) {
	if canFail(s) {
		p.Line("%s = %s", p.at, p.export(reflect.ValueOf(len(p.actions))))
		p.actions = append(p.actions, action{stmt: s})
	}
	switch s := s.(type) {
	case *form.Call:
		p.act(p.call(s))
	case *form.Close:
		p.act(p.close(s))
	case *form.Loop:
		p.act(func(f *frame) { f.loop(s) })
		p.returnIf(resumed, nil)
	case *form.Unreachable:
		p.Line("return")
	case *form.MapLoad:
		if s.OK != nil { // yaegi leaves the element alone if the key is missing
			p.Plain(&form.Assign{To: s.Elem, From: &form.Const{Value: reflect.Zero(s.Elem.T)}})
		}
		p.Plain(s)
	default:
		p.Plain(s)
	}
}

func canFail(s form.Stmt) bool {
	switch s.(type) {
	case *form.Call, *form.Close, *form.Loop:
		return true
	}
	for e := range form.Expressions(s) {
		switch e.(type) {
		case *form.Index, *form.Slice:
			return true
		}
	}
	return form.SiteOf(s).Pos.IsValid()
}

// act leaves the rest of the current statement to the host.
func (p *printer) act(do func(*frame)) {
	p.actions[len(p.actions)-1].do = do
	p.Line("Host(%s)", p.at)
}

func (p *printer) returnIf(state int, first []form.Stmt) {
	p.Line("if %s == %s {", p.at, p.export(reflect.ValueOf(state)))
	p.Stmts(first)
	p.Line("return\n}")
}
