package labeled

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Matrix is a gonum dense matrix whose rows and columns may have names, which
// results and figures pick up. It has every method of *mat.Dense; where a
// function wants exactly that type, pass the Dense field.
type Matrix struct {
	*mat.Dense
	names names
}

var errEmpty = errors.New("the matrix is nil or empty; check the error of the call that made it")

// Wrap returns m, not a copy, under the given names. Either list may be nil.
func Wrap(m *mat.Dense, rows, columns []string) *Matrix {
	return &Matrix{m, names{slices.Clone(rows), slices.Clone(columns)}}
}

// Copy returns a dense copy of X with the names that it has.
func Copy(X mat.Matrix) (*Matrix, error) {
	if rows, cols := dims(X); rows == 0 || cols == 0 {
		return nil, errEmpty
	}
	return &Matrix{mat.DenseCopyOf(X), names{RowNames(X), ColumnNames(X)}}, nil
}

// Dims returns the number of rows and columns, which are zero for a nil matrix.
func (m *Matrix) Dims() (r, c int) {
	if m == nil || m.Dense == nil {
		return 0, 0
	}
	return m.Dense.Dims()
}

// RowNames returns the name of each row, or nil if they have none.
func (m *Matrix) RowNames() []string {
	if rows, _ := m.Dims(); rows > 0 {
		return fitting(m.names.rows, rows)
	}
	return nil
}

// ColumnNames returns the name of each column, or nil if they have none.
func (m *Matrix) ColumnNames() []string {
	if _, cols := m.Dims(); cols > 0 {
		return fitting(m.names.columns, cols)
	}
	return nil
}

// SetRowNames names the rows. It wants one name for each.
func (m *Matrix) SetRowNames(names ...string) error {
	rows, _ := m.Dims()
	if err := checkNames(names, rows, "row"); err != nil {
		return err
	}
	m.names.rows = slices.Clone(names)
	return nil
}

// SetColumnNames names the columns. It wants one name for each.
func (m *Matrix) SetColumnNames(names ...string) error {
	_, cols := m.Dims()
	if err := checkNames(names, cols, "column"); err != nil {
		return err
	}
	m.names.columns = slices.Clone(names)
	return nil
}

func checkNames(names []string, size int, noun string) error {
	if size == 0 {
		return errEmpty
	}
	if len(names) != size {
		return fmt.Errorf("%d names for %d %ss; give one name for each %[3]s", len(names), size, noun)
	}
	return nil
}

// Slice returns rows [i, k) of columns [j, l) as a *mat.Dense that shares their
// elements and carries their names.
func (m *Matrix) Slice(i, k, j, l int) mat.Matrix {
	part := m.Dense.Slice(i, k, j, l).(*mat.Dense)
	return names{span(m.names.rows, i, k), span(m.names.columns, j, l)}.attach(part)
}

func span(list []string, lo, hi int) []string {
	if hi > len(list) {
		return nil
	}
	return list[lo:hi]
}
