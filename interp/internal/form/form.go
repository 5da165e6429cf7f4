// Package form is the lowered program that both tiers run: flat functions of
// simple Go statements over erased types.
//
// An erased type has the memory layout of the user's type and nothing else.
// Names and methods are gone, struct fields are F0, F1 and so on, an interface
// is two words, and every pointer, map, channel and function is an
// unsafe.Pointer. Values therefore pass unchanged between yaegi, plugins and
// compiled packages.
//
// In statement text, v3 is the function's variable 3, $3 is its symbol 3, and P
// is unsafe.Pointer.
package form

import (
	"go/token"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Func is one lowered function.
type Func struct {
	// Name is what a traceback shows. Wrappers and library code have none.
	Name string
	// Wrapper marks a function that only forwards a call, which recover looks through.
	Wrapper bool
	// Vars holds the results, then the parameters, then the locals. A closure's
	// captured variables are its first parameters.
	Vars                      []reflect.Type
	Results, Params, Captured int
	Body                      []Stmt
	Symbols                   []Symbol
	// Defers is nil unless the function defers calls.
	Defers *Defers

	// Compiled is set once the native tier has built the function.
	Compiled atomic.Pointer[Compiled]
}

// Signature returns the erased type of the function, less its first skip parameters.
func (f *Func) Signature(skip int) reflect.Type {
	return reflect.FuncOf(f.Vars[f.Results+skip:f.Results+f.Params], f.Vars[:f.Results], false)
}

// Maker returns the type of a function from the captured variables to the closure.
func (f *Func) Maker() reflect.Type {
	return reflect.FuncOf(f.Vars[f.Results:f.Results+f.Captured], []reflect.Type{reflect.TypeFor[unsafe.Pointer]()}, false)
}

// Op says what a statement needs from its tier beyond its text.
type Op int

const (
	// Plain is the statement Text.
	Plain Op = iota
	// Label is the label Text.
	Label
	// LoopHead is where a loop notices an interrupt, or moves to compiled code.
	LoopHead
	// Call is Results = Symbol(Args), where the symbol is a slot or a function of the host.
	// Text, if set, is what compiled code does in its place.
	Call
	// CallValue is Results = Callee(Args), where Callee is a variable and Symbol its signature.
	CallValue
	// Close is Results = the closure Symbol over the captured variables Args.
	Close
)

// Stmt is one statement.
type Stmt struct {
	Op     Op
	Text   string
	Symbol int
	Callee string
	// Inner marks the LoopHead of a loop within another.
	Inner bool
	// Args are expressions, and Results are variables.
	Args, Results []string
	// Site is where the statement calls or can panic. It is zero if it does neither.
	Site Site
	// Bounds repeats the statement's bounds checks in order. yaegi's own panics
	// lack the index and the length, so after one these raise Go's.
	Bounds []func(Frame)
}

// Calling spells the statement as a call of callee.
func (s Stmt) Calling(callee string) string {
	call := callee + "(" + strings.Join(s.Args, ", ") + ")"
	if len(s.Results) == 0 {
		return call
	}
	return strings.Join(s.Results, ", ") + " = " + call
}

// Site is a place in a cell.
type Site struct {
	Pos token.Pos
	// WholeLine is set when several operations on the line share the site.
	WholeLine bool
}

// Frame holds the variables of one interpreted call.
type Frame []reflect.Value

// Operand is a value that a tier needs after a panic has ended the body.
type Operand struct {
	Text string
	Peek func(Frame) reflect.Value
}

// Defers tells a tier how to finish a function that has panicked.
type Defers struct {
	Stack   Operand   // the deferred calls
	Results []Operand // what to return if one of them recovers
}

// Symbol is something outside the function that its text names. Exactly one of
// Type, Value, Slot and Closure is set.
type Symbol struct {
	Type    reflect.Type
	Value   reflect.Value
	Slot    *Slot // stands for a pointer to the slot's word
	Closure *Func
	// Key names what Value or Slot means within the session.
	Key string
	// Native, if set, is Go source that compiled code uses in place of Value.
	Native string
	// Methods lists the slots that a call through this method table can reach.
	Methods []*Slot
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
	Call reflect.Value
	// Resume runs the rest of a call that began in yaegi, from the LoopHead at
	// an index of Body. It is given the address of each variable.
	Resume func(at int, vars []unsafe.Pointer)
}

// Var returns the name of variable i.
func Var(i int) string { return "v" + strconv.Itoa(i) }

// Expand replaces each $n in text with the tier's spelling of symbol n.
func Expand(text string, spell func(symbol int) string) string {
	before, rest, found := strings.Cut(text, "$")
	if !found {
		return text
	}
	var b strings.Builder
	for found {
		after := strings.TrimLeft(rest, "0123456789")
		n, _ := strconv.Atoi(rest[:len(rest)-len(after)])
		b.WriteString(before)
		b.WriteString(spell(n))
		before, rest, found = strings.Cut(after, "$")
	}
	return b.String() + before
}
