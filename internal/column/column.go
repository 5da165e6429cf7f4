// Package column holds the columns of a table, as frames and the readers and
// writers of files share them.
package column

import (
	"math"
	"slices"
)

// Column holds numbers, text, or both. It has both if a number's spelling
// matters, as in "007", or if some cells of a numeric column are not numbers.
// Frames share columns, so one is never changed once built.
type Column struct {
	Name    string
	Numbers []float64 // NaN where there is no number; nil in a column of text
	Text    *Text     // nil if Numbers says it all

	// Unordered says why the text has no meaningful order, if it has none.
	Unordered string
	// NamesRows marks the column that the user chose to name the rows.
	NamesRows bool
}

// Len is the number of rows.
func (c Column) Len() int {
	if c.Text != nil {
		return len(c.Text.Codes)
	}
	return len(c.Numbers)
}

// IsNumeric reports a column of numbers, which may have strays among them.
func (c Column) IsNumeric() bool { return c.Numbers != nil }

func (c Column) lacksNumber(row int) bool { return c.Numbers == nil || math.IsNaN(c.Numbers[row]) }

// IsMissing reports a cell that holds nothing.
func (c Column) IsMissing(row int) bool { return c.lacksNumber(row) && c.Text.At(row) == "" }

// Present keeps, in place, the rows that hold something.
func (c Column) Present(rows []int) []int {
	kept := 0
	for _, row := range rows {
		if rows[kept] = row; c.Numbers != nil && !math.IsNaN(c.Numbers[row]) || c.Text.At(row) != "" {
			kept++
		}
	}
	return rows[:kept]
}

// IsStray reports a cell of a numeric column that holds something else.
func (c Column) IsStray(row int) bool {
	return c.IsNumeric() && c.lacksNumber(row) && c.Text.At(row) != ""
}

// FirstStray returns the first row for which IsStray holds, or -1.
func (c Column) FirstStray() int {
	for row := 0; c.Text != nil && row < len(c.Numbers); row++ {
		if c.IsStray(row) {
			return row
		}
	}
	return -1
}

// HasNumber reports whether the cell is fully described by its number.
func (c Column) HasNumber(row int) bool { return !c.lacksNumber(row) && !IsCode(c.Text.At(row)) }

// IsEmpty reports a column in which every cell is missing.
func (c Column) IsEmpty() bool {
	for row := range c.Len() {
		if !c.IsMissing(row) {
			return false
		}
	}
	return true
}

// At returns a cell as text, which is empty if it is missing.
func (c Column) At(row int) string {
	if text := c.Text.At(row); text != "" || c.Numbers == nil {
		return text
	}
	return Format(c.Numbers[row])
}

// AsText returns the column with its numbers spelled out.
func (c Column) AsText() Column {
	if c.IsNumeric() {
		var b Builder
		var spelled []byte
		for row, v := range c.Numbers {
			if spelled = append(spelled[:0], c.Text.At(row)...); len(spelled) == 0 {
				spelled = AppendNumber(spelled, v)
			}
			b.SetCode(row, b.CodeOfBytes(spelled))
		}
		c.Text, c.Numbers = b.Text(len(c.Numbers)), nil
	}
	return c
}

// Take returns the given rows, in the given order. Row -1 gives a missing cell.
func (c Column) Take(rows []int) Column {
	c.Numbers = Take(c.Numbers, rows, math.NaN())
	if c.Text != nil {
		c.Text = &Text{Codes: Take(c.Text.Codes, rows, 0), Values: c.Text.Values}
		if 2*len(rows) < len(c.Text.Values) {
			c.Text = c.Text.Compact()
		}
	}
	return c
}

// Take returns the values at the given rows, and none for row -1. Nil stays nil.
func Take[T any, Row int | int32](values []T, rows []Row, none T) []T {
	if values == nil {
		return nil
	}
	taken := make([]T, len(rows))
	for i, row := range rows {
		if row >= 0 {
			taken[i] = values[row]
		} else {
			taken[i] = none
		}
	}
	return taken
}

// Missing returns so many NaNs.
func Missing(rows int) []float64 { return slices.Repeat([]float64{math.NaN()}, rows) }

// Span returns lo, lo+1, …, hi-1.
func Span(lo, hi int) []int {
	rows := make([]int, hi-lo)
	for i := range rows {
		rows[i] = lo + i
	}
	return rows
}
