package linalg

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"
)

// ErrNoConvergence is returned when an iteration gives up.
var ErrNoConvergence = errors.New("the eigensolver did not converge")

// Eigen holds eigenpairs of a symmetric matrix, largest value first.
type Eigen struct {
	Values []float64
	// Vectors has one unit column for each value. Signs are arbitrary.
	Vectors Dense
}

// TopEigen returns the k eigenpairs with the largest (most positive) values of
// the symmetric matrix in the upper triangle of a, which it leaves unchanged.
// It chooses the solver by size; k may be anything from 1 to a.Rows.
func TopEigen(ctx context.Context, a Dense, k int) (Eigen, error) {
	if a.Rows > 300 && 20*k < a.Rows {
		full := Clone(a)
		full.Mirror()
		return TopEigenOf(ctx, Operator{Size: a.Rows, Apply: func(dst, src Dense) error {
			return Gemm(ctx, 1, src, full, 0, dst)
		}}, k)
	}
	return directEigen(ctx, a, k)
}

func directEigen(ctx context.Context, a Dense, k int) (Eigen, error) {
	n := a.Rows
	var all mat.EigenSym
	if !all.Factorize(mat.NewSymDense(n, Clone(a).Data), true) {
		return Eigen{}, ErrNoConvergence
	}
	var vectors mat.Dense
	all.VectorsTo(&vectors)
	top := Eigen{Values: make([]float64, k), Vectors: New[float64](n, k)}
	for j := range k {
		top.Values[j] = all.RawValues()[n-1-j]
		for i := range n {
			top.Vectors.Set(i, j, vectors.At(i, n-1-j))
		}
	}
	return top, ctx.Err()
}
