package labeled

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// names are those of a matrix's rows and columns. Either list may be nil. They
// are shared, so never changed.
type names struct{ rows, columns []string }

var attached tags[mat.Dense, names]

// Attach gives names to the rows and columns of m itself, and returns it.
// Either list may be nil. [RowNames] and [ColumnNames] read them.
func Attach(m *mat.Dense, rows, columns []string) *mat.Dense {
	return names{slices.Clone(rows), slices.Clone(columns)}.attach(m)
}

func (n names) attach(m *mat.Dense) *mat.Dense {
	if m != nil && (n.rows != nil || n.columns != nil) {
		attached.set(m, n)
	}
	return m
}

// RowNames returns a name for each row of m, or nil. They come from its method
// RowNames() []string, or from [Attach].
func RowNames(m mat.Matrix) []string {
	rows, _ := dims(m)
	switch m := m.(type) {
	case *mat.Dense:
		return fitting(attached.get(m).rows, rows)
	case mat.Transpose:
		return ColumnNames(m.Matrix)
	case interface{ RowNames() []string }:
		if rows > 0 {
			return fitting(m.RowNames(), rows)
		}
	}
	return nil
}

// ColumnNames returns a name for each column of m, or nil. They come from its
// method ColumnNames() []string, or from [Attach].
func ColumnNames(m mat.Matrix) []string {
	_, cols := dims(m)
	switch m := m.(type) {
	case *mat.Dense:
		return fitting(attached.get(m).columns, cols)
	case mat.Transpose:
		return RowNames(m.Matrix)
	case interface{ ColumnNames() []string }:
		if cols > 0 {
			return fitting(m.ColumnNames(), cols)
		}
	}
	return nil
}

// fitting returns a copy of the names, or nil if the matrix has another size.
func fitting(list []string, size int) []string {
	if size == 0 || len(list) != size {
		return nil
	}
	return slices.Clone(list)
}

// dims is m.Dims, or zeros if m is nil, a nil pointer, or a wrapper around one.
func dims(m mat.Matrix) (rows, cols int) {
	defer func() { _ = recover() }()
	return m.Dims()
}
