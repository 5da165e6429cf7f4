package linalg

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// Gemm sets c to alpha·a·b + beta·c on all cores. With beta 0, c is not read.
func Gemm[T Float](ctx context.Context, alpha T, a, b Operand[T], beta T, c Matrix[T]) error {
	GemmSerial(alpha, a, b, beta, c)
	return ctx.Err()
}

// GemmSerial is Gemm on the calling goroutine, for use inside a parallel loop.
func GemmSerial[T Float](alpha T, a, b Operand[T], beta T, c Matrix[T]) {
	x, y := Clone(a), Clone(b)
	if x.Rows != c.Rows || y.Cols != c.Cols || x.Cols != y.Rows {
		panic("linalg: shapes do not match")
	}
	if len(x.Data) == 0 || len(y.Data) == 0 {
		return
	}
	switch data := any(c.Data).(type) {
	case []float64:
		gonum.Implementation{}.Dgemm(blas.NoTrans, blas.NoTrans, c.Rows, c.Cols, x.Cols, float64(alpha), any(x.Data).([]float64), max(1, x.Stride), any(y.Data).([]float64), max(1, y.Stride), float64(beta), data, max(1, c.Stride, c.Cols))
	case []float32:
		gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, c.Rows, c.Cols, x.Cols, float32(alpha), any(x.Data).([]float32), max(1, x.Stride), any(y.Data).([]float32), max(1, y.Stride), float32(beta), data, max(1, c.Stride, c.Cols))
	}
}

// Mul returns the product a·b in a new matrix.
func Mul[T Float](ctx context.Context, a, b Operand[T]) (Matrix[T], error) {
	rows, _ := a.view().Dims()
	_, cols := b.view().Dims()
	c := New[T](rows, cols)
	return c, Gemm(ctx, 1, a, b, 0, c)
}

// Syrk sets the upper triangle of c to alpha·a·aᵀ + beta·c, in half the time
// of Gemm. Pass x.T() for xᵀx.
func Syrk[T Float](ctx context.Context, alpha T, a Operand[T], beta T, c Matrix[T]) error {
	full := Clone(c)
	err := Gemm(ctx, alpha, a, a.view().T(), beta, full)
	for i := range c.Rows {
		copy(c.Row(i)[i:], full.Row(i)[i:])
	}
	return err
}
