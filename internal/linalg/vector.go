package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// Dot returns the inner product of two vectors of one length.
func Dot(x, y []float64) float64 { return simd.Dot(x, y) }

// Axpy adds alpha·x to y, which has the same length.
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
