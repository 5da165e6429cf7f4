package linalg

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// BLAS puts this package's kernels under gonum's own products and
// decompositions, once it is passed to blas64.Use. That affects the whole
// process, so it is for a program to do and never for a library.
var BLAS blas.Float64 = fastBLAS{}

// fastBLAS leaves to gonum the calls that are too small to gain, which so keep
// gonum's last digits, and those with bad arguments, which so get its panics.
type fastBLAS struct {
	gonum.Implementation
	alone bool // it works inside a parallel loop
}

// The least numbers of multiplications that are taken from gonum.
const (
	leastForMatrices = 4096
	leastForVectors  = 32
)

// arguments turns those of a BLAS call into matrices, and notes any that are bad.
type arguments struct{ bad bool }

func (args *arguments) matrix(rows, cols int, data []float64, stride int) Dense {
	args.bad = args.bad || rows <= 0 || cols <= 0 || stride < cols || len(data) < (rows-1)*stride+cols
	return Dense{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// operand returns a rows×cols view of a matrix that may be stored transposed.
func (args *arguments) operand(t blas.Transpose, rows, cols int, data []float64, stride int) View[float64] {
	if is(args, t, blas.NoTrans, blas.Trans, blas.ConjTrans) {
		return args.matrix(rows, cols, data, stride).view()
	}
	return args.matrix(cols, rows, data, stride).T()
}

// vector returns n elements, which must be adjacent.
func (args *arguments) vector(n int, data []float64, step int) []float64 {
	if args.bad = args.bad || n < leastForVectors || step != 1 || len(data) < n; args.bad {
		return nil
	}
	return data[:n]
}

// is says whether a flag has the first value. It is bad if it has none of the others either.
func is[Flag comparable](args *arguments, flag, first Flag, others ...Flag) bool {
	args.bad = args.bad || flag != first && !slices.Contains(others, flag)
	return flag == first
}

func (f fastBLAS) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	var args arguments
	if x, y := args.vector(n, x, incX), args.vector(n, y, incY); !args.bad {
		return Dot(x, y)
	}
	return f.Implementation.Ddot(n, x, incX, y, incY)
}

func (f fastBLAS) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	var args arguments
	if x, y := args.vector(n, x, incX), args.vector(n, y, incY); !args.bad && alpha != 0 {
		Axpy(alpha, x, y)
		return
	}
	f.Implementation.Daxpy(n, alpha, x, incX, y, incY)
}

func (f fastBLAS) Dswap(n int, x []float64, incX int, y []float64, incY int) {
	var args arguments
	if x, y := args.vector(n, x, incX), args.vector(n, y, incY); !args.bad {
		var held [256]float64
		for lo := 0; lo < n; lo += len(held) {
			count := copy(held[:], x[lo:])
			copy(x[lo:lo+count], y[lo:])
			copy(y[lo:], held[:count])
		}
		return
	}
	f.Implementation.Dswap(n, x, incX, y, incY)
}

func (f fastBLAS) Dgemv(t blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	var args arguments
	plain, matrix := is(&args, t, blas.NoTrans, blas.Trans, blas.ConjTrans), args.matrix(m, n, a, lda)
	lenX, lenY := m, n
	if plain {
		lenX, lenY = n, m
	}
	// The vectors are taken as matrices of one column, which may have any stride.
	xs, ys := args.matrix(lenX, 1, x, incX), args.matrix(lenY, 1, y, incY)
	if args.bad || n < leastForVectors || m*n < leastForMatrices || alpha == 0 {
		f.Implementation.Dgemv(t, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	input, product := adjacent(xs), make([]float64, lenY)
	for i := range m {
		if plain {
			product[i] = Dot(matrix.Row(i), input)
		} else {
			Axpy(input[i], matrix.Row(i), product)
		}
	}
	scaleAndAdd(ys, alpha, product, beta)
}

func (f fastBLAS) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	var args arguments
	matrix, xs, row := args.matrix(m, n, a, lda), args.matrix(m, 1, x, incX), args.vector(n, y, incY)
	if args.bad || m*n < leastForMatrices || alpha == 0 {
		f.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
		return
	}
	for i := range m {
		Axpy(alpha*xs.At(i, 0), row, matrix.Row(i))
	}
}

func (f fastBLAS) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	var args arguments
	upper, matrix := is(&args, ul, blas.Upper, blas.Lower), args.matrix(n, n, a, lda)
	xs, ys := args.matrix(n, 1, x, incX), args.matrix(n, 1, y, incY)
	if args.bad || n*n < leastForMatrices || alpha == 0 {
		f.Implementation.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	input, product := adjacent(xs), make([]float64, n)
	for i := range n {
		lo, hi := 0, i
		if upper {
			lo, hi = i+1, n
		}
		row := matrix.Row(i)[lo:hi]
		product[i] += matrix.At(i, i)*input[i] + Dot(row, input[lo:])
		Axpy(input[i], row, product[lo:])
	}
	scaleAndAdd(ys, alpha, product, beta)
}

// adjacent returns the elements of a column as one slice, which is not to be changed.
func adjacent(column Dense) []float64 {
	if column.Stride == 1 {
		return column.Data[:column.Rows]
	}
	return Clone(column).Data
}

// scaleAndAdd sets the column y to alpha·x + beta·y. With beta 0, y is not read.
func scaleAndAdd(y Dense, alpha float64, x []float64, beta float64) {
	for i, v := range x {
		if v *= alpha; beta != 0 {
			v += beta * y.At(i, 0)
		}
		y.Set(i, 0, v)
	}
}

func (f fastBLAS) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	var args arguments
	x, y, z := args.operand(tA, m, k, a, lda), args.operand(tB, k, n, b, ldb), args.matrix(m, n, c, ldc)
	if args.bad || m*n*k < leastForMatrices {
		f.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	multiply(alpha, x, y, beta, z)
}

// multiply is Gemm with no way to stop it, as BLAS has none.
func multiply(alpha float64, a, b View[float64], beta float64, c Dense) {
	_ = newProduct(alpha, a, b, beta, c).runParallel(context.Background()) // only cancelling can fail
}
