package linalg

import (
	"context"

	"gonum.org/v1/gonum/blas"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// The BLAS routines on triangles cut them in two. That leaves two smaller
// triangles, which gonum does once they are tiny, and a rectangle for Gemm.

// smallTriangle is the largest that is not cut.
const smallTriangle = 16

func (f fastBLAS) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	var args arguments
	upper, x, z := is(&args, ul, blas.Upper, blas.Lower), args.operand(t, n, k, a, lda), args.matrix(n, n, c, ldc)
	switch {
	case args.bad || n*n*k < leastForMatrices:
		f.Implementation.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	case upper:
		_ = Syrk(context.Background(), alpha, x, beta, z) // only cancelling can fail
	default:
		updateTriangle(false, alpha, x, x, beta, z)
	}
}

func (f fastBLAS) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	var args arguments
	upper, z := is(&args, ul, blas.Upper, blas.Lower), args.matrix(n, n, c, ldc)
	x, y := args.operand(t, n, k, a, lda), args.operand(t, n, k, b, ldb)
	if args.bad || n*n*k < leastForMatrices {
		f.Implementation.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	updateTriangle(upper, alpha, x, y, beta, z)
	updateTriangle(upper, alpha, y, x, 1, z)
}

// updateTriangle sets one triangle of c to alpha·x·yᵀ + beta·c.
func updateTriangle(upper bool, alpha float64, x, y View[float64], beta float64, c Dense) {
	n, depth := x.Dims()
	if n <= 3*smallTriangle {
		whole := Clone(c)
		multiply(alpha, x, y.T(), beta, whole)
		for i := range n {
			if upper {
				copy(c.Row(i)[i:], whole.Row(i)[i:])
			} else {
				copy(c.Row(i)[:i+1], whole.Row(i))
			}
		}
		return
	}
	first, second := halves(n)
	for _, s := range []span{first, second} {
		updateTriangle(upper, alpha, x.Slice(s.lo, s.hi, 0, depth), y.Slice(s.lo, s.hi, 0, depth), beta, c.Slice(s.lo, s.hi, s.lo, s.hi))
	}
	rows, cols := second, first
	if upper {
		rows, cols = first, second
	}
	multiply(alpha, x.Slice(rows.lo, rows.hi, 0, depth), y.Slice(cols.lo, cols.hi, 0, depth).T(), beta, c.Slice(rows.lo, rows.hi, cols.lo, cols.hi))
}

type span struct{ lo, hi int }

func halves(n int) (first, second span) {
	cut := roundUp(n/2, 8)
	return span{0, cut}, span{cut, n}
}

func (f fastBLAS) Dsymm(s blas.Side, ul blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	var args arguments
	left, upper := is(&args, s, blas.Left, blas.Right), is(&args, ul, blas.Upper, blas.Lower)
	size := n
	if left {
		size = m
	}
	x, y, z := args.matrix(size, size, a, lda).view(), args.matrix(m, n, b, ldb).view(), args.matrix(m, n, c, ldc)
	if args.bad || min(m, n) < 4 || m*n*size < leastForMatrices {
		f.Implementation.Dsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	if !upper {
		x = x.T()
	}
	whole := Clone(x)
	whole.Mirror()
	if left {
		multiply(alpha, whole.view(), y, beta, z)
	} else {
		multiply(alpha, y, whole.view(), beta, z)
	}
}

func (f fastBLAS) Dtrmm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	cut, ok := cutTriangle(s, ul, t, d, m, n, a, lda, b, ldb)
	if !ok || alpha == 0 {
		f.Implementation.Dtrmm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	recurse := func(p trianglePart) { f.Dtrmm(s, ul, t, d, p.b.Rows, p.b.Cols, alpha, p.a, lda, p.b.Data, ldb) }
	recurse(cut.dependent)
	f.couple(cut, alpha, 1)
	recurse(cut.free)
}

func (f fastBLAS) Dtrsm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	cut, ok := cutTriangle(s, ul, t, d, m, n, a, lda, b, ldb)
	if !ok || alpha == 0 {
		f.Implementation.Dtrsm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	// The right-hand sides are independent. Shared out, they keep every core busy on the tiny triangles too.
	if sides, size := n, m; !f.alone {
		if !cut.left {
			sides, size = m, n
		}
		if sides >= 192 && size*size*sides > 4*worthSharing {
			_ = parallel.For(context.Background(), sides, evenStep(sides, min(sides/2+1, 192), 12), func(lo, hi int) {
				if cut.left {
					fastBLAS{alone: true}.Dtrsm(s, ul, t, d, m, hi-lo, alpha, a, lda, b[lo:], ldb)
				} else {
					fastBLAS{alone: true}.Dtrsm(s, ul, t, d, hi-lo, n, alpha, a, lda, b[lo*ldb:], ldb)
				}
			})
			return
		}
	}
	recurse := func(p trianglePart, alpha float64) {
		f.Dtrsm(s, ul, t, d, p.b.Rows, p.b.Cols, alpha, p.a, lda, p.b.Data, ldb)
	}
	recurse(cut.free, alpha)
	f.couple(cut, -1, alpha)
	recurse(cut.dependent, 1)
}

// triangleCut is the product of a triangle with b, cut in two. The free half of
// the product involves only its own half of b; the dependent half also involves
// the other, through the rectangle.
type triangleCut struct {
	free, dependent trianglePart
	rectangle       View[float64]
	left            bool // the triangle is the left factor
}

type trianglePart struct {
	a []float64 // starts at the smaller triangle
	b Dense
}

// cutTriangle takes the arguments of Dtrmm or Dtrsm, and fails if they are bad or small.
func cutTriangle(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, a []float64, lda int, b []float64, ldb int) (cut triangleCut, ok bool) {
	var args arguments
	is(&args, d, blas.Unit, blas.NonUnit)
	cut.left = is(&args, s, blas.Left, blas.Right)
	size := n
	if cut.left {
		size = m
	}
	triangle, other := args.operand(t, size, size, a, lda), args.matrix(m, n, b, ldb)
	upper := is(&args, ul, blas.Upper, blas.Lower) != triangle.transposed
	if args.bad || size <= smallTriangle || m*n*size < leastForMatrices {
		return cut, false
	}
	rows, cols := halves(size) // of the rectangle
	if !upper {
		rows, cols = cols, rows
	}
	cut.rectangle = triangle.Slice(rows.lo, rows.hi, cols.lo, cols.hi)
	if cut.left {
		cut.dependent = trianglePart{a[rows.lo*(lda+1):], other.RowRange(rows.lo, rows.hi)}
		cut.free = trianglePart{a[cols.lo*(lda+1):], other.RowRange(cols.lo, cols.hi)}
	} else {
		cut.dependent = trianglePart{a[cols.lo*(lda+1):], other.ColRange(cols.lo, cols.hi)}
		cut.free = trianglePart{a[rows.lo*(lda+1):], other.ColRange(rows.lo, rows.hi)}
	}
	return cut, true
}

// couple sets the dependent half of b to beta times itself, plus alpha times the
// product of the rectangle and the free half.
func (f fastBLAS) couple(cut triangleCut, alpha, beta float64) {
	a, b := cut.rectangle, cut.free.b.view()
	if !cut.left {
		a, b = b, a
	}
	if f.alone {
		GemmSerial(alpha, a, b, beta, cut.dependent.b)
	} else {
		multiply(alpha, a, b, beta, cut.dependent.b)
	}
}
