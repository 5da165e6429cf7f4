package datasets

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Matrix is a gonum dense matrix whose columns have names, which results and
// figures pick up. It has every method of *mat.Dense; where a function wants
// exactly that type, pass the Dense field.
type Matrix struct {
	*mat.Dense
	names []string
}

var errEmptyMatrix = errors.New("datasets: the matrix is nil or empty")

// Named returns a copy of X with a name for each column.
func Named(X mat.Matrix, names ...string) (*Matrix, error) {
	if isEmpty(X) {
		return nil, errEmptyMatrix
	}
	m := &Matrix{Dense: mat.DenseCopyOf(X)}
	if err := m.SetColumnNames(names...); err != nil {
		return nil, err
	}
	return m, nil
}

// ColumnNames returns the name of each column, or nil if they have none.
func (m *Matrix) ColumnNames() []string {
	if m == nil || m.Dense == nil || m.RawMatrix().Cols != len(m.names) {
		return nil
	}
	return slices.Clone(m.names)
}

// SetColumnNames names the columns. It wants one name for each.
func (m *Matrix) SetColumnNames(names ...string) error {
	if isEmpty(m) {
		return errEmptyMatrix
	}
	if _, cols := m.Dims(); cols != len(names) {
		return fmt.Errorf("datasets: %d names for %d columns; give one name for each column", len(names), cols)
	}
	m.names = slices.Clone(names)
	return nil
}

// Dims returns the number of rows and columns, which are zero for a nil matrix.
func (m *Matrix) Dims() (r, c int) {
	if m == nil || m.Dense == nil {
		return 0, 0
	}
	return m.Dense.Dims()
}

func isEmpty(X mat.Matrix) bool {
	if v := reflect.ValueOf(X); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return true
	}
	rows, cols := X.Dims()
	return rows == 0 || cols == 0
}
