package labeled

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// gonum allows a receiver to be its own argument, as in X.Scale(2, X), but
// recognises the case by comparing pointers, and panics on a wrapper that
// shares the receiver's memory. These methods hand it the pointer it expects.

func unwrap(a mat.Matrix) mat.Matrix {
	switch a := a.(type) {
	case *Matrix:
		return a.Dense
	case mat.Transpose:
		return mat.Transpose{Matrix: unwrap(a.Matrix)}
	}
	return a
}

// Add sets m to a + b.
func (m *Matrix) Add(a, b mat.Matrix) { m.Dense.Add(unwrap(a), unwrap(b)) }

// Sub sets m to a - b.
func (m *Matrix) Sub(a, b mat.Matrix) { m.Dense.Sub(unwrap(a), unwrap(b)) }

// MulElem sets m to the element-wise product of a and b.
func (m *Matrix) MulElem(a, b mat.Matrix) { m.Dense.MulElem(unwrap(a), unwrap(b)) }

// DivElem sets m to the element-wise quotient of a and b.
func (m *Matrix) DivElem(a, b mat.Matrix) { m.Dense.DivElem(unwrap(a), unwrap(b)) }

// Mul sets m to the matrix product of a and b.
func (m *Matrix) Mul(a, b mat.Matrix) { m.Dense.Mul(unwrap(a), unwrap(b)) }

// Scale sets m to f times a.
func (m *Matrix) Scale(f float64, a mat.Matrix) { m.Dense.Scale(f, unwrap(a)) }

// Apply sets each element of m to fn of that element of a.
func (m *Matrix) Apply(fn func(i, j int, v float64) float64, a mat.Matrix) {
	m.Dense.Apply(fn, unwrap(a))
}

// Copy copies as much of a as fits into m, and returns the size copied.
func (m *Matrix) Copy(a mat.Matrix) (r, c int) { return m.Dense.Copy(unwrap(a)) }

// Inverse sets m to the inverse of a.
func (m *Matrix) Inverse(a mat.Matrix) error { return m.Dense.Inverse(unwrap(a)) }

// Solve sets m to the solution X of aX = b.
func (m *Matrix) Solve(a, b mat.Matrix) error { return m.Dense.Solve(unwrap(a), unwrap(b)) }

// Exp sets m to the matrix exponential of a.
func (m *Matrix) Exp(a mat.Matrix) { m.Dense.Exp(unwrap(a)) }

// Pow sets m to the nth power of a.
func (m *Matrix) Pow(a mat.Matrix, n int) { m.Dense.Pow(unwrap(a), n) }

// RankOne sets m to a + alpha·x·yᵀ.
func (m *Matrix) RankOne(a mat.Matrix, alpha float64, x, y mat.Vector) {
	m.Dense.RankOne(unwrap(a), alpha, x, y)
}

// Product sets m to the matrix product of the factors.
func (m *Matrix) Product(factors ...mat.Matrix) {
	plain := make([]mat.Matrix, len(factors))
	for i, factor := range factors {
		plain[i] = unwrap(factor)
	}
	m.Dense.Product(plain...)
}

// PermuteRows reorders the rows as gonum does, and their names with them.
func (m *Matrix) PermuteRows(p []int, inverse bool) {
	m.Dense.PermuteRows(p, inverse)
	m.names.rows = permuted(m.RowNames(), p, inverse)
}

// PermuteCols reorders the columns as gonum does, and their names with them.
func (m *Matrix) PermuteCols(p []int, inverse bool) {
	m.Dense.PermuteCols(p, inverse)
	m.names.columns = permuted(m.ColumnNames(), p, inverse)
}

func permuted(names []string, p []int, inverse bool) []string {
	moved := slices.Clone(names)
	for i := range names {
		if inverse {
			moved[p[i]] = names[i]
		} else {
			moved[i] = names[p[i]]
		}
	}
	return moved
}
