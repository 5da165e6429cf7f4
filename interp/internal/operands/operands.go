// Package operands remembers the shapes that gonum was given when it panicked,
// since "dimension mismatch" names none of them.
package operands

import (
	"fmt"
	"go/types"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/interp/internal/hint"
)

// Witness holds the latest call that panicked.
type Witness struct{ latest atomic.Pointer[call] }

type call struct {
	*watched
	operands []string
}

type watched struct {
	witness  *Witness
	name     string
	isMethod bool
}

// Explain returns the shapes behind a panic in a line of code, or "".
func (w *Witness) Explain(message, line string) string {
	c := w.latest.Swap(nil)
	aboutShapes := slices.ContainsFunc([]string{"mismatch", "length", "square"}, func(word string) bool { return strings.Contains(message, word) })
	if c == nil || !aboutShapes || !strings.Contains(line, c.name) {
		return ""
	}
	list := func(operands []string) (text string) {
		operands = slices.DeleteFunc(operands, func(s string) bool { return s == "" })
		if last := len(operands) - 1; last > 0 {
			return hint.Say(hint.And, strings.Join(operands[:last], ", "), operands[last])
		}
		return strings.Join(operands, "")
	}
	if c.isMethod && c.operands[0] != "" {
		return hint.Say(hint.GivenTo, c.name, c.operands[0], list(c.operands[1:]))
	}
	return hint.Say(hint.Given, c.name, list(c.operands))
}

// Watch returns code that does what fn's does, and tells the witness of a panic.
func (w *Witness) Watch(fn *types.Func, code reflect.Value) reflect.Value {
	if !code.IsValid() || !takesShapes(fn, code.Type()) {
		return code
	}
	f := &watched{w, fn.Name(), fn.Signature().Recv() != nil}
	if quick := f.typed(code.Interface()); quick != nil {
		return reflect.ValueOf(quick)
	}
	call := code.Call
	if code.Type().IsVariadic() {
		call = code.CallSlice
	}
	return reflect.MakeFunc(code.Type(), func(args []reflect.Value) (results []reflect.Value) {
		returned := false
		defer func() {
			if !returned {
				var values []any
				for _, arg := range args {
					values = append(values, arg.Interface())
				}
				f.note(values...)
			}
		}()
		results, returned = call(args), true
		return results
	})
}

// takesShapes reports whether a function of gonum's has operands that must agree.
func takesShapes(fn *types.Func, signature reflect.Type) bool {
	if dir, pkg := path.Split(fn.Pkg().Path()); dir != "gonum.org/v1/gonum/" || !slices.Contains([]string{"mat", "floats", "stat"}, pkg) {
		return false
	}
	if slices.ContainsFunc([]string{"Copy", "Clone", "Equal", "Same"}, func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) }) {
		return false
	}
	shaped := 0
	for t := range signature.Ins() {
		if t == reflect.TypeFor[[]float64]() || t == reflect.TypeFor[[]mat.Matrix]() || t.Implements(reflect.TypeFor[mat.Matrix]()) {
			shaped++
		}
	}
	return shaped > 1 || shaped == 1 && (strings.HasPrefix(fn.Name(), "New") || slices.Contains([]string{"Det", "LogDet", "Trace", "Factorize"}, fn.Name()))
}

func (f *watched) note(values ...any) {
	c := &call{watched: f}
	for _, v := range values {
		c.operands = append(c.operands, describe(v))
	}
	f.witness.latest.Store(c)
}

// describe words an operand, or returns "" if it has no bearing on shapes.
func describe(operand any) string {
	switch v := operand.(type) {
	case int:
		return fmt.Sprint(v)
	case []float64:
		if v != nil {
			return hint.Say(hint.Slice, len(v))
		}
	case []mat.Matrix:
		var all []string
		for _, m := range v {
			all = append(all, describe(m))
		}
		return strings.Join(all, ", ")
	case mat.Matrix:
		defer func() { _ = recover() }() // a nil matrix has no shape, and must not hide the first panic
		if rows, columns := v.Dims(); rows > 0 {
			return hint.Say(hint.Matrix, rows, columns)
		}
	}
	return ""
}
