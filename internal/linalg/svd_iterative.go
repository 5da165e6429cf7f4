package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// iterativeBlock is the most vectors that can be multiplied while waiting for memory.
// A panel and a bit would leave the bit to a slow, narrow tile.
var iterativeBlock = func() int {
	const most = 16
	return cmp.Or(roundDown(most, simd.Best[float64]().Panel()), most)
}()

// iterativeSVD finds the axes by Lanczos iteration, in at most the given number
// of passes over a. The tolerance is an Operator's.
func iterativeSVD(ctx context.Context, a View[float64], k, passes int, tolerance float64) (SVD, error) {
	_, cols := a.Dims()
	return tallOperator{
		Operator: Operator{Size: cols, Block: iterativeBlock, Tolerance: tolerance, Patience: passes * iterativeBlock},
		passes:   passes,
		gram: func(x Dense, careful bool) error {
			if suitsOnePass(a) && !careful {
				return mulGramInOnePass(ctx, a, x)
			}
			return mulGram(ctx, a, x)
		},
		times: func(axes Dense) (Dense, error) { return Mul(ctx, a, axes) },
	}.svd(ctx, k)
}

// A tallOperator is a matrix a that is known only by its products.
type tallOperator struct {
	Operator     // for aᵀ·a, without Apply
	passes   int // to expect, for the progress bar
	// gram replaces x by aᵀ·a·x. It is told to be careful for small values, which need every digit.
	gram  func(x Dense, careful bool) error
	times func(axes Dense) (Dense, error) // returns a·axes
}

// svd finds k axes. If some are not resolved, it goes again at right angles to
// those that are.
func (a tallOperator) svd(ctx context.Context, k int) (SVD, error) {
	axes, found, done := New[float64](a.Size, k), 0, 0
	a.Apply = func(dst, src Dense) error {
		x := Clone(src.T())
		if err := a.gramBeside(ctx, x, axes.ColRange(0, found)); err != nil {
			return err
		}
		Copy(dst, x.T())
		done++
		return progress.Report(ctx, stage, min(done, a.passes-1), a.passes)
	}
	for found < k {
		top, err := TopEigenOf(ctx, a.Operator, k-found)
		if err != nil {
			return SVD{}, err
		}
		good := countResolved(top.Values)
		if good == k {
			Copy(axes, top.Vectors)
			scores, err := a.times(axes)
			if err != nil {
				return SVD{}, err
			}
			return SVD{squareRoots(top.Values), scores, axes}, progress.Report(ctx, stage, a.passes, a.passes)
		}
		if a.removed = max(a.removed, top.Values[0]); top.Values[0] <= 1e-24*a.removed {
			break // nothing but rounding is left, and any axes will do
		}
		fresh := axes.ColRange(found, found+good)
		Copy(fresh, top.Vectors.ColRange(0, good))
		if err := removeSpan(ctx, fresh, axes.ColRange(0, found), nil); err != nil {
			return SVD{}, err
		}
		found += good
	}
	return a.finish(ctx, axes, found)
}

// gramBeside is gram at right angles to the known axes.
func (a tallOperator) gramBeside(ctx context.Context, x, known Dense) error {
	if known.Cols == 0 {
		return a.gram(x, false)
	}
	if err := removeSpan(ctx, x, known, nil); err != nil {
		return err
	}
	if err := a.gram(x, true); err != nil {
		return err
	}
	return removeSpan(ctx, x, known, nil)
}

// finish makes an SVD of axes that were found in several rounds.
func (a tallOperator) finish(ctx context.Context, axes Dense, found int) (SVD, error) {
	if err := Complete(ctx, axes, found); err != nil {
		return SVD{}, err
	}
	scores, err := a.times(axes)
	if err != nil {
		return SVD{}, err
	}
	s, err := refine(ctx, scores, axes, slices.Repeat([]float64{epsilon * math.Sqrt(a.removed)}, axes.Cols), 0)
	if err != nil {
		return SVD{}, err
	}
	return s, progress.Report(ctx, stage, a.passes, a.passes)
}
