// Package engine runs lowered functions in yaegi.
//
// Each function gets an interpreter of its own when it is first called. That
// costs microseconds, keeps the thousandth cell as quick as the first, and lets
// the collector free a function that has been redefined.
package engine

import (
	"reflect"
	"sync"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// newCode returns a function that yaegi compiles when it needs its first frame.
func newCode(m *rt.Machine, f *form.Func) *rt.Code {
	compiled := sync.OnceValue(func() *graph {
		p := print(m, f)
		return compile(p.source(), p.symbols, p.conversion)
	})
	return &rt.Code{Func: f, NewFrame: func() *rt.Frame {
		frame := new(rt.Frame)
		frame.Vars, frame.Run = compiled().newFrame()
		frame.Vars[len(f.Vars)] = reflect.ValueOf(&frame.At).Elem()
		return frame
	}}
}

// funcValue returns a function value that runs code with some captured variables.
//
//go:noinline
func funcValue(m *rt.Machine, code *rt.Code, signature reflect.Type, captured []reflect.Value) reflect.Value {
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value { return m.Interpret(code, captured, args) })
}

// interpreted recognises the results of funcValue.
var interpreted = abi.FamilyOf(funcValue(nil, nil, reflect.TypeFor[func()](), nil))

// Value returns a function value, of f's erased type, that runs f.
func Value(m *rt.Machine, f *form.Func) reflect.Value {
	return funcValue(m, newCode(m, f), f.Signature(0), nil)
}

// closureMaker returns a function from the variables that f captures to a closure of f.
func closureMaker(m *rt.Machine, f *form.Func) callee {
	code, signature := newCode(m, f), f.Signature(f.Captured)
	return func(variables, results []reflect.Value) {
		captured := make([]reflect.Value, len(variables))
		for i, v := range variables {
			captured[i] = reflect.ValueOf(v.Interface()) // a copy, since v is the caller's variable
		}
		results[0].SetPointer(abi.FuncPointer(funcValue(m, code, signature, captured)))
	}
}
