package cholesky

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// ErrNotPositive says that a matrix is not positive definite, at least after rounding.
var ErrNotPositive = errors.New("the matrix is not positive definite")

// SolveDense replaces b by the solution of a·x = b, and the upper triangle of
// the positive definite matrix a by its Cholesky factor.
func SolveDense(ctx context.Context, a linalg.Dense, b []float64) error {
	if err := eliminateRows(ctx, a); err != nil {
		return err
	}
	substituteForward(a, b)
	substituteBack(a, b)
	return nil
}

// eliminateRows turns the first rows of a symmetric matrix into those of its
// Cholesky factor. Halving the rows leaves most of the work to matrix products.
func eliminateRows(ctx context.Context, a linalg.Dense) error {
	if a.Rows > 16 {
		half := a.Rows / 2
		if err := eliminateRows(ctx, a.RowRange(0, half)); err != nil {
			return err
		}
		above := a.Slice(0, half, half, a.Rows).T()
		if err := linalg.Syrk(ctx, -1, above, 1, a.Slice(half, a.Rows, half, a.Rows)); err != nil {
			return err
		}
		if err := linalg.Gemm(ctx, -1, above, a.Slice(0, half, a.Rows, a.Cols), 1, a.Slice(half, a.Rows, a.Rows, a.Cols)); err != nil {
			return err
		}
		return eliminateRows(ctx, a.Slice(half, a.Rows, half, a.Cols))
	}
	for i := range a.Rows {
		row := a.Row(i)
		if !(row[i] > 0) {
			return ErrNotPositive
		}
		floats.Scale(1/math.Sqrt(row[i]), row[i:])
		for j := i + 1; j < a.Rows; j++ {
			linalg.Axpy(-row[j], row[j:], a.Row(j)[j:])
		}
	}
	return nil
}

// substituteForward takes the steps of solving with Uᵀ that use the given rows of U.
func substituteForward(rows linalg.Dense, x []float64) {
	for i := range rows.Rows {
		row := rows.Row(i)
		x[i] /= row[i]
		linalg.Axpy(-x[i], row[i+1:], x[i+1:])
	}
}

// substituteBack does the same for solving with U.
func substituteBack(rows linalg.Dense, x []float64) {
	for i := rows.Rows - 1; i >= 0; i-- {
		row := rows.Row(i)
		x[i] = (x[i] - linalg.Dot(row[i+1:], x[i+1:])) / row[i]
	}
}
