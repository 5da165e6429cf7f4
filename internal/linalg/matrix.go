// Package linalg holds the dense linear algebra under every method: matrix
// products, symmetric eigensolvers and factorisations.
//
// Matrices are stored by rows. A symmetric matrix is its upper triangle, as in
// gonum's SymDense: the part below the diagonal is neither read nor written.
// Results have the same bits for any number of threads. Shapes that do not fit
// are the caller's bug, and panic.
package linalg

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// Float is an element type.
type Float = simd.Float

// Matrix is a window on Data in which row i starts at i*Stride.
// Copies of the struct share their elements.
type Matrix[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// Dense is a matrix in double precision.
type Dense = Matrix[float64]

// New returns a matrix of zeros.
func New[T Float](rows, cols int) Matrix[T] { return Wrap(rows, cols, memory.Make[T](rows*cols)) }

// Wrap lays a matrix over data, with no gap between rows.
func Wrap[T Float](rows, cols int, data []T) Matrix[T] {
	return Matrix[T]{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// FromMat returns a matrix that shares the elements of m.
func FromMat(m mat.RawMatrixer) Dense {
	raw := m.RawMatrix()
	return Dense{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data}
}

// ToMat returns a gonum matrix that shares the elements of m.
func ToMat(m Dense) *mat.Dense {
	var d mat.Dense
	d.SetRawMatrix(blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data})
	return &d
}

// At returns an element.
func (m Matrix[T]) At(i, j int) T { return m.Data[i*m.Stride+j] }

// Set changes an element.
func (m Matrix[T]) Set(i, j int, v T) { m.Data[i*m.Stride+j] = v }

// Row returns row i, sharing its elements.
func (m Matrix[T]) Row(i int) []T { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// Slice returns rows [i0, i1) of columns [j0, j1), sharing their elements.
func (m Matrix[T]) Slice(i0, i1, j0, j1 int) Matrix[T] {
	if i0 < 0 || i0 > i1 || i1 > m.Rows || j0 < 0 || j0 > j1 || j1 > m.Cols {
		panic("linalg: slice out of range")
	}
	if i0 == i1 || j0 == j1 {
		return Matrix[T]{Rows: i1 - i0, Cols: j1 - j0}
	}
	return Matrix[T]{Rows: i1 - i0, Cols: j1 - j0, Stride: m.Stride, Data: m.Data[i0*m.Stride+j0 : (i1-1)*m.Stride+j1]}
}

// RowRange returns rows [lo, hi), sharing their elements.
func (m Matrix[T]) RowRange(lo, hi int) Matrix[T] { return m.Slice(lo, hi, 0, m.Cols) }

// ColRange returns columns [lo, hi), sharing their elements.
func (m Matrix[T]) ColRange(lo, hi int) Matrix[T] { return m.Slice(0, m.Rows, lo, hi) }

// Mirror copies the upper triangle of a square matrix onto the lower.
func (m Matrix[T]) Mirror() {
	const band = 32
	for lo := 0; lo < m.Rows; lo += band {
		hi := min(lo+band, m.Rows)
		for i := lo; i < hi; i++ {
			for j := lo; j < i; j++ {
				m.Set(i, j, m.At(j, i))
			}
		}
		Copy(m.Slice(hi, m.Rows, lo, hi), m.Slice(lo, hi, hi, m.Cols).T())
	}
}

func identity(n int) Dense {
	m := New[float64](n, n)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
