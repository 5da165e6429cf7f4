package linalg

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// mixedSVD forms the Gram matrix of a tall a in single precision, which takes
// half the time, and yet finds axes within the tolerance of the true ones.
//
// The rough matrix gives axes, and a few spare ones, that are off by some δ. The
// exact scores on them settle the axes within their span, and show how large the
// matrix's errors are. If those could still matter, one more exact product removes
// the matrix's error on that span. What is left acts only on the part of the true
// axes outside it, so the new axes are off by about δ². They also measure δ.
func mixedSVD(ctx context.Context, a View[float64], k int, tolerance float64) (SVD, error) {
	const (
		widestRange = 1e-4 // of the eigenvalues; beyond it δ would be too large
		largestMove = 3e-5 // δ
	)
	rows, cols := a.Dims()
	if err := checkGramFits(a, k); err != nil {
		return SVD{}, err
	}
	// A few rows show whether it is worth trying.
	sample := a.Slice(rows/2, min(rows/2+96+2*k, rows), 0, cols)
	sampleRows, _ := sample.Dims()
	small := New[float64](sampleRows, sampleRows)
	if err := Syrk(ctx, 1, sample, 0, small); err != nil {
		return SVD{}, err
	}
	if top, err := TopEigen(ctx, small, k); err != nil || top.Values[k-1] < widestRange*top.Values[0] {
		return SVD{}, cmp.Or(err, ErrNoConvergence)
	}

	gram, err := roughGram(progress.Span(ctx, stage, 0, 60), a)
	if err != nil {
		return SVD{}, err
	}
	wanted := roundUp(k+2+k/8, 4)
	rough, err := topEigenAs(ctx, gram, wanted, Operator{Tolerance: nearEnough / 10})
	if err != nil || !(rough.Values[k-1] > widestRange*rough.Values[0]) {
		return SVD{}, cmp.Or(err, ErrNoConvergence)
	}
	image, err := Mul(progress.Span(ctx, stage, 65, 80), a, rough.Vectors)
	if err != nil {
		return SVD{}, err
	}
	within := New[float64](wanted, wanted)
	if err := Syrk(ctx, 1, image.T(), 0, within); err != nil {
		return SVD{}, err
	}
	if errorOutside(gram, rough.Values, within, k) < tolerance {
		return settleWithin(ctx, within, image, rough.Vectors, k)
	}
	if err := correctGram(ctx, gram, a, rough.Vectors, image); err != nil {
		return SVD{}, err
	}
	if err := progress.Report(ctx, stage, 85, 100); err != nil {
		return SVD{}, err
	}
	top, err := topEigenAs(ctx, gram, k, Operator{Start: Clone(rough.Vectors.T()), Block: roundUp(wanted, 8)})
	if err != nil {
		return SVD{}, err
	}
	moves := Clone(top.Vectors)
	if err := removeSpan(ctx, moves, rough.Vectors, nil); err != nil || floats.Max(columnLengths(moves.view())) > largestMove {
		return SVD{}, cmp.Or(err, ErrNoConvergence)
	}
	s, err := project(progress.Span(ctx, stage, 90, 99), a, top)
	if err != nil {
		return SVD{}, err
	}
	return s, progress.Report(ctx, stage, 100, 100)
}

// errorOutside estimates how far the first k rough axes lean out of the span of all,
// which have the given values in gram and the exact Gram matrix within. Rounding
// errors favour no direction, so those seen within the span are taken for the rest.
func errorOutside(gram Dense, values []float64, within Dense, k int) (worst float64) {
	n, last, left := gram.Rows, values[len(values)-1], -floats.Sum(values)
	for i := range n {
		left += gram.At(i, i)
	}
	// At worst, the other values are as near as they can be, for as long as their sum lasts.
	near := min(float64(n), max(left/last, 0)+1)
	within.Mirror()
	for i, value := range values[:k] {
		var squares, largest float64
		for j, v := range within.Row(i) {
			if j != i {
				squares, largest = squares+v*v, max(largest, math.Abs(v))
			}
		}
		// Few samples may be small by chance.
		usual := max(math.Sqrt(squares/float64(len(values)-1)), largest/2.5) * (1 + 4/float64(len(values)))
		worst = max(worst, usual*math.Hypot(math.Sqrt(near)/(value-last), math.Sqrt(float64(n))/value))
	}
	return worst
}

// settleWithin returns the best k axes in the span of some, given their scores and the scores' Gram matrix.
func settleWithin(ctx context.Context, within, scores, axes Dense, k int) (s SVD, err error) {
	turn, err := TopEigen(ctx, within, k)
	if err != nil {
		return s, err
	}
	s.Values = squareRoots(turn.Values)
	if s.Axes, err = Mul(ctx, axes, turn.Vectors); err != nil {
		return s, err
	}
	if s.Scores, err = Mul(ctx, scores, turn.Vectors); err != nil {
		return s, err
	}
	return s, progress.Report(ctx, stage, 100, 100)
}

// roughGram returns the upper triangle of aᵀ·a, to single precision.
func roughGram(ctx context.Context, a View[float64]) (Dense, error) {
	rows, cols := a.Dims()
	return weightedGram(ctx, rows, cols, func(scratch []float32, lo, hi int) (Operand[float32], float32) {
		// A value that recurs would be rounded the same way each time, so that its
		// errors add up. Each part is therefore scaled differently.
		_, fraction := math.Modf(float64(lo) * math.Phi)
		dither := 1 + fraction
		part := a.Slice(lo, hi, 0, cols)
		src := part.stored
		dst, scaled := Wrap(src.Rows, src.Cols, scratch), make([]float64, min(src.Cols, longestRun))
		ahead := ceilDiv(512, src.Cols) * src.Stride // whole rows, of 4 kB in all
		for j := 0; j < src.Cols; j += longestRun {
			end := min(j+longestRun, src.Cols)
			shift, scale := part.adjustments(j)
			floats.ScaleTo(scaled[:end-j], dither, scale[:end-j])
			for i := range src.Rows {
				simd.Narrow(dst.Row(i)[j:], src.Row(i)[j:end], shift, scaled, ahead)
			}
		}
		return View[float32]{stored: dst, transposed: a.transposed}, float32(1 / (dither * dither))
	})
}

// correctGram makes gram act on the orthonormal columns of w exactly as aᵀ·a does; image is a·w.
// With its error E and the projection P = w·wᵀ, it adds E·P + P·E - P·E·P, which
// is f·wᵀ + w·fᵀ for f = E·w - P·E·w/2.
func correctGram(ctx context.Context, gram Dense, a View[float64], w, image Dense) error {
	n, b := w.Rows, w.Cols
	rough := New[float64](b, n)
	if err := MulSymmetric(ctx, rough, Clone(w.T()), gram); err != nil {
		return err
	}
	f, inSpan := Clone(rough.T()), New[float64](b, b)
	if err := Gemm(ctx, 1, a.T(), image, -1, f); err != nil {
		return err
	}
	if err := Gemm(ctx, 1, w.T(), f, 0, inSpan); err != nil {
		return err
	}
	if err := Gemm(ctx, -0.5, w, inSpan, 1, f); err != nil {
		return err
	}
	updateTriangle(true, 1, f.view(), w.view(), 1, gram)
	updateTriangle(true, 1, w.view(), f.view(), 1, gram)
	return nil
}
