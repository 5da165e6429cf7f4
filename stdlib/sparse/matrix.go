// Package sparse holds matrices that are mostly zeros, such as the counts of
// words in documents, in memory that grows only with the other entries.
//
// SVD, PCA, their Transform, the searches for neighbours, t-SNE and UMAP never
// make such a matrix dense. Any matrix with gonum's method DoNonZero is treated
// alike. Other methods work on a dense copy, if one fits.
package sparse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Matrix is a mat.Matrix that stores only its entries that are not zero. Those
// never change. Its rows and columns may have names, which results pick up.
type Matrix struct {
	data          linalg.Sparse
	rows, columns []string
}

// New returns the rows×cols matrix in which row i[e], column j[e] holds
// values[e]. The triplets may come in any order, and those that share a place
// are added up.
func New(rows, cols int, i, j []int, values []float64) (*Matrix, error) {
	if len(i) != len(values) || len(j) != len(values) {
		return nil, fmt.Errorf("sparse: %d rows and %d columns for %d values; give one of each for every value", len(i), len(j), len(values))
	}
	return Build(rows, cols, func(add func(i, j int, v float64)) {
		for e, v := range values {
			add(i[e], j[e], v)
		}
	})
}

// Build is [New] for triplets that a function lists. It calls that twice, first
// only to count, and must be given the same triplets both times.
func Build(rows, cols int, list func(add func(i, j int, v float64))) (_ *Matrix, err error) {
	defer intake.Named("sparse", &err)
	if rows < 1 || cols < 1 || list == nil {
		return nil, fmt.Errorf("the size is %d×%d or the function is nil; a matrix needs at least one row and one column", rows, cols)
	}
	data, err := linalg.NewSparse(rows, cols, list)
	if err != nil {
		return nil, err
	}
	return &Matrix{data: *data}, nil
}

// From returns any matrix in sparse form, with the names that it has.
func From(X mat.Matrix) (_ *Matrix, err error) {
	defer intake.Named("sparse", &err)
	return read(context.Background(), X)
}

func read(ctx context.Context, X mat.Matrix) (*Matrix, error) {
	samples, names, err := intake.ReadSamples(ctx, X, 1)
	if err != nil {
		return nil, err
	}
	data, err := samples.Compress()
	if err != nil {
		return nil, err
	}
	return &Matrix{*data, labeled.RowNames(X), names}, nil
}

// Dims returns the number of rows and columns, which are zero for a nil matrix.
func (m *Matrix) Dims() (rows, cols int) {
	if m == nil || m.data.Start == nil {
		return 0, 0
	}
	return m.data.Len(), m.data.Cols
}

// At returns the entry in row i and column j.
func (m *Matrix) At(i, j int) float64 {
	if m.checkRow(i); j < 0 || j >= m.data.Cols {
		panic(mat.ErrColAccess)
	}
	return m.data.At(i, j)
}

func (m *Matrix) checkRow(i int) {
	if rows, _ := m.Dims(); i < 0 || i >= rows {
		panic(mat.ErrRowAccess)
	}
}

// T returns the transpose, which counts as sparse too.
func (m *Matrix) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// NNZ returns the number of entries that are not zero.
func (m *Matrix) NNZ() int {
	_, _, values := m.RawRows()
	return len(values)
}

// DoNonZero calls f for each entry that is not zero, row by row.
func (m *Matrix) DoNonZero(f func(i, j int, v float64)) {
	if m.NNZ() > 0 {
		m.data.DoNonZero(f)
	}
}

// DoRowNonZero calls f for each entry of row i that is not zero, from the left.
func (m *Matrix) DoRowNonZero(i int, f func(i, j int, v float64)) {
	m.checkRow(i)
	columns, values := m.data.Row(i)
	for e, j := range columns {
		f(i, int(j), values[e])
	}
}

// RawRows returns the storage, which must not be changed. Row i owns
// start[i]:start[i+1] of columns and values, as in SciPy's CSR format.
func (m *Matrix) RawRows() (start []int, columns []int32, values []float64) {
	if m == nil {
		return nil, nil, nil
	}
	return m.data.Start, m.data.Index, m.data.Value
}

// Subset returns the given rows, in the given order.
func (m *Matrix) Subset(rows []int) (*Matrix, error) {
	n, cols := m.Dims()
	if len(rows) == 0 {
		return nil, errors.New("sparse: a subset needs at least one row")
	}
	part := &Matrix{columns: m.ColumnNames()}
	entries := 0
	for _, i := range rows {
		if i < 0 || i >= n {
			return nil, fmt.Errorf("sparse: there is no row %d; the matrix has %d, counted from 0", i, n)
		}
		entries += m.data.Start[i+1] - m.data.Start[i]
	}
	part.data.Start, part.data.Cols = make([]int, 1, len(rows)+1), cols
	part.data.Index, part.data.Value = make([]int32, 0, entries), make([]float64, 0, entries)
	for _, i := range rows {
		if part.data.Append(m.data.Row(i)); m.rows != nil {
			part.rows = append(part.rows, m.rows[i])
		}
	}
	return part, nil
}

// RowNames returns the name of each row, or nil if they have none.
func (m *Matrix) RowNames() []string { return slices.Clone(cmp.Or(m, new(Matrix)).rows) }

// ColumnNames returns the name of each column, or nil if they have none.
func (m *Matrix) ColumnNames() []string { return slices.Clone(cmp.Or(m, new(Matrix)).columns) }

// Named returns the matrix under other names. A list that is nil keeps the old ones.
func (m *Matrix) Named(rows, columns []string) (*Matrix, error) {
	r, c := m.Dims()
	if r == 0 || rows != nil && len(rows) != r || columns != nil && len(columns) != c {
		return nil, fmt.Errorf("sparse: %d and %d names for a %d×%d matrix; give one for each row or column, or nil", len(rows), len(columns), r, c)
	}
	named := *m
	if rows != nil {
		named.rows = slices.Clone(rows)
	}
	if columns != nil {
		named.columns = slices.Clone(columns)
	}
	return &named, nil
}

// Tables describes the matrix for display. A wide one, whose corners would be
// all zeros, shows its first entries instead.
func (m *Matrix) Tables() []labeled.Table {
	const widest, listed = 20, 10
	rows, cols := m.Dims()
	title := locale.Sprintf("Sparse matrix of %d rows × %d columns, with %d entries that are not zero", rows, cols, m.NNZ())
	if cols <= widest {
		return []labeled.Table{labeled.MatrixTable(title, m, m.RowNames(), m.ColumnNames())}
	}
	name := func(names []string, i int) labeled.Cell {
		if names == nil {
			return labeled.Number(float64(i))
		}
		return labeled.Text(names[i])
	}
	return []labeled.Table{{
		Title: title, Rows: min(m.NNZ(), listed), Cols: 3, ColumnNames: []string{locale.Text("row"), locale.Text("column"), locale.Text("value")},
		Cell: func(e, j int) labeled.Cell {
			next, _ := slices.BinarySearch(m.data.Start, e+1)
			return [...]labeled.Cell{name(m.rows, next-1), name(m.columns, int(m.data.Index[e])), labeled.Number(m.data.Value[e])}[j]
		},
	}}
}
