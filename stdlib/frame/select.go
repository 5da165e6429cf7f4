package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Head returns the first n rows, or all of them if there are fewer.
func (f *Frame) Head(n int) *Frame {
	if f == nil {
		return nil
	}
	g := f.take(column.Span(0, max(0, min(n, f.rows))))
	g.first = f.first
	return g
}

// Tail returns the last n rows, or all of them if there are fewer. They are
// shown with the numbers that they have here.
func (f *Frame) Tail(n int) *Frame {
	if f == nil {
		return nil
	}
	start := f.rows - max(0, min(n, f.rows))
	g := f.take(column.Span(start, f.rows))
	g.first = f.first + start
	return g
}

// Rows returns the rows at the given positions, from 0, in the order given.
func (f *Frame) Rows(rows ...int) (*Frame, error) {
	if f == nil {
		return nil, errNil
	}
	if at := slices.IndexFunc(rows, func(row int) bool { return row < 0 || row >= f.rows }); at >= 0 {
		return nil, fmt.Errorf("frame: there is no row %d; the frame has %d, counted from 0", rows[at], f.rows)
	}
	return f.take(rows), nil
}

func (f *Frame) take(rows []int) *Frame {
	g := f.withColumns(takeRows(f.columns, rows))
	g.rows, g.lines, g.first = len(rows), column.Take(f.lines, rows, 0), 0
	return g
}

func takeRows(columns []column.Column, rows []int) []column.Column {
	taken := make([]column.Column, len(columns))
	eachColumn(len(columns), len(rows), func(j int) { taken[j] = columns[j].Take(rows) })
	return taken
}

// eachColumn does work that is linear in the rows, and so too brief to interrupt, on all cores.
func eachColumn(columns, rows int, work func(j int)) {
	_ = parallel.For(context.Background(), columns, parallel.Grain(4*rows+1), func(lo, hi int) {
		for j := lo; j < hi; j++ {
			work(j)
		}
	})
}

// Select returns the named columns, in the order given.
func (f *Frame) Select(names ...string) (*Frame, error) {
	columns, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	return f.withColumns(columns).checkNames()
}

// Drop returns the frame without the named columns.
func (f *Frame) Drop(names ...string) (*Frame, error) {
	dropped, err := f.indices(names, func(column.Column) bool { return false })
	if err != nil {
		return nil, err
	}
	slices.Sort(dropped)
	var kept []column.Column
	for j, c := range f.columns {
		if _, found := slices.BinarySearch(dropped, j); !found {
			kept = append(kept, c)
		}
	}
	return f.withColumns(kept), nil
}

// Rename returns the frame with one column's name changed.
func (f *Frame) Rename(from, to string) (*Frame, error) {
	j, err := f.index(from)
	if err != nil {
		return nil, err
	}
	g := f.withColumns(slices.Clone(f.columns))
	g.columns[j].Name = to
	return g.checkNames()
}

// Filter returns the rows for which keep returns true.
func (f *Frame) Filter(keep func(row Row) bool) (*Frame, error) {
	if f == nil {
		return nil, errNil
	}
	if keep == nil {
		return nil, errors.New("frame: Filter needs a function, not nil")
	}
	reader := &rowReader{frame: f, asked: map[string]*askedColumn{}}
	rows := make([]int, 0, f.rows)
	for i := range f.rows {
		if keep(Row{Index: i, reader: reader}) {
			rows = append(rows, i)
		}
		if reader.err != nil {
			return nil, reader.err
		}
	}
	return f.take(rows), nil
}

// Row is one row of a frame, as [Frame.Filter] offers it. Asking for a column
// that does not exist, or for a number where there is text, makes Filter fail.
type Row struct {
	// Index is the row's position, from 0.
	Index int

	reader *rowReader
}

// rowReader remembers the columns that a filter has asked for, and its first mistake.
type rowReader struct {
	frame *Frame
	asked map[string]*askedColumn
	last  *askedColumn
	err   error
}

type askedColumn struct {
	name          string
	text, numeric column.Column // the second once it is needed
}

// column returns nil after a mistake.
func (r *rowReader) column(name string) *askedColumn {
	if r == nil {
		return nil
	}
	if r.last != nil && r.last.name == name {
		return r.last
	}
	if r.last = r.asked[name]; r.last == nil {
		j, err := r.frame.index(name)
		if err != nil {
			r.err = cmp.Or(r.err, err)
			return nil
		}
		r.last = &askedColumn{name: name, text: r.frame.columns[j]}
		r.asked[name] = r.last
	}
	return r.last
}

// Number returns the number in a column, or NaN if it is missing.
func (r Row) Number(name string) float64 {
	c := r.reader.column(name)
	if c == nil {
		return math.NaN()
	}
	if c.numeric.Numbers == nil {
		c.numeric = asNumbers(c.text)
	}
	v := c.numeric.Numbers[r.Index]
	if math.IsNaN(v) && c.numeric.IsStray(r.Index) {
		r.reader.err = cmp.Or(r.reader.err, r.reader.frame.strayError(r.Index, c.numeric))
	}
	return v
}

// Text returns the value in a column as text, or "" if it is missing.
func (r Row) Text(name string) string {
	if c := r.reader.column(name); c != nil {
		return c.text.At(r.Index)
	}
	return ""
}

// Missing reports whether the value in a column is missing.
func (r Row) Missing(name string) bool {
	c := r.reader.column(name)
	return c == nil || c.text.IsMissing(r.Index)
}
