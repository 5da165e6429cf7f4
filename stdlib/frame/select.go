package frame

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Head returns the first n rows, or all of them if there are fewer.
func (f *Frame) Head(n int) *Frame {
	if f == nil {
		return nil
	}
	return f.take(span(0, max(0, min(n, f.rows))))
}

// Tail returns the last n rows, or all of them if there are fewer.
func (f *Frame) Tail(n int) *Frame {
	if f == nil {
		return nil
	}
	return f.take(span(f.rows-max(0, min(n, f.rows)), f.rows))
}

func (f *Frame) take(rows []int) *Frame {
	g := f.withColumns(make([]column, len(f.columns)))
	g.rows, g.lines = len(rows), take(f.lines, rows)
	for j, c := range f.columns {
		g.columns[j] = c.take(rows)
	}
	return g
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
	dropped, err := f.indices(names, func(column) bool { return false })
	if err != nil {
		return nil, err
	}
	slices.Sort(dropped)
	var kept []column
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
	g.columns[j].name = to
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
	reader := &rowReader{frame: f, text: map[string]column{}, numeric: map[string]column{}}
	var rows []int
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
	frame         *Frame
	text, numeric map[string]column
	err           error
}

func (r *rowReader) column(name string) (c column, ok bool) {
	if r == nil {
		return c, false
	}
	if c, ok = r.text[name]; ok {
		return c, true
	}
	j, err := r.frame.index(name)
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return c, false
	}
	r.text[name] = r.frame.columns[j]
	return r.frame.columns[j], true
}

// Number returns the number in a column, or NaN if it is missing.
func (r Row) Number(name string) float64 {
	c, ok := r.reader.column(name)
	if !ok {
		return math.NaN()
	}
	if !c.isNumeric() {
		if _, ok := r.reader.numeric[name]; !ok {
			r.reader.numeric[name] = c.asNumbers()
		}
		c = r.reader.numeric[name]
	}
	if c.isStray(r.Index) {
		r.reader.err = cmp.Or(r.reader.err, r.reader.frame.strayError(r.Index, c))
	}
	return c.numbers[r.Index]
}

// Text returns the value in a column as text, or "" if it is missing.
func (r Row) Text(name string) string {
	if c, ok := r.reader.column(name); ok {
		return c.at(r.Index)
	}
	return ""
}

// Missing reports whether the value in a column is missing.
func (r Row) Missing(name string) bool { return r.Text(name) == "" }
