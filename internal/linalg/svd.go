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

// nearEnough is the error in an axis that the solvers' estimates may reach. They err on
// the high side, and 1e-6 is promised.
const nearEnough = 8e-7

// TopSVD returns the leading singular values and vectors of a, whose largest
// elements are within about 1e±10. It works on the shorter side of a, and
// chooses the solver by shape; all reach the same answer.
func TopSVD(ctx context.Context, a View[float64], rank Rank) (SVD, error) {
	if rows, cols := a.Dims(); rows >= cols {
		return tallSVD(ctx, a, rank)
	}
	t, err := tallSVD(ctx, a.T(), rank)
	if err != nil {
		return SVD{}, err
	}
	return t.transposed(ctx)
}

// transposed turns the SVD into that of the transpose, in place.
func (t SVD) transposed(ctx context.Context) (SVD, error) {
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

// tallSVD tries the solvers that should be quicker than the Gram matrix in double
// precision. Each gives up, with ErrNoConvergence, on a spectrum that does not suit it.
func tallSVD(ctx context.Context, a View[float64], rank Rank) (s SVD, err error) {
	rows, cols := a.Dims()
	k := rank.Count
	if k == 0 || float64(rows)*float64(cols) < 1<<20 {
		return gramSVD(ctx, a, rank)
	}
	// Costs are for each element of a, in units of a multiplication and an addition.
	product := func(vectors int) int { return max(20, 8+vectors) } // with a few, memory sets the pace
	eigen := 10 * (k + 8) * cols / rows                            // solving a Gram matrix
	double, pass := cols/2+eigen, 2*product(iterativeBlock)
	single := cols/4 + product(k) + 2*eigen + 15 // half the time, its axes must be corrected
	if suitsOnePass(a) {
		pass = pass * 3 / 4
	}
	passes := 9 + 4*k/iterativeBlock // is usual; a flat spectrum takes several times more

	// Digits beyond those promised are given up only where that saves time to speak of.
	tolerance := 0.0
	if float64(rows)*float64(cols)*float64(cols) > 5e9 {
		tolerance = nearEnough
	}

	err = ErrNoConvergence
	if direct := min(double, single); 13*passes*pass < 10*direct {
		s, err = iterativeSVD(ctx, a, k, direct/pass, tolerance)
	}
	if errors.Is(err, ErrNoConvergence) && 10*single < 9*double && (iterationPays(cols, k) || tolerance > 0 && 4*k <= cols) {
		s, err = mixedSVD(ctx, a, k, tolerance)
	}
	if errors.Is(err, ErrNoConvergence) {
		return gramSVD(ctx, a, rank)
	}
	return s, err
}

// checkGramFits returns an error if a's Gram matrix cannot be solved for k vectors.
func checkGramFits(a View[float64], k int) error {
	rows, cols := a.Dims()
	bytes := 8 * (float64(cols)*float64(2*cols+3*k) + float64(rows)*float64(k))
	if err := memory.Check(bytes, fmt.Sprintf("finding %d components of %d×%d numbers", k, a.stored.Rows, a.stored.Cols)); err != nil {
		return fmt.Errorf("%w; ask for fewer by a smaller k", err)
	}
	return nil
}

func gramSVD(ctx context.Context, a View[float64], rank Rank) (SVD, error) {
	_, cols := a.Dims()
	wanted := cmp.Or(rank.Count, cols)
	if err := checkGramFits(a, wanted); err != nil {
		return SVD{}, err
	}
	gram := newAligned[float64](cols, cols)
	if err := Syrk(progress.Span(ctx, stage, 0, 70), 1, a.T(), 0, gram); err != nil {
		return SVD{}, err
	}
	top, err := TopEigen(ctx, gram, wanted)
	if err != nil {
		return SVD{}, err
	}
	var s SVD
	if k := rank.of(top.Values); countResolved(top.Values) >= k {
		s, err = project(progress.Span(ctx, stage, 85, 99), a, Eigen{top.Values[:k], top.Vectors.ColRange(0, k)})
	} else {
		s, err = illConditionedSVD(ctx, a, gram, top, k)
	}
	if err != nil {
		return SVD{}, err
	}
	return s, progress.Report(ctx, stage, 100, 100)
}

const stage = "Decomposing"

// project makes an SVD of eigenpairs of aᵀ·a.
func project(ctx context.Context, a View[float64], top Eigen) (s SVD, err error) {
	s.Axes, s.Values = Clone(top.Vectors), squareRoots(top.Values)
	s.Scores, err = Mul(ctx, a, s.Axes)
	return s, err
}

func squareRoots(squares []float64) (roots []float64) {
	for _, square := range squares {
		roots = append(roots, math.Sqrt(max(square, 0)))
	}
	return roots
}

func countResolved(squares []float64) (n int) {
	for n < len(squares) && squares[n] > 0 && squares[n] >= resolved*squares[0] {
		n++
	}
	return n
}
