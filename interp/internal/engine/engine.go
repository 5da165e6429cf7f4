// Package engine runs lowered functions in yaegi.
//
// Each function gets an interpreter of its own when it is first called. That
// costs microseconds, keeps the thousandth cell as quick as the first, and lets
// the collector free a function that has been redefined.
package engine

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"

	"github.com/traefik/yaegi/interp"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// function is a lowered function that yaegi compiles on demand.
type function struct {
	machine *rt.Machine
	form    *form.Func
	body    func() rt.Body
}

func newFunction(m *rt.Machine, f *form.Func) *function {
	fn := &function{machine: m, form: f}
	fn.body = sync.OnceValue(fn.compile)
	return fn
}

// value returns a function value that runs fn with some captured variables.
//
//go:noinline
func (fn *function) value(signature reflect.Type, captured []reflect.Value) reflect.Value {
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		if captured != nil {
			args = slices.Concat(captured, args)
		}
		return fn.machine.Interpret(fn.form, fn.body, args)
	})
}

// interpreted recognises the results of value.
var interpreted = abi.FamilyOf(new(function).value(reflect.TypeFor[func()](), nil))

// Value returns a function value, of f's erased type, that runs f.
func Value(m *rt.Machine, f *form.Func) reflect.Value {
	return newFunction(m, f).value(f.Signature(0), nil)
}

// closureMaker returns a function from the variables that f captures to a closure of f.
func closureMaker(m *rt.Machine, f *form.Func) callee {
	fn, signature := newFunction(m, f), f.Signature(f.Captured)
	return func(variables []reflect.Value) []reflect.Value {
		captured := make([]reflect.Value, len(variables))
		for i, v := range variables {
			captured[i] = reflect.ValueOf(v.Interface()) // a copy, since v is the caller's variable
		}
		return []reflect.Value{reflect.ValueOf(abi.FuncPointer(fn.value(signature, captured)))}
	}
}

func (fn *function) compile() rt.Body {
	p := fn.print()
	source, symbols := p.text.String(), p.symbols
	if os.Getenv("DBG") == "all" {
		os.WriteFile("/tmp/last.go", []byte(source), 0o600)
	}
	// yaegi logs each frame that a panic passes, in terms of the lowered text.
	yaegi := interp.New(interp.Options{Stderr: io.Discard})
	err := yaegi.Use(interp.Exports{
		"host/host":                      symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(p.conversion)},
	})
	if err == nil {
		_, err = yaegi.Eval(source)
	}
	if err != nil {
		if os.Getenv("DBG") != "" {
			fmt.Fprintln(os.Stderr, source)
		}
		panic(fmt.Errorf("internal error: yaegi refused a lowered function: %w", err))
	}
	return abi.Body(yaegi.Symbols("cell")["cell"]["F"])
}
