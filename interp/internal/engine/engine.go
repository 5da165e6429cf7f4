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

func (fn *function) call(args []reflect.Value) []reflect.Value {
	return fn.machine.Interpret(fn.form, fn.body, args)
}

// Value returns a function value, of f's erased type, that runs f.
func Value(m *rt.Machine, f *form.Func) reflect.Value {
	return reflect.MakeFunc(f.Signature(0), newFunction(m, f).call)
}

// closureMaker returns a function from the variables that f captures to a closure of f.
func closureMaker(m *rt.Machine, f *form.Func) reflect.Value {
	fn, signature := newFunction(m, f), f.Signature(f.Captured)
	return reflect.MakeFunc(f.Maker(), func(captured []reflect.Value) []reflect.Value {
		closure := reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			return fn.call(slices.Concat(captured, args))
		})
		return []reflect.Value{reflect.ValueOf(abi.FuncPointer(closure))}
	})
}

func (fn *function) compile() rt.Body {
	source, symbols := fn.print()
	if os.Getenv("DBG") == "all" {
		os.WriteFile("/tmp/last.go", []byte(source), 0o600)
	}
	// yaegi logs each frame that a panic passes, in terms of the lowered text.
	yaegi := interp.New(interp.Options{Stderr: io.Discard})
	err := yaegi.Use(interp.Exports{
		"host/host":                      symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(fn.conversion)},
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
