package labeled

import "gonum.org/v1/gonum/mat"

// Table is a grid of cells. They are read on demand, and only the first and
// last few rows and columns of a large table ever are. All text is plain: the
// reader escapes it.
type Table struct {
	Title string
	// Notes are sentences shown under the grid. A table may have no grid, and
	// consist of its title and notes.
	Notes      []string
	Rows, Cols int
	// RowNames and ColumnNames may be nil, which numbers them from 0.
	RowNames, ColumnNames []string
	Cell                  func(i, j int) Cell
	// Full, if not nil, is the table that this one summarises. It takes this one's
	// place where tables are shown whole or saved.
	Full *Table
	// Err, if not nil, is why there is no table. Showing or saving returns it.
	Err error
}

// Tables lets a table be shown by itself.
func (t Table) Tables() []Table { return []Table{t} }

// Cell is a number or a piece of text. The zero Cell is blank.
type Cell struct {
	IsNumber bool
	Number   float64
	Text     string
}

// Number returns a cell that holds x. The numbers of a column share a format:
// no decimals if all are whole, and otherwise four.
func Number(x float64) Cell { return Cell{IsNumber: true, Number: x} }

// Text returns a cell that holds s.
func Text(s string) Cell { return Cell{Text: s} }

// MatrixTable returns a table that reads m. Either list of names may be nil.
func MatrixTable(title string, m mat.Matrix, rowNames, columnNames []string) Table {
	rows, cols := m.Dims()
	return Table{
		Title: title, Rows: rows, Cols: cols, RowNames: rowNames, ColumnNames: columnNames,
		Cell: func(i, j int) Cell { return Number(m.At(i, j)) },
	}
}

// Column is a named list of numbers.
type Column struct {
	Name   string
	Values []float64
}

// Columns returns a table of the columns side by side. Short ones end in blanks.
func Columns(title string, rowNames []string, columns ...Column) Table {
	t := Table{Title: title, Cols: len(columns), RowNames: rowNames}
	for _, c := range columns {
		t.Rows = max(t.Rows, len(c.Values))
		t.ColumnNames = append(t.ColumnNames, c.Name)
	}
	t.Cell = func(i, j int) Cell {
		if values := columns[j].Values; i < len(values) {
			return Number(values[i])
		}
		return Cell{}
	}
	return t
}
