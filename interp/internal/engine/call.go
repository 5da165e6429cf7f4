package engine

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// yaegi calls a function value through reflect.Call, which costs as much again
// as the call itself. Its hook for conversions costs almost nothing, and is
// chosen by the target type. So a call is spelled as conversions to marker
// types: one hands over each argument, and the last makes the call.

// hook is given the operand of a conversion, and the place for its result.
type hook = func(src, dst reflect.Value)

// markers holds named copies of erased types. Every function numbers its own from zero.
var markers sync.Map

type markerKey struct {
	typ reflect.Type
	n   int
}

func marker(t reflect.Type, n int) reflect.Type {
	m, ok := markers.Load(markerKey{t, n})
	if !ok {
		d := abi.Declare(abi.Outline{String: "host.M" + strconv.Itoa(n), PkgPath: "host", Kind: t.Kind(), Layout: t})
		d.Define(t)
		m, _ = markers.LoadOrStore(markerKey{t, n}, d.Type())
	}
	return m.(reflect.Type)
}

// pass writes a statement that hands the value of an expression to a hook.
func (p *printer) pass(expression string, t reflect.Type, h hook) {
	m := marker(t, p.markersUsed[t])
	p.markersUsed[t]++
	p.hooks[m] = h
	p.lowered(p.typeName(m) + "(" + expression + ")")
}

// callee is given its arguments, and the function value of a CallValue after them.
type callee func(operands []reflect.Value) []reflect.Value

func (p *printer) call(s form.Stmt) {
	signature, call := p.callee(s)
	operands, machine := s.Args, p.machine
	if s.Op == form.CallValue {
		operands = append(operands[:len(operands):len(operands)], s.Callee)
	}
	// yaegi does not call the hook for a constant.
	var constants []func([]reflect.Value)
	for i, operand := range operands {
		t := pointerType
		if i < signature.NumIn() {
			t = signature.In(i)
		}
		if n, err := strconv.Atoi(strings.TrimPrefix(operand, "$")); err == nil {
			value := p.form.Symbols[n].Value
			constants = append(constants, func(all []reflect.Value) { all[i] = value })
		} else {
			p.pass(operand, t, func(src, _ reflect.Value) { machine.Registers(len(operands)).Args[i] = src })
		}
	}

	first, firstType := "at", reflect.TypeFor[int]()
	if len(s.Results) > 0 {
		first, firstType = s.Results[0], signature.Out(0)
	}
	p.pass(first, firstType, func(variable, _ reflect.Value) {
		registers := machine.Registers(len(operands))
		args := registers.Args[:len(operands)]
		for _, fill := range constants {
			fill(args)
		}
		if registers.Results = call(args); len(s.Results) > 0 {
			variable.Set(registers.Results[0])
		}
	})
	for i := 1; i < len(s.Results); i++ {
		p.pass(s.Results[i], signature.Out(i), func(variable, _ reflect.Value) { variable.Set(machine.Registers(0).Results[i]) })
	}
}

var pointerType = reflect.TypeFor[unsafe.Pointer]()

func (p *printer) callee(s form.Stmt) (reflect.Type, callee) {
	switch symbol := p.form.Symbols[s.Symbol]; {
	case s.Op == form.Close:
		return symbol.Closure.Maker(), closureMaker(p.machine, symbol.Closure)
	case s.Op == form.CallValue:
		return symbol.Type, func(operands []reflect.Value) []reflect.Value {
			last := len(operands) - 1
			return callPointer(symbol.Type, abi.SkipStub(operands[last].UnsafePointer()), operands[:last])
		}
	case symbol.Slot != nil:
		return symbol.Slot.Signature, func(args []reflect.Value) []reflect.Value {
			return callPointer(symbol.Slot.Signature, symbol.Slot.Code, args)
		}
	default:
		return symbol.Value.Type(), compiled(symbol.Value)
	}
}

func callPointer(signature reflect.Type, code unsafe.Pointer, args []reflect.Value) []reflect.Value {
	if body := interpreted.Body(code, signature); body != nil {
		return body(args)
	}
	return abi.Reinterpret(signature, code).Call(args)
}

// compiled calls a function of the host, without reflection if it has one of the signatures that loops use most.
func compiled(fn reflect.Value) callee {
	type values = []reflect.Value
	switch f := fn.Interface().(type) {
	case func(float64) float64:
		return func(a values) values { return values{reflect.ValueOf(f(a[0].Float()))} }
	case func(float64, float64) float64:
		return func(a values) values { return values{reflect.ValueOf(f(a[0].Float(), a[1].Float()))} }
	case func(unsafe.Pointer, int, int) float64:
		return func(a values) values {
			return values{reflect.ValueOf(f(a[0].UnsafePointer(), int(a[1].Int()), int(a[2].Int())))}
		}
	case func(unsafe.Pointer, int, int, float64):
		return func(a values) values {
			f(a[0].UnsafePointer(), int(a[1].Int()), int(a[2].Int()), a[3].Float())
			return nil
		}
	case func(unsafe.Pointer):
		return func(a values) values {
			f(a[0].UnsafePointer())
			return nil
		}
	}
	return fn.Call
}
