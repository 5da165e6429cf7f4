package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
)

// gonum estimates the condition after every LU and Cholesky. It guards each step
// against overflow, which takes as long as the factorisation. Here the same
// estimate is made unguarded, and gonum is asked only if it does overflow.

func (f fastLAPACK) Dgecon(norm lapack.MatrixNorm, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	var args arguments
	byColumns, lu := is(&args, norm, lapack.MaxColumnSum, lapack.MaxRowSum), args.matrix(n, n, a, lda)
	if !args.bad && isLarge(n, n) {
		if reciprocal, ok := f.reciprocalCondition(n, anorm, func(x []float64, transposed bool) {
			if transposed == byColumns {
				solveUpperTransposed(lu, x)
				for i := n - 1; i > 0; i-- {
					Axpy(-x[i], lu.Row(i)[:i], x)
				}
			} else {
				for i := range n {
					x[i] -= Dot(lu.Row(i)[:i], x)
				}
				solveUpper(lu, x)
			}
		}); ok {
			return reciprocal
		}
	}
	return f.Implementation.Dgecon(norm, n, a, lda, anorm, work, iwork)
}

func (f fastLAPACK) Dpocon(ul blas.Uplo, n int, a []float64, lda int, anorm float64, work []float64, iwork []int) float64 {
	var args arguments
	if u := args.matrix(n, n, a, lda); !args.bad && ul == blas.Upper && isLarge(n, n) {
		if reciprocal, ok := f.reciprocalCondition(n, anorm, func(x []float64, _ bool) {
			solveUpperTransposed(u, x)
			solveUpper(u, x)
		}); ok {
			return reciprocal
		}
	}
	return f.Implementation.Dpocon(ul, n, a, lda, anorm, work, iwork)
}

// reciprocalCondition takes a matrix's norm, and a function that solves by it or by its transpose.
func (f fastLAPACK) reciprocalCondition(n int, norm float64, solve func(x []float64, transposed bool)) (_ float64, ok bool) {
	v, x, signs := make([]float64, n), make([]float64, n), make([]int, n)
	var state [3]int
	for inverseNorm, step := 0.0, 0; ; {
		if inverseNorm, step = f.Dlacn2(n, v, x, signs, inverseNorm, step, &state); step == 0 {
			reciprocal := 1 / inverseNorm / norm
			return reciprocal, reciprocal > 0 && reciprocal <= math.MaxFloat64
		}
		if solve(x, step == 2); !(Norm(x) < 1e290) {
			return 0, false
		}
	}
}

// solveUpper replaces x by U⁻¹·x, for the upper triangle of u.
func solveUpper(u Dense, x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		x[i] = (x[i] - Dot(u.Row(i)[i+1:], x[i+1:])) / u.At(i, i)
	}
}

func solveUpperTransposed(u Dense, x []float64) {
	for i := range x {
		x[i] /= u.At(i, i)
		Axpy(-x[i], u.Row(i)[i+1:], x[i+1:])
	}
}
