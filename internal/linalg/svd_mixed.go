package linalg

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// mixedSVD forms the Gram matrix of a tall a in single precision, which takes
// half the time, and yet reaches double precision's answer.
//
// The rough matrix gives axes that are off by some δ, near 1e-6. One exact product
// of a with those axes shows the matrix's error on their span, which is then
// removed. What error is left acts only on the part of the true axes outside that
// span, so the new axes are off by about δ². They also measure δ.
func mixedSVD(ctx context.Context, a View[float64], k int) (SVD, error) {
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
	rough, err := topEigenAs(ctx, gram, k, Operator{Tolerance: 1e-6})
	if err != nil || !(rough.Values[k-1] > widestRange*rough.Values[0]) {
		return SVD{}, cmp.Or(err, ErrNoConvergence)
	}
	if err := correctGram(ctx, gram, a, rough.Vectors); err != nil {
		return SVD{}, err
	}
	if err := progress.Report(ctx, stage, 85, 100); err != nil {
		return SVD{}, err
	}
	top, err := topEigenAs(ctx, gram, k, Operator{Start: Clone(rough.Vectors.T()), Block: roundUp(k, 8)})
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

// roughGram returns the upper triangle of aᵀ·a, to single precision.
func roughGram(ctx context.Context, a View[float64]) (Dense, error) {
	rows, cols := a.Dims()
	single, err := Gram(ctx, rows, cols, func(scratch []float32, lo, hi int) Operand[float32] {
		part := a.Slice(lo, hi, 0, cols)
		src := part.stored
		dst := Wrap(src.Rows, src.Cols, scratch)
		ahead := ceilDiv(512, src.Cols) * src.Stride // whole rows, of 4 kB in all
		for i := range src.Rows {
			for j := 0; j < src.Cols; j += longestRun {
				shift, scale := part.adjustments(j)
				simd.Narrow(dst.Row(i)[j:], src.Row(i)[j:min(j+longestRun, src.Cols)], shift, scale, ahead)
			}
		}
		return View[float32]{stored: dst, transposed: a.transposed}
	})
	gram := newAligned[float64](cols, cols)
	for i := range cols {
		row := gram.Row(i)[i:]
		for j, v := range single.Row(i)[i:] {
			row[j] = float64(v)
		}
	}
	return gram, err
}

// correctGram makes gram act on the orthonormal columns of w exactly as aᵀ·a does.
// With its error E and the projection P = w·wᵀ, it adds E·P + P·E - P·E·P, which
// is f·wᵀ + w·fᵀ for f = E·w - P·E·w/2.
func correctGram(ctx context.Context, gram Dense, a View[float64], w Dense) error {
	n, b := w.Rows, w.Cols
	rough := New[float64](b, n)
	image, err := Mul(ctx, a, w)
	if err != nil {
		return err
	}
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
