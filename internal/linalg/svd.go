package linalg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// SVD is the leading part of a = U·Σ·Vᵀ.
type SVD struct {
	// Values is the diagonal of Σ, falling. Those lost in rounding are exactly 0.
	Values []float64
	Scores Dense // U·Σ
	Axes   Dense // V, with orthonormal columns even where a value is 0
}

// Rank says how many singular values are wanted: Count of them, or if that is 0
// the fewest whose squares make up Share of the sum of all squares.
type Rank struct {
	Count int
	Share float64
}

// of returns the count, given all the squares.
func (r Rank) of(squares []float64) int {
	if r.Count > 0 {
		return r.Count
	}
	missing := r.Share * floats.Sum(squares) * (1 - 1e-13) // rounding must not call for one more
	for i, square := range squares {
		if missing -= square; missing <= 0 {
			return i + 1
		}
	}
	return len(squares)
}

// resolved is the least eigenvalue of aᵀ·a, relative to the greatest, that still
// has ten good digits. Smaller ones are found again without the great ones.
const resolved = 1e-6

// TopSVD returns the leading singular values and vectors of a, whose largest
// elements are within about 1e±10. It works on the shorter side of a: through
// the Gram matrix, or if that is too costly through products with a alone.
func TopSVD(ctx context.Context, a View[float64], rank Rank) (SVD, error) {
	if rows, cols := a.Dims(); rows >= cols {
		return tallSVD(ctx, a, rank)
	}
	t, err := tallSVD(ctx, a.T(), rank)
	if err != nil {
		return SVD{}, err
	}
	Copy(t.Axes, t.Axes.Standardized(nil, t.Values))
	return SVD{Values: t.Values, Scores: t.Axes, Axes: t.Scores}, Normalize(ctx, t.Scores, t.Values)
}

// Normalize turns the Scores of an SVD into U.
func Normalize(ctx context.Context, scores Dense, values []float64) error {
	var reciprocals []float64
	for _, v := range values {
		if v > 0 {
			reciprocals = append(reciprocals, 1/v)
		}
	}
	known := scores.ColRange(0, len(reciprocals))
	Copy(known, known.Standardized(nil, reciprocals))
	return Complete(ctx, scores, known.Cols)
}

func tallSVD(ctx context.Context, a View[float64], rank Rank) (SVD, error) {
	// A pass of the iteration costs as much as 75 columns of the Gram matrix, and
	// it needs about 8 + k/2 of them. If it takes much longer, the spectrum is flat.
	const columnsPerPass = 75
	_, cols := a.Dims()
	if passes := cols / columnsPerPass; rank.Count > 0 && 10*(8+rank.Count/2) <= 7*passes {
		s, err := iterativeSVD(ctx, a, rank.Count, passes)
		if !errors.Is(err, ErrNoConvergence) {
			return s, err
		}
	}
	return gramSVD(ctx, a, rank)
}

func gramSVD(ctx context.Context, a View[float64], rank Rank) (SVD, error) {
	rows, cols := a.Dims()
	wanted := cmp.Or(rank.Count, cols)
	if err := memory.Check(8*(float64(cols)*float64(2*cols+3*wanted)+float64(rows)*float64(rank.Count)),
		fmt.Sprintf("finding %d components of %d×%d numbers", wanted, a.stored.Rows, a.stored.Cols)); err != nil {
		return SVD{}, fmt.Errorf("%w; ask for fewer by a smaller k", err)
	}
	gram := newAligned[float64](cols, cols)
	if err := cmp.Or(progress.Report(ctx, stage, 0, 3), Syrk(ctx, 1, a.T(), 0, gram), progress.Report(ctx, stage, 1, 3)); err != nil {
		return SVD{}, err
	}
	top, err := TopEigen(ctx, gram, wanted)
	if err := cmp.Or(err, progress.Report(ctx, stage, 2, 3)); err != nil {
		return SVD{}, err
	}
	var s SVD
	if k := rank.of(top.Values); countResolved(top.Values) >= k {
		s, err = project(ctx, a, Eigen{top.Values[:k], top.Vectors.ColRange(0, k)})
	} else {
		s, err = illConditionedSVD(ctx, a, gram, top, k)
	}
	return s, cmp.Or(err, progress.Report(ctx, stage, 3, 3))
}

const stage = "Decomposing"

// project makes an SVD of eigenpairs of aᵀ·a.
func project(ctx context.Context, a View[float64], top Eigen) (s SVD, err error) {
	s.Axes = Clone(top.Vectors)
	for _, square := range top.Values {
		s.Values = append(s.Values, math.Sqrt(max(square, 0)))
	}
	s.Scores, err = Mul(ctx, a, s.Axes)
	return s, err
}

// iterativeSVD finds the axes by Lanczos iteration, in at most the given number
// of passes over a. If some are not resolved, it goes again at right angles to
// those that are.
func iterativeSVD(ctx context.Context, a View[float64], k, passes int) (SVD, error) {
	const block = 8
	rows, cols := a.Dims()
	axes, image := New[float64](cols, k), New[float64](rows, block)
	found, done := 0, 0
	op := Operator{Size: cols, Block: block, Patience: passes * block, Apply: func(dst, src Dense) error {
		if image.Cols != src.Rows {
			image = New[float64](rows, src.Rows)
		}
		x, known := Clone(src.T()), axes.ColRange(0, found)
		done++
		err := cmp.Or(removeSpan(ctx, x, known, nil), Gemm(ctx, 1, a, x, 0, image), Gemm(ctx, 1, a.T(), image, 0, x), removeSpan(ctx, x, known, nil))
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
	}
	if err := Complete(ctx, axes, found); err != nil {
		return SVD{}, err
	}
	noise := make([]float64, k)
	floats.AddConst(epsilon*math.Sqrt(op.removed), noise)
	s, err := refine(ctx, a, axes, noise, 0)
	return s, cmp.Or(err, progress.Report(ctx, stage, passes, passes))
}

func countResolved(squares []float64) (n int) {
	for n < len(squares) && squares[n] > 0 && squares[n] >= resolved*squares[0] {
		n++
	}
	return n
}
