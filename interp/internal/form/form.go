// Package form is the lowered program that every tier runs: functions made of
// blocks of simple statements over erased types.
//
// An erased type has the memory layout of the user's type and nothing else.
// Names and methods are gone, struct fields are F0, F1 and so on, an interface
// is two words, and every pointer, map, channel and function is an
// unsafe.Pointer. Values therefore pass unchanged between the tiers and
// compiled packages.
//
// A function writes each variable before it reads it, and no variable holds the
// address of another at a Loop. So a tier can reuse a frame without clearing it,
// and a running call can change tier by copying its variables.
package form

import (
	"iter"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Func is one lowered function.
type Func struct {
	// Name is what a traceback shows. Wrappers and library code have none.
	Name string
	// Wrapper marks a function that only forwards a call, which recover looks through.
	Wrapper bool
	// Vars holds the results, then the parameters, then the locals.
	Vars            []Var
	Results, Params int
	// Closure says that the first parameter is not an argument, but the pointer
	// that Close was given.
	Closure bool
	// Blocks begins with the entry.
	Blocks []*Block
	// Defers is nil unless the function defers calls.
	Defers *Defers

	// Hot is set once the function should leave yaegi for the portable tier.
	Hot atomic.Bool
	// Compiled is set once the native tier has built the function.
	Compiled atomic.Pointer[Compiled]
}

// Block is statements of which the last is a Goto, a Return or Unreachable.
type Block struct {
	Index int // in Func.Blocks
	Body  []Stmt
}

// Defers tells a tier how to finish a function that has panicked.
type Defers struct {
	// Stack points to the deferred calls.
	Stack Var
	// Recovered sets the results after one of them has recovered.
	Recovered []Stmt
}

// Arguments returns the parameters that a caller supplies.
func (f *Func) Arguments() []Var {
	params := f.Vars[f.Results : f.Results+f.Params]
	if f.Closure {
		return params[1:]
	}
	return params
}

// Signature returns the erased type of the function as a value.
func (f *Func) Signature() reflect.Type {
	types := func(vars []Var) (list []reflect.Type) {
		for _, v := range vars {
			list = append(list, v.T)
		}
		return list
	}
	return reflect.FuncOf(types(f.Arguments()), types(f.Vars[:f.Results]), false)
}

// Statements yields the statements of every block, and those nested in them.
func (f *Func) Statements() iter.Seq[Stmt] {
	return func(yield func(Stmt) bool) {
		for _, block := range f.Blocks {
			if !walk(block.Body, yield) {
				return
			}
		}
	}
}

// Size counts the function's statements.
func (f *Func) Size() (n int) {
	for range f.Statements() {
		n++
	}
	return n
}

// Loops returns the heads of the function's loops.
func (f *Func) Loops() (loops []*Loop) {
	for _, block := range f.Blocks {
		if loop, ok := block.Body[0].(*Loop); ok {
			loops = append(loops, loop)
		}
	}
	return loops
}

// Slot holds the current definition of a function or method. Callers go through
// it, so they see a redefinition.
type Slot struct {
	Code      unsafe.Pointer // a function value
	Signature reflect.Type
	Func      *Func // nil if Code belongs to a compiled package
	// Inliners are flags to raise on redefinition, owned by compiled code that calls Func directly.
	Inliners []*bool
}

// Compiled is a function in the native tier.
type Compiled struct {
	// Code is a function value. That of a closure has captured a nil pointer.
	Code unsafe.Pointer
	// Resume runs the rest of a call that began in another tier, from the Loop that
	// heads a block. It is given the address of each variable.
	Resume func(block int, vars []unsafe.Pointer)
}
