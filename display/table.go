package display

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/view"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// NamedMatrix is a matrix with names for its rows and columns. It is shown as a
// table, and lends its names to figures such as [Heatmap].
type NamedMatrix struct {
	mat.Matrix
	title         string
	rows, columns []string
	err           error
}

// Table names the rows and columns of data, which is a mat.Matrix, a
// [][]float64 of rows, or a []float64 for one column. Either list of names may
// be nil.
func Table(data any, rows, columns []string) *NamedMatrix {
	m, err := asMatrix(data)
	if err == nil {
		r, c := m.Dims()
		switch {
		case rows != nil && len(rows) != r:
			err = fmt.Errorf("%d names for %d rows", len(rows), r)
		case columns != nil && len(columns) != c:
			err = fmt.Errorf("%d names for %d columns", len(columns), c)
		}
	}
	if err != nil {
		return &NamedMatrix{Matrix: &mat.Dense{}, err: fmt.Errorf("display.Table: %w", err)}
	}
	if rows == nil {
		rows = rowNames(m)
	}
	if columns == nil {
		columns = columnNames(m)
	}
	return &NamedMatrix{Matrix: m, rows: rows, columns: columns}
}

// Title sets the heading above the table.
func (m *NamedMatrix) Title(title string) *NamedMatrix {
	m.title = title
	return m
}

// RowNames returns the names of the rows, or nil.
func (m *NamedMatrix) RowNames() []string { return m.rows }

// ColumnNames returns the names of the columns, or nil.
func (m *NamedMatrix) ColumnNames() []string { return m.columns }

func (m *NamedMatrix) bundle(context.Context) (lang.Bundle, error) {
	if m.err != nil {
		return nil, m.err
	}
	return tableForms(view.Matrix(m.title, m, m.rows, m.columns)), nil
}

func asMatrix(data any) (mat.Matrix, error) {
	switch data := data.(type) {
	case *NamedMatrix:
		if data != nil {
			return data, data.err
		}
	case mat.Matrix:
		if !isNil(data) {
			return data, nil
		}
	case []float64:
		if len(data) == 0 {
			return &mat.Dense{}, nil
		}
		return mat.NewDense(len(data), 1, data), nil
	case [][]float64:
		if len(data) == 0 || len(data[0]) == 0 {
			return &mat.Dense{}, nil
		}
		m := mat.NewDense(len(data), len(data[0]), nil)
		for i, row := range data {
			if len(row) != len(data[0]) {
				return nil, fmt.Errorf("row %d has %d values, but row 0 has %d", i, len(row), len(data[0]))
			}
			m.SetRow(i, row)
		}
		return m, nil
	}
	return nil, fmt.Errorf("got %s; want a matrix, a [][]float64 or a []float64", describe(data))
}
