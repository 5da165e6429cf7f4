package engine

import (
	"reflect"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// operand returns how the host gets a value. It has yaegi evaluate it into a variable, if that is needed.
func (p *printer) operand(e form.Expr) func(*frame) reflect.Value {
	var known reflect.Value
	switch e := e.(type) {
	case *form.Const:
		known = e.Value
	case *form.Address:
		known = reflect.ValueOf(e.Pointer)
	case *form.HostFunc:
		known = reflect.ValueOf(e.Pointer)
	case *form.SlotFunc:
		known = reflect.ValueOf(&e.Slot.Code).Elem()
	default:
		v := p.hold(e)
		return func(f *frame) reflect.Value { return f.vars[v.Index] }
	}
	return func(*frame) reflect.Value { return known }
}

func (p *printer) call(s *form.Call) func(*frame) {
	var operands []func(*frame) reflect.Value
	for _, e := range s.Operands() {
		operands = append(operands, p.operand(e))
	}
	return func(f *frame) {
		values := make([]reflect.Value, len(operands))
		for i, operand := range operands {
			values[i] = operand(f)
		}
		for i, result := range abi.Reinterpret(s.Signature, rt.NotNil(values[0].UnsafePointer())).Call(values[1:]) {
			f.vars[s.Results[i].Index].Set(result)
		}
	}
}

func (p *printer) close(s *form.Close) func(*frame) {
	fn, env := newFunction(p.fn.machine, s.Func), p.operand(s.Env)
	return func(f *frame) { f.vars[s.To.Index].SetPointer(fn.value(env(f).UnsafePointer())) }
}
