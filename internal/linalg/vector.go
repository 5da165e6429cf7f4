package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 { return simd.Dot(x, y) }

// Axpy adds alpha·x to the start of y.
func Axpy(alpha float64, x, y []float64) { simd.Axpy(alpha, x, y) }

const (
	epsilon = 0x1p-52  // the spacing of numbers near 1
	tiny    = 0x1p-970 // the least number that can be divided by safely
)

// Norm returns the Euclidean length of x, even if its square is out of range.
func Norm(x []float64) float64 {
	if square := Dot(x, x); square > tiny && square <= math.MaxFloat64 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}

// UnitScale returns the power of two that brings size near 1. Multiplying by it
// loses no digits, and keeps squares from overflowing or vanishing.
func UnitScale(size float64) float64 {
	_, exponent := math.Frexp(size)
	return math.Ldexp(1, min(max(-exponent, -1022), 1022))
}

// add adds src to dst.
func add[T Float](dst, src []T) {
	switch src := any(&src).(type) {
	case *[]float64:
		Axpy(1, *src, *any(&dst).(*[]float64))
	case *[]float32:
		gonum.Implementation{}.Saxpy(len(*src), 1, *src, 1, *any(&dst).(*[]float32), 1)
	}
}
