package lower

import (
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// accessor is one of gonum's methods for an element, which the compiler inlines
// into a program. Its texts speak of the receiver's storage m, and the indices I and J.
type accessor struct{ outside, element string }

var (
	// blas64.General has the fields Rows, Cols, Data and Stride.
	denseElement = accessor{"uint(I) >= uint(m.F0) || uint(J) >= uint(m.F1)", "m.F2[I*m.F3+J]"}
	// blas64.Vector has the fields N, Data and Inc.
	vectorElement = accessor{"uint(I) >= uint(m.F0)", "m.F1[I*m.F2]"}

	accessors = map[string]accessor{
		"(*gonum.org/v1/gonum/mat.Dense).At": denseElement, "(*gonum.org/v1/gonum/mat.Dense).Set": denseElement,
		"(*gonum.org/v1/gonum/mat.VecDense).AtVec": vectorElement, "(*gonum.org/v1/gonum/mat.VecDense).SetVec": vectorElement,
	}
)

// inline spells a call out for compiled code, which then makes it only to panic.
func (a accessor) inline(call *form.Stmt, receiverType string) {
	last := call.Args[len(call.Args)-1]
	indices := strings.NewReplacer("I", call.Args[1], "J", call.Args[min(2, len(call.Args)-1)])
	access := indices.Replace(a.element) + " = " + last
	if len(call.Results) > 0 {
		access = call.Results[0] + " = " + indices.Replace(a.element)
	}
	call.Text = "if m := &(*" + receiverType + ")(" + call.Args[0] + ").F0; " + indices.Replace(a.outside) +
		" { " + call.Calling(symbolText(call.Symbol)) + "; panic(0) } else { " + access + " }"
}
