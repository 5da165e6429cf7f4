// Package gotext prints lowered functions as Go, for yaegi and for the compiler.
// In the text, v3 is the function's variable 3, L3 its block 3, and P is unsafe.Pointer.
package gotext

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Dialect is what differs between the readers of the text.
type Dialect interface {
	TypeName(reflect.Type) string
	// Spell returns "" to leave an expression to the Printer, which cannot spell
	// a Const, an Address, a HostFunc or a SlotFunc. It may first print statements.
	Spell(form.Expr) string
	// TypedPointer is Spell for the pointer of a Deref, with its type.
	TypedPointer(*form.Deref) string
	Label(name string)
	// Stmt prints a statement. It can pass any but a Loop, a Call or a Close to Plain.
	Stmt(form.Stmt)
}

// Printer prints one function.
type Printer struct {
	Dialect Dialect
	Out     *bytes.Buffer
}

// Line prints a line.
func (p Printer) Line(format string, args ...any) { fmt.Fprintf(p.Out, format+"\n", args...) }

// Var returns the name of a variable.
func Var(v form.Var) string { return "v" + strconv.Itoa(v.Index) }

// Label returns the name of a block.
func Label(b *form.Block) string { return "L" + strconv.Itoa(b.Index) }

// Body prints a function's blocks, less the jumps to the next one and the labels that are then unused.
func (p Printer) Body(f *form.Func) {
	fallsThrough := map[form.Stmt]bool{}
	for _, block := range f.Blocks {
		if last, ok := block.Body[len(block.Body)-1].(*form.Goto); ok && last.To.Index == block.Index+1 {
			fallsThrough[last] = true
		}
	}
	labelled := make([]bool, len(f.Blocks))
	for s := range f.Statements() {
		if jump, ok := s.(*form.Goto); ok && !fallsThrough[s] {
			labelled[jump.To.Index] = true
		}
	}
	for _, block := range f.Blocks {
		if labelled[block.Index] {
			p.Dialect.Label(Label(block))
		}
		body := block.Body
		if fallsThrough[body[len(body)-1]] {
			body = body[:len(body)-1]
		}
		p.Stmts(body)
	}
}

// Stmts prints statements in the dialect.
func (p Printer) Stmts(list []form.Stmt) {
	for _, s := range list {
		p.Dialect.Stmt(s)
	}
}

// Plain prints a statement that is the same in every dialect.
func (p Printer) Plain(s form.Stmt) {
	switch s := s.(type) {
	case *form.Assign:
		from := p.Expr(s.From)
		p.Line("%s = %s", p.Expr(s.To), from)
	case *form.If:
		p.Line("if %s {", p.Expr(s.Cond))
		if p.Stmts(s.Then); s.Else != nil {
			p.Line("} else {")
			p.Stmts(s.Else)
		}
		p.Line("}")
	case *form.Goto:
		p.Line("goto %s", Label(s.To))
	case *form.Return:
		p.Line("return")
	case *form.Unreachable:
		p.Line("panic(0)")
	case *form.MapLoad:
		results := Var(s.Elem)
		if s.OK != nil {
			results += ", " + Var(*s.OK)
		}
		p.Line("%s = %s[%s]", results, p.operand(s.Map), p.Expr(s.Key))
	case *form.MapStore:
		p.Line("%s[%s] %s %s", p.operand(s.Map), p.Expr(s.Key), s.Op, p.Expr(s.Elem))
	case *form.MapDelete:
		p.Line("delete(%s)", p.List(s.Map, s.Key))
	default:
		panic(fmt.Sprintf("gotext: %T is for the dialect", s))
	}
}

// List spells expressions with commas between them.
func (p Printer) List(list ...form.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.Expr(e)
	}
	return strings.Join(texts, ", ")
}

// Expr spells an expression.
func (p Printer) Expr(e form.Expr) string {
	if text := p.Dialect.Spell(e); text != "" {
		return text
	}
	switch e := e.(type) {
	case form.Var:
		return Var(e)
	case *form.Deref:
		return "*" + p.pointer(e)
	case *form.AddressOf:
		return "P(&" + p.Expr(e.Place) + ")"
	case *form.Field:
		return p.base(e.X) + ".F" + strconv.Itoa(e.Index)
	case *form.Index:
		return p.base(e.X) + "[" + p.Expr(e.At) + "]"
	case *form.Slice:
		return p.slice(e)
	case *form.Unary:
		return e.Op.String() + p.operand(e.X)
	case *form.Binary:
		if e.X.Type().Kind() == reflect.Slice {
			return p.operand(e.X) + " " + e.Op.String() + " nil"
		}
		return p.operand(e.X) + " " + e.Op.String() + " " + p.operand(e.Y)
	case *form.Convert:
		return p.Dialect.TypeName(e.T) + "(" + p.Expr(e.X) + ")"
	case *form.Len:
		if e.Cap {
			return "cap(" + p.Expr(e.X) + ")"
		}
		return "len(" + p.Expr(e.X) + ")"
	case *form.New:
		return "P(new(" + p.Dialect.TypeName(e.T) + "))"
	case *form.Make:
		return "make(" + p.Dialect.TypeName(e.T) + ", " + p.List(e.Len, e.Cap) + ")"
	case *form.Append:
		if e.Spread {
			return "append(" + p.List(e.To, e.Added) + "...)"
		}
		return "append(" + p.List(e.To, e.Added) + ")"
	case *form.Copy:
		return "copy(" + p.List(e.To, e.From) + ")"
	}
	panic(fmt.Sprintf("gotext: %T is for the dialect", e))
}

func (p Printer) slice(e *form.Slice) string {
	x, bounds := p.base(e.X), []string{"", "", ""}
	for i, bound := range e.Bounds {
		if bound != nil {
			bounds[i] = p.Expr(bound)
		}
	}
	if e.Bounds[2] == nil {
		bounds = bounds[:2]
	}
	return x + "[" + strings.Join(bounds, ":") + "]"
}

func (p Printer) pointer(e *form.Deref) string {
	if text := p.Dialect.TypedPointer(e); text != "" {
		return text
	}
	return p.Dialect.TypeName(reflect.PointerTo(e.T)) + "(" + p.Expr(e.Pointer) + ")"
}

func (p Printer) operand(e form.Expr) string {
	switch e.(type) {
	case *form.Deref, *form.Unary, *form.Binary:
		return "(" + p.Expr(e) + ")"
	}
	return p.Expr(e)
}

// base spells what a selector or brackets follow. Go lets a pointer stand for a struct or an array there.
func (p Printer) base(e form.Expr) string {
	if place, ok := e.(*form.Deref); ok && (place.T.Kind() == reflect.Struct || place.T.Kind() == reflect.Array) {
		return p.pointer(place)
	}
	return p.operand(e)
}
