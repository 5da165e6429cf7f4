package engine

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// graph is a function as yaegi compiles it: a chain of steps over a frame of values.
//
// yaegi's own calls allocate every value of the frame, and repeat a panic at
// each level, which takes quadratic time. So the engine keeps the frames and
// follows the steps itself. This file is all that it knows of yaegi's private
// fields, which go.mod pins.
type graph struct {
	first     step
	frameType reflect.Type
	slots     []reflect.Type // the declared variables, and then one for each expression
}

// step does one operation on a frame, and returns the next, or nil.
type step func(frame unsafe.Pointer) step

// hook does a conversion in yaegi's place.
type hook = func(src, dst reflect.Value)

// compile compiles the one function of a package that imports its symbols from "host".
func compile(source string, symbols map[string]reflect.Value, conversion func(from, to reflect.Type) hook) *graph {
	yaegi := interp.New(interp.Options{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard})
	err := yaegi.Use(interp.Exports{
		"host/host":                      symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(conversion)},
	})
	var program *interp.Program
	if err == nil {
		program, err = yaegi.Compile(source)
	}
	if err == nil {
		_, err = yaegi.Execute(program) // which only makes the steps
	}
	if err != nil {
		panic(fmt.Errorf("internal error: yaegi refused a lowered function: %w", err))
	}
	declarations := field(field(reflect.ValueOf(program), "root"), "child")
	function := declarations.Index(declarations.Len() - 1)
	first := field(field(function, "start"), "exec")
	return &graph{
		first:     *(*step)(first.Addr().UnsafePointer()),
		frameType: first.Type().In(0).Elem(),
		slots:     field(function, "types").Interface().([]reflect.Type),
	}
}

// field returns a private field of the struct that a pointer points to.
func field(pointer reflect.Value, name string) reflect.Value {
	f := pointer.Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// newFrame returns a frame's values, and a function that runs the graph on them.
func (g *graph) newFrame() (values []reflect.Value, run func()) {
	values = make([]reflect.Value, len(g.slots))
	for i, t := range g.slots {
		values[i] = reflect.New(t).Elem()
	}
	frame := reflect.New(g.frameType)
	field(frame, "data").Set(reflect.ValueOf(values))
	address := frame.UnsafePointer()
	return values, func() {
		for next := g.first; next != nil; {
			next = next(address)
		}
	}
}
