package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
)

func (f fastLAPACK) Dgetrf(m, n int, a []float64, lda int, pivots []int) (ok bool) {
	var args arguments
	matrix := args.matrix(m, n, a, lda)
	if args.bad || m < n || len(pivots) != n || !isLarge(m, n) {
		return f.Implementation.Dgetrf(m, n, a, lda, pivots)
	}
	return factorLU(matrix, pivots, make([]float64, m*smallTriangle))
}

// Invert returns the inverse of a square matrix, which it overwrites, or false if a pivot is zero.
func Invert(a Dense) (inverse Dense, ok bool) {
	n, pivots := a.Rows, make([]int, a.Rows)
	if !factorLU(a, pivots, make([]float64, n*smallTriangle)) {
		return inverse, false
	}
	inverse = identity(n)
	swapRows(inverse, pivots)
	BLAS.Dtrsm(blas.Left, blas.Lower, blas.NoTrans, blas.Unit, n, n, 1, a.Data, a.Stride, inverse.Data, n)
	BLAS.Dtrsm(blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, n, n, 1, a.Data, a.Stride, inverse.Data, n)
	return inverse, true
}

// factorLU is Dgetrf for a matrix no wider than tall. It halves the columns, so
// that nearly all the work is in large products.
func factorLU(a Dense, pivots []int, scratch []float64) (ok bool) {
	if a.Cols <= smallTriangle {
		columns := Wrap(a.Cols, a.Rows, scratch)
		Copy(columns, a.T())
		ok = eliminate(columns, pivots)
		Copy(a, columns.T())
		return ok
	}
	first, _ := halves(a.Cols)
	cut := first.hi
	left, right := a.ColRange(0, cut), a.ColRange(cut, a.Cols)
	ok = factorLU(left, pivots[:cut], scratch)
	swapRows(right, pivots[:cut])
	below, rest := left.RowRange(cut, a.Rows), right.RowRange(cut, a.Rows)
	BLAS.Dtrsm(blas.Left, blas.Lower, blas.NoTrans, blas.Unit, cut, right.Cols, 1, left.Data, a.Stride, right.Data, a.Stride)
	multiply(-1, below.view(), right.RowRange(0, cut).view(), 1, rest)
	ok = factorLU(rest, pivots[cut:], scratch) && ok
	swapRows(below, pivots[cut:])
	for i := cut; i < a.Cols; i++ {
		pivots[i] += cut
	}
	return ok
}

func swapRows(m Dense, pivots []int) {
	for i, p := range pivots {
		BLAS.Dswap(m.Cols, m.Row(i), 1, m.Row(p), 1)
	}
}

// eliminate is Gauss's method with partial pivoting, on a matrix stored by columns.
func eliminate(columns Dense, pivots []int) (ok bool) {
	ok = true
	for j := range pivots {
		column := columns.Row(j)
		pivots[j] = j + BLAS.Idamax(len(column)-j, column[j:], 1)
		BLAS.Dswap(columns.Rows, columns.Data[j:], columns.Stride, columns.Data[pivots[j]:], columns.Stride)
		switch pivot, below := column[j], column[j+1:]; {
		case pivot == 0:
			ok = false
		case math.Abs(pivot) >= tiny:
			floats.Scale(1/pivot, below)
		default:
			for i := range below {
				below[i] /= pivot
			}
		}
		for later := j + 1; later < columns.Rows; later++ {
			Axpy(-columns.At(later, j), column[j+1:], columns.Row(later)[j+1:])
		}
	}
	return ok
}

// Dgetri solves inverse·L = U⁻¹ in one call, where gonum goes by narrow blocks.
func (f fastLAPACK) Dgetri(n int, a []float64, lda int, pivots []int, work []float64, lwork int) (ok bool) {
	var args arguments
	matrix := args.matrix(n, n, a, lda)
	if args.workspace(work, lwork, n); args.bad || len(pivots) != n || !isLarge(n, n) {
		return f.Implementation.Dgetri(n, a, lda, pivots, work, lwork)
	}
	if !f.Dtrtri(blas.Upper, blas.NonUnit, n, a, lda) {
		return false
	}
	// In the transpose, both the solve and the swaps run along rows.
	inverse := Clone(matrix.T())
	for i := range n {
		clear(inverse.Row(i)[i+1:])
	}
	BLAS.Dtrsm(blas.Left, blas.Lower, blas.Trans, blas.Unit, n, n, 1, a, lda, inverse.Data, n)
	f.Dlaswp(n, inverse.Data, n, 0, n-1, pivots, -1)
	Copy(matrix, inverse.T())
	return true
}
