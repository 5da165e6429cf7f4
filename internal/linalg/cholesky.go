package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Factor returns r with rᵀ·r = gram, for a positive semidefinite matrix, by
// Cholesky's method with pivoting. It has as many rows as gram has rank, and its
// columns stay in their order, so it is not triangular. Each column is accurate
// relative to its own length, however the lengths differ.
func Factor(ctx context.Context, gram Dense) (Dense, error) {
	const block = 48
	n := gram.Rows
	rest, r := Clone(gram), New[float64](n, n)
	left := make([]float64, n) // the share of each diagonal element that r does not yet explain
	for j := range n {
		if gram.At(j, j) > tiny {
			left[j] = 1
		}
	}
	for i := range n {
		first := roundDown(i, block) // earlier rows of r have been taken from rest
		if i == first && i > 0 {
			if err := Syrk(ctx, -1, r.RowRange(i-block, i).T(), 1, rest); err != nil {
				return Dense{}, err
			}
		}
		pivot, row := floats.MaxIdx(left), r.Row(i)
		if left[pivot] <= 4*float64(i+4)*epsilon {
			return r.RowRange(0, i), nil
		}
		for j := range row {
			row[j] = rest.At(min(j, pivot), max(j, pivot))
		}
		for p := first; p < i; p++ {
			Axpy(-r.At(p, pivot), r.Row(p), row)
		}
		floats.Scale(1/math.Sqrt(left[pivot]*gram.At(pivot, pivot)), row)
		for j, v := range row {
			if left[j] == 0 {
				row[j] = 0
			} else {
				left[j] -= v * v / gram.At(j, j)
			}
		}
		left[pivot] = 0
	}
	return r, nil
}
