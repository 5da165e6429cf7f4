package dimred

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// ReconstructionError returns the mean squared difference between the entries
// of X and of its reconstruction, such as the one that [Reconstruct] gives.
func ReconstructionError(X, rebuilt mat.Matrix) (float64, error) {
	return ReconstructionErrorContext(context.Background(), X, rebuilt)
}

// ReconstructionErrorContext is [ReconstructionError] under a context.
func ReconstructionErrorContext(ctx context.Context, X, rebuilt mat.Matrix) (_ float64, err error) {
	defer named("ReconstructionError", &err)
	data, other, err := readPair(ctx, Euclidean, X, rebuilt, 1)
	if err != nil {
		return 0, err
	}
	if other.Cols != data.Cols {
		return 0, fmt.Errorf("the data has %d columns and its reconstruction %d; to judge an embedding Z, pass the result of Reconstruct(X, Z)", data.Cols, other.Cols)
	}
	sum, err := parallel.Sum(ctx, data.Rows, parallel.Grain(data.Cols), func(lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			gap := neighbors.Euclidean.Distance(data.Row(i), other.Row(i))
			sum += gap * gap
		}
		return sum
	})
	return finiteNumber(sum/float64(data.Rows*data.Cols), err)
}

// Reconstruct rebuilds the data X from any embedding Z of it, as well as a linear
// map and an offset can by least squares. With [ReconstructionError] it puts all
// methods on one scale, on which PCA is the best of its size.
func Reconstruct(X, Z mat.Matrix) (*mat.Dense, error) {
	return ReconstructContext(context.Background(), X, Z)
}

// ReconstructContext is [Reconstruct] under a context.
func ReconstructContext(ctx context.Context, X, Z mat.Matrix) (_ *mat.Dense, err error) {
	defer named("Reconstruct", &err)
	data, embedding, err := readPair(ctx, Euclidean, X, Z, 1)
	if err != nil {
		return nil, err
	}
	summary, err := data.summarize(ctx)
	if err != nil {
		return nil, err
	}
	basis, mean := linalg.Clone(embedding.T()), summary.Mean
	for range 2 { // again, for what rounding left of a large offset
		linalg.CenterRows(basis)
	}
	orthonormalizeRows(ctx, basis)
	coefficients, err := linalg.Mul(ctx, basis, data.Standardized(mean, nil))
	if err != nil {
		return nil, err
	}
	rebuilt := linalg.New[float64](data.Rows, data.Cols)
	for i := range rebuilt.Rows {
		copy(rebuilt.Row(i), mean)
	}
	return finiteResult(ctx, rebuilt, linalg.Gemm(ctx, 1, basis.T(), coefficients, 1, rebuilt))
}

// orthonormalizeRows makes the rows of m orthonormal, in place. One that depends on the
// earlier ones becomes 0.
func orthonormalizeRows(ctx context.Context, m linalg.Dense) {
	for i := 0; i < m.Rows && ctx.Err() == nil; i++ {
		row := m.Row(i)
		pairwise.Normalize(row, row)
		for range 2 { // the second pass removes the first one's rounding
			for j := range i {
				linalg.Axpy(-linalg.Dot(row, m.Row(j)), m.Row(j), row)
			}
		}
		if length := linalg.Norm(row); length < 1e-10 {
			clear(row)
		} else {
			floats.Scale(1/length, row)
		}
	}
}
