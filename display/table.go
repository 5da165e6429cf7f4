package display

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// TitledMatrix is a named matrix under a heading. It is shown as a table, and
// lends its names to figures such as [Heatmap].
type TitledMatrix struct {
	*labeled.Matrix
	title string
	err   error
}

// Table names the rows and columns of data, which is a mat.Matrix, a
// [][]float64 of rows, or a []float64 for one column. Either list of names may
// be nil.
func Table(data any, rows, columns []string) *TitledMatrix {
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
	var dense *mat.Dense
	if err == nil {
		dense, err = asDense(m)
	}
	if err != nil {
		return &TitledMatrix{Matrix: labeled.Wrap(&mat.Dense{}, nil, nil), err: fmt.Errorf("display.Table: %w", err)}
	}
	if rows == nil {
		rows = labeled.RowNames(m)
	}
	if columns == nil {
		columns = labeled.ColumnNames(m)
	}
	return &TitledMatrix{Matrix: labeled.Wrap(dense, rows, columns)}
}

// Title sets the heading above the table.
func (m *TitledMatrix) Title(title string) *TitledMatrix {
	m.title = title
	return m
}

// Tables describes the matrix for display.
func (m *TitledMatrix) Tables() []labeled.Table {
	t := labeled.MatrixTable(m.title, m, m.RowNames(), m.ColumnNames())
	t.Err = m.err
	return t.Tables()
}

// asDense shares the elements of m if it can.
func asDense(m mat.Matrix) (*mat.Dense, error) {
	if rows, cols := m.Dims(); rows == 0 || cols == 0 {
		return &mat.Dense{}, nil
	}
	dense, _, err := intake.Read(context.Background(), m, 1)
	return linalg.ToMat(dense), err
}

func asMatrix(data any) (mat.Matrix, error) {
	switch data := data.(type) {
	case *TitledMatrix:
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
