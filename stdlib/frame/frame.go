package frame

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Frame is a table with named columns of numbers or text. The zero Frame is
// empty, ready for [Frame.WithNumbers] and its like.
type Frame struct {
	// Notes say what reading the file skipped or assumed. They are shown under
	// the table.
	Notes []string

	columns []column.Column
	rows    int
	lines   []int32 // each row's line in the file; nil if there was no file
	first   int     // the number that the first row is shown with
}

var errNil = errors.New("frame: the frame is nil; check the error of the call that made it")

// Dims returns the number of rows and of columns.
func (f *Frame) Dims() (rows, columns int) {
	if f == nil {
		return 0, 0
	}
	return f.rows, len(f.columns)
}

// ColumnNames returns the name of each column.
func (f *Frame) ColumnNames() []string {
	if f == nil {
		return nil
	}
	return column.Names(f.columns)
}

// Tables describes the frame for display.
func (f *Frame) Tables() []labeled.Table {
	if f == nil {
		return []labeled.Table{{Title: "nil frame"}}
	}
	var rowNames []string
	for i := 0; f.first > 0 && i < f.rows; i++ {
		rowNames = append(rowNames, strconv.Itoa(f.first+i))
	}
	return []labeled.Table{{
		Notes: f.Notes, Rows: f.rows, Cols: len(f.columns), RowNames: rowNames, ColumnNames: f.ColumnNames(),
		Cell: func(i, j int) labeled.Cell {
			if c := f.columns[j]; c.HasNumber(i) {
				return labeled.Number(c.Numbers[i])
			}
			return labeled.Text(f.columns[j].At(i))
		},
	}}
}

// String returns the frame's size and column names, for printing.
func (f *Frame) String() string {
	rows, columns := f.Dims()
	return fmt.Sprintf("%d rows × %d columns: %s", rows, columns, column.QuoteList(f.ColumnNames()))
}

// index finds a column by its exact name or, failing that, by what column.Fold leaves of it.
func (f *Frame) index(name string) (int, error) {
	if f == nil {
		return 0, errNil
	}
	if j := slices.IndexFunc(f.columns, func(c column.Column) bool { return c.Name == name }); j >= 0 {
		return j, nil
	}
	var matches []int
	wanted := column.Fold(name)
	for j, c := range f.columns {
		if column.Fold(c.Name) == wanted {
			matches = append(matches, j)
		}
	}
	if len(matches) != 1 {
		return 0, fmt.Errorf("frame: there is no column %q; the columns are %s", name, column.QuoteList(f.ColumnNames()))
	}
	return matches[0], nil
}

// indices finds the named columns or, given no names, all that suit.
func (f *Frame) indices(names []string, suits func(column.Column) bool) ([]int, error) {
	if f == nil {
		return nil, errNil
	}
	var found []int
	exact := f.positions() // keeps a long list of names linear
	for j, c := range f.columns {
		if len(names) == 0 && suits(c) {
			found = append(found, j)
		}
	}
	for _, name := range names {
		j, ok := exact[name]
		if !ok {
			var err error
			if j, err = f.index(name); err != nil {
				return nil, err
			}
		}
		found = append(found, j)
	}
	return found, nil
}

// positions returns each column's position by its exact name.
func (f *Frame) positions() map[string]int {
	byName := make(map[string]int, len(f.columns))
	for j, c := range f.columns {
		byName[c.Name] = j
	}
	return byName
}

// find is indices, returning the columns themselves.
func (f *Frame) find(names []string, suits func(column.Column) bool) ([]column.Column, error) {
	found, err := f.indices(names, suits)
	if err != nil {
		return nil, err
	}
	return column.Take(f.columns, found, column.Column{}), nil
}

func anyColumn(column.Column) bool { return true }

// withColumns returns a frame with the rows of f and other columns.
func (f *Frame) withColumns(columns []column.Column) *Frame {
	return &Frame{Notes: slices.Clone(f.Notes), columns: columns, rows: f.rows, lines: f.lines, first: f.first}
}

// newFrame returns a frame of columns that may repeat a name.
func newFrame(rows int, columns []column.Column) *Frame {
	column.MakeNamesDistinct(columns)
	return &Frame{rows: rows, columns: columns}
}

// checkRoom refuses a result that would not fit in memory.
func checkRoom(rows, columns int, what, wayOut string) error {
	if err := memory.Check(8*float64(rows)*float64(columns), what); err != nil {
		return fmt.Errorf("frame: %w; %s", err, wayOut)
	}
	return nil
}

// place names a cell for a message.
func (f *Frame) place(row int, c column.Column) string {
	if f.lines == nil {
		return fmt.Sprintf("row %d, column %q", f.first+row, c.Name)
	}
	return fmt.Sprintf("row %d (line %d of the file), column %q", f.first+row, f.lines[row], c.Name)
}
