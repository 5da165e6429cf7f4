package linalg

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// iterativeBlock is the most vectors that can be multiplied while waiting for memory.
const iterativeBlock = 16

// iterativeSVD finds the axes by Lanczos iteration, in at most the given number
// of passes over a. If some are not resolved, it goes again at right angles to
// those that are.
func iterativeSVD(ctx context.Context, a View[float64], k, passes int) (SVD, error) {
	_, cols := a.Dims()
	axes, multiply := New[float64](cols, k), mulGram
	if suitsOnePass(a) {
		multiply = mulGramInOnePass
	}
	found, done := 0, 0
	op := Operator{Size: cols, Block: iterativeBlock, Patience: passes * iterativeBlock, Apply: func(dst, src Dense) error {
		x, known := Clone(src.T()), axes.ColRange(0, found)
		done++
		err := cmp.Or(removeSpan(ctx, x, known, nil), multiply(ctx, a, x), removeSpan(ctx, x, known, nil))
		Copy(dst, x.T())
		return cmp.Or(err, progress.Report(ctx, stage, min(done, passes-1), passes))
	}}
	for found < k {
		top, err := TopEigenOf(ctx, op, k-found)
		if err != nil {
			return SVD{}, err
		}
		good := countResolved(top.Values)
		if good == k {
			s, err := project(ctx, a, top)
			return s, cmp.Or(err, progress.Report(ctx, stage, passes, passes))
		}
		if op.removed = max(op.removed, top.Values[0]); top.Values[0] <= 1e-24*op.removed {
			break // nothing but rounding is left, and any axes will do
		}
		fresh := axes.ColRange(found, found+good)
		Copy(fresh, top.Vectors.ColRange(0, good))
		if err := removeSpan(ctx, fresh, axes.ColRange(0, found), nil); err != nil {
			return SVD{}, err
		}
		found += good
		multiply = mulGram // small values need every digit
	}
	if err := Complete(ctx, axes, found); err != nil {
		return SVD{}, err
	}
	noise := make([]float64, k)
	floats.AddConst(epsilon*math.Sqrt(op.removed), noise)
	s, err := refine(ctx, a, axes, noise, 0)
	return s, cmp.Or(err, progress.Report(ctx, stage, passes, passes))
}
