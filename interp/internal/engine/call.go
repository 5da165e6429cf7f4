package engine

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// callee makes a call and sets the variables of its results. The function value
// of a CallValue follows the arguments.
type callee func(args, results []reflect.Value)

// operand is a constant or, if that is not valid, a variable.
type operand struct {
	constant reflect.Value
	variable int
}

// operand has yaegi evaluate an expression into a variable, if that is needed.
func (p *printer) operand(expression string, t reflect.Type) operand {
	if n, err := strconv.Atoi(expression[1:]); err == nil && strings.HasPrefix(expression, "$") {
		return operand{constant: p.fn.Symbols[n].Value}
	} else if err == nil {
		return operand{variable: n}
	}
	p.vars = append(p.vars, t)
	p.line(form.Var(len(p.vars)-1) + " = " + expression)
	return operand{variable: len(p.vars) - 1}
}

// call returns the action of a Call, a CallValue or a Close.
func (p *printer) call(s form.Stmt) func(*rt.Frame) {
	signature, call := p.callee(s)
	var operands []operand
	for i, arg := range s.Args {
		operands = append(operands, p.operand(arg, signature.In(i)))
	}
	if s.Op == form.CallValue {
		operands = append(operands, p.operand(s.Callee, nil))
	}
	args := len(operands)
	for _, result := range s.Results {
		operands = append(operands, p.operand(result, nil))
	}
	return func(f *rt.Frame) {
		values := slices.Grow(f.Operands[:0], len(operands))[:len(operands)]
		for i, o := range operands {
			if values[i] = o.constant; !o.constant.IsValid() {
				values[i] = f.Vars[o.variable]
			}
		}
		f.Operands = values
		call(values[:args], values[args:])
	}
}

func (p *printer) callee(s form.Stmt) (reflect.Type, callee) {
	switch symbol := p.fn.Symbols[s.Symbol]; {
	case s.Op == form.Close:
		return symbol.Closure.Maker(), closureMaker(p.machine, symbol.Closure)
	case s.Op == form.CallValue:
		return symbol.Type, func(operands, results []reflect.Value) {
			last := len(operands) - 1
			callPointer(symbol.Type, abi.SkipStub(operands[last].UnsafePointer()), operands[:last], results)
		}
	case symbol.Slot != nil:
		slot := symbol.Slot
		return slot.Signature, func(args, results []reflect.Value) { callPointer(slot.Signature, slot.Code, args, results) }
	default:
		return symbol.Value.Type(), compiled(symbol.Value)
	}
}

func callPointer(signature reflect.Type, code unsafe.Pointer, args, results []reflect.Value) {
	if body := interpreted.Body(code, signature); body != nil {
		assign(results, body(args))
	} else {
		assign(results, abi.Reinterpret(signature, code).Call(args))
	}
}

func assign(variables, values []reflect.Value) {
	for i, v := range variables {
		v.Set(values[i])
	}
}

// compiled calls a function of the host, without reflection if it has one of the signatures that loops use most.
func compiled(fn reflect.Value) callee {
	type values = []reflect.Value
	switch f := fn.Interface().(type) {
	case func(float64) float64:
		return func(a, r values) { r[0].SetFloat(f(a[0].Float())) }
	case func(float64, float64) float64:
		return func(a, r values) { r[0].SetFloat(f(a[0].Float(), a[1].Float())) }
	case func(unsafe.Pointer, int, int) float64:
		return func(a, r values) { r[0].SetFloat(f(a[0].UnsafePointer(), int(a[1].Int()), int(a[2].Int()))) }
	case func(unsafe.Pointer, int, int, float64):
		return func(a, _ values) { f(a[0].UnsafePointer(), int(a[1].Int()), int(a[2].Int()), a[3].Float()) }
	case func(unsafe.Pointer) float64:
		return func(a, r values) { r[0].SetFloat(f(a[0].UnsafePointer())) }
	case func(unsafe.Pointer):
		return func(a, _ values) { f(a[0].UnsafePointer()) }
	}
	return func(args, results values) { assign(results, fn.Call(args)) }
}
