package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// illConditionedSVD finds the top k singular triples of a tall matrix when the
// top eigenpairs of its Gram matrix have not resolved them all.
func illConditionedSVD(ctx context.Context, a View[float64], gram Dense, top Eigen, k int) (SVD, error) {
	rows, cols := a.Dims()
	lengths := make([]float64, cols)
	for j := range lengths {
		lengths[j] = math.Sqrt(gram.At(j, j))
	}
	// solve takes a, or any matrix with the same Gram matrix.
	solve := func(m View[float64]) (s SVD, err error) {
		if iterationPays(cols, k) {
			if s, err = iterativeSVD(ctx, m, k, cols/iterativeBlock, 0); !errors.Is(err, ErrNoConvergence) {
				return s, err
			}
		}
		if top.Vectors.Cols < cols {
			if top, err = TopEigen(ctx, gram, cols); err != nil {
				return s, err
			}
		}
		good := countResolved(top.Values)
		if err := memory.Check(16*float64(m.stored.Rows)*float64(m.stored.Cols), "resolving such small components"); err != nil {
			return s, fmt.Errorf("%w; ask for at most %d", err, good)
		}
		scores, err := Mul(ctx, m, top.Vectors)
		if err != nil {
			return s, err
		}
		if s, err = refine(ctx, scores, Clone(top.Vectors), roundingErrors(top.Vectors, lengths, make([]float64, cols)), good); err != nil {
			return s, err
		}
		return s.head(k), nil
	}

	// Most often the cause is just columns in different units. Then the Gram
	// matrix has lost nothing, and its small factor can stand in for a.
	if rows > 4*cols {
		factor, err := Factor(ctx, gram)
		if err != nil {
			return SVD{}, err
		}
		if factor.Rows >= k {
			s, err := solve(factor.view())
			if err != nil {
				return SVD{}, err
			}
			if freeOfCancellation(s, lengths) {
				s.Scores, err = Mul(ctx, a, s.Axes)
				return s, err
			}
		}
	}
	return solve(a)
}

// head keeps the first k triples, and lets the rest be freed.
func (s SVD) head(k int) SVD {
	if k == len(s.Values) {
		return s
	}
	return SVD{Values: s.Values[:k:k], Scores: Clone(s.Scores.ColRange(0, k)), Axes: Clone(s.Axes.ColRange(0, k))}
}

// freeOfCancellation says whether each value is small only because the columns
// that its axis combines are short, and not so small that the rounding of the
// axis itself would show in the scores.
func freeOfCancellation(s SVD, lengths []float64) bool {
	for i, uncancelled := range columnLengths(Clone(s.Axes.T()).Standardized(nil, lengths).T()) {
		if v := s.Values[i]; v*v < resolved*uncancelled*uncancelled || v < resolved*s.Values[0] {
			return false
		}
	}
	return true
}

// refine returns the SVD of a within the span of the axes, of which the first
// few are right already. The scores are a·axes, and noise is the rounding error
// in each of their columns.
//
// The other columns of a·axes are short, so their own Gram matrix resolves
// values that were lost beside the long ones. Each round settles the longest of
// them, until all that remain are no longer than their rounding errors.
func refine(ctx context.Context, scores, axes Dense, noise []float64, settled int) (SVD, error) {
	values := columnLengths(scores.view())
	for n := axes.Cols; settled < n; {
		known, rest, lengths := scores.ColRange(0, settled), scores.ColRange(settled, n), values[settled:]
		for range 2 { // the second time removes the rounding errors of the first
			if err := removeSpan(ctx, rest, known, values[:settled]); err != nil {
				return SVD{}, err
			}
		}
		keep := make([]float64, len(lengths))
		for j, length := range columnLengths(rest.view()) {
			if length > 8*max(noise[settled+j], epsilon*lengths[j], 1e-140*values[0]) {
				keep[j] = 1
			}
			lengths[j] = keep[j] * length
		}
		Copy(rest, rest.Standardized(nil, keep))
		if floats.Max(lengths) == 0 {
			break
		}

		scaled := rest.Standardized(nil, slices.Repeat([]float64{UnitScale(floats.Max(lengths))}, rest.Cols))
		gram := New[float64](rest.Cols, rest.Cols)
		if err := Syrk(ctx, 1, scaled.T(), 0, gram); err != nil {
			return SVD{}, err
		}
		turn, err := TopEigen(ctx, gram, rest.Cols)
		if err != nil {
			return SVD{}, err
		}
		if err := rotate(ctx, rest, turn.Vectors); err != nil {
			return SVD{}, err
		}
		if err := rotate(ctx, axes.ColRange(settled, n), turn.Vectors); err != nil {
			return SVD{}, err
		}
		copy(noise[settled:], roundingErrors(turn.Vectors, lengths, noise[settled:]))
		copy(lengths, columnLengths(rest.view()))
		settled += countResolved(turn.Values)
	}
	for i := 1; i < len(values); i++ { // equal values may be out of order in their last digits
		values[i] = min(values[i], values[i-1])
	}
	return SVD{Values: values, Scores: scores, Axes: axes}, nil
}

// roundingErrors estimates the error in each column of m·rotation, given the
// lengths and the errors of the columns of m.
func roundingErrors(rotation Dense, lengths, before []float64) []float64 {
	each := make([]float64, len(lengths))
	for j, length := range lengths {
		each[j] = math.Hypot(before[j], epsilon*length)
	}
	return columnLengths(Clone(rotation.T()).Standardized(nil, each).T())
}

// columnLengths measures columns whose squares are in range.
func columnLengths(v View[float64]) []float64 {
	const together = 64
	rows, cols := v.Dims()
	lengths, scratch := make([]float64, cols), New[float64](min(rows, together), cols)
	for lo := 0; lo < rows; lo += together {
		part := scratch.RowRange(0, min(together, rows-lo))
		Copy(part, v.Slice(lo, lo+part.Rows, 0, cols))
		for i := range part.Rows {
			for j, x := range part.Row(i) {
				lengths[j] += x * x
			}
		}
	}
	for j, square := range lengths {
		lengths[j] = math.Sqrt(square)
	}
	return lengths
}

// removeSpan takes from the columns of x their parts along the orthogonal
// columns of basis, which have the given lengths, or with nil are unit vectors.
func removeSpan(ctx context.Context, x, basis Dense, lengths []float64) error {
	overlap, err := Mul(ctx, basis.T(), x)
	if err != nil {
		return err
	}
	for i, length := range lengths {
		floats.Scale(1/max(length*length, tiny), overlap.Row(i))
	}
	return Gemm(ctx, -1, basis, overlap, 1, x)
}

// rotate replaces m by m·rotation, a few rows at a time.
func rotate(ctx context.Context, m, rotation Dense) error {
	grain := min(480, max(roundUp(m.Rows/4, 48), 96))
	scratch := make([][]float64, parallel.Workers())
	return parallel.ForWorker(ctx, m.Rows, grain, func(worker, lo, hi int) {
		before := Wrap(hi-lo, m.Cols, grow(&scratch[worker], (hi-lo)*m.Cols))
		Copy(before, m.RowRange(lo, hi))
		p := newProduct(1, before.view(), rotation.view(), 0, m.RowRange(lo, hi))
		p.run(ctx)
	})
}
