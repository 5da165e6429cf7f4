package frame

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Frame is a table with named columns of numbers or text. The zero Frame is
// empty, ready for [Frame.WithNumbers] and its like.
type Frame struct {
	// Notes say what reading the file skipped or assumed. They are shown under
	// the table.
	Notes []string

	columns []column
	rows    int
	lines   []int32 // each row's line in the file; nil if there was no file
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
	return namesOf(f.columns)
}

// Tables describes the frame for display.
func (f *Frame) Tables() []labeled.Table {
	if f == nil {
		return []labeled.Table{{Title: "nil frame"}}
	}
	return []labeled.Table{{
		Notes: f.Notes, Rows: f.rows, Cols: len(f.columns), ColumnNames: f.ColumnNames(),
		Cell: func(i, j int) labeled.Cell {
			if c := f.columns[j]; c.hasNumber(i) {
				return labeled.Number(c.numbers[i])
			}
			return labeled.Text(f.columns[j].at(i))
		},
	}}
}

// String returns the frame's size and column names, for printing.
func (f *Frame) String() string {
	rows, columns := f.Dims()
	return fmt.Sprintf("%d rows × %d columns: %s", rows, columns, quoteList(f.ColumnNames()))
}

func namesOf(columns []column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.name
	}
	return names
}

// index finds a column by its exact name or, failing that, by what fold leaves of it.
func (f *Frame) index(name string) (int, error) {
	if f == nil {
		return 0, errNil
	}
	if j := slices.IndexFunc(f.columns, func(c column) bool { return c.name == name }); j >= 0 {
		return j, nil
	}
	var matches []int
	wanted := fold(name)
	for j, c := range f.columns {
		if fold(c.name) == wanted {
			matches = append(matches, j)
		}
	}
	if len(matches) != 1 {
		return 0, fmt.Errorf("frame: there is no column %q; the columns are %s", name, quoteList(f.ColumnNames()))
	}
	return matches[0], nil
}

// indices finds the named columns or, given no names, all that suit.
func (f *Frame) indices(names []string, suits func(column) bool) ([]int, error) {
	if f == nil {
		return nil, errNil
	}
	var found []int
	exact := make(map[string]int, len(f.columns)) // keeps a long list of names linear
	for j, c := range f.columns {
		exact[c.name] = j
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

// find is indices, returning the columns themselves.
func (f *Frame) find(names []string, suits func(column) bool) ([]column, error) {
	found, err := f.indices(names, suits)
	if err != nil {
		return nil, err
	}
	return take(f.columns, found), nil
}

func anyColumn(column) bool { return true }

// withColumns returns a frame with the rows of f and other columns.
func (f *Frame) withColumns(columns []column) *Frame {
	return &Frame{Notes: slices.Clone(f.Notes), columns: columns, rows: f.rows, lines: f.lines}
}

// place names a cell for a message.
func (f *Frame) place(row int, c column) string {
	if f.lines == nil {
		return fmt.Sprintf("row %d, column %q", row, c.name)
	}
	return fmt.Sprintf("row %d (line %d of the file), column %q", row, f.lines[row], c.name)
}

// quoteList lists the first few names for a message.
func quoteList(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// quote quotes the start of a cell or line for a message.
func quote(text string) string {
	const most = 60
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
