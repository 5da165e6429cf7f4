package lower

import (
	"go/token"
	"reflect"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// accessor is one of gonum's methods for an element, which the compiler inlines
// into a program. It lists fields of the receiver's storage.
type accessor struct {
	limits       []int // one for each index
	data, stride int
}

var (
	// blas64.General has the fields Rows, Cols, Data and Stride.
	denseElement = accessor{limits: []int{0, 1}, data: 2, stride: 3}
	// blas64.Vector has the fields N, Data and Inc.
	vectorElement = accessor{limits: []int{0}, data: 1, stride: 2}

	accessors = map[string]accessor{
		"(*gonum.org/v1/gonum/mat.Dense).At": denseElement, "(*gonum.org/v1/gonum/mat.Dense).Set": denseElement,
		"(*gonum.org/v1/gonum/mat.VecDense).AtVec": vectorElement, "(*gonum.org/v1/gonum/mat.VecDense).SetVec": vectorElement,
	}
)

// inline spells a call out for compiled code, which then makes it only to panic.
func (b *builder) inline(a accessor, call form.Call, receiver reflect.Type, args, results []expr) []form.Stmt {
	return b.nested(func() {
		storage := field(b.placeAt(args[0], receiver), 0)
		for i, limit := range a.limits {
			outside := operate(b.convert(args[1+i], uintType), token.GEQ, b.convert(field(storage, limit), uintType))
			b.add(&form.If{Cond: outside.node, Then: []form.Stmt{&call, &form.Unreachable{}}})
		}
		at := operate(args[1], token.MUL, field(storage, a.stride))
		if len(a.limits) > 1 {
			at = operate(at, token.ADD, args[2])
		}
		if element := b.index(field(storage, a.data), at); results != nil {
			b.add(&form.Assign{To: results[0].node, From: element.node})
		} else {
			b.add(&form.Assign{To: element.node, From: args[len(args)-1].node})
		}
	})
}
