package frame

import (
	"context"
	"iter"
	"math"
	"strconv"
)

// column holds numbers, text, or both. It has both if a number's spelling
// matters, as in "007", or if some cells of a mostly numeric column are not
// numbers. Frames share columns, so one is never changed once built.
type column struct {
	name    string
	numbers []float64 // NaN where there is no number; nil in a text column
	text    []string  // "" where missing; nil if numbers says it all

	// unordered says why the text has no meaningful order, if it has none.
	unordered string
	namesRows bool // chosen by NameRows
}

func (c column) isNumeric() bool { return c.numbers != nil }

func (c column) isMissing(row int) bool {
	if c.text != nil {
		return c.text[row] == ""
	}
	return math.IsNaN(c.numbers[row])
}

// isStray reports a cell of a numeric column that holds something else.
func (c column) isStray(row int) bool {
	return c.isNumeric() && math.IsNaN(c.numbers[row]) && !c.isMissing(row)
}

// hasNumber reports whether the cell is fully described by its number.
func (c column) hasNumber(row int) bool {
	if !c.isNumeric() || math.IsNaN(c.numbers[row]) {
		return false
	}
	return c.text == nil || !isCode(c.text[row])
}

// at returns a cell as text, which is empty if it is missing.
func (c column) at(row int) string {
	if c.text != nil {
		return c.text[row]
	}
	return formatNumber(c.numbers[row])
}

// formatNumber writes the shortest text that reads back as v.
func formatNumber(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size != 0 && size < 1e-5 || size >= 1e15:
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// asNumbers returns the column with whatever can be read as a number so read,
// true as 1 and false as 0. Other cells become strays.
func (c column) asNumbers() column {
	if c.isNumeric() {
		return c
	}
	c.numbers = make([]float64, len(c.text))
	for i, cell := range c.text {
		switch cell {
		case "true":
			c.numbers[i] = 1
		case "false":
			c.numbers[i] = 0
		default:
			c.numbers[i] = readNumber(cell).point
		}
	}
	return c
}

func (c column) asText() column {
	if c.text == nil {
		c.text = make([]string, len(c.numbers))
		for i, v := range c.numbers {
			c.text[i] = formatNumber(v)
		}
	}
	c.numbers = nil
	return c
}

// take returns the given rows, in the given order.
func (c column) take(rows []int) column {
	c.numbers, c.text = take(c.numbers, rows), take(c.text, rows)
	return c
}

func take[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	taken := make([]T, len(rows))
	for i, row := range rows {
		taken[i] = values[row]
	}
	return taken
}

// untilDone ranges over cells, and stops early if ctx is cancelled. The caller
// must then discard its work.
func untilDone(ctx context.Context, cells []string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, cell := range cells {
			if i%4096 == 4095 && ctx.Err() != nil || !yield(i, cell) {
				return
			}
		}
	}
}

// span returns lo, lo+1, …, hi-1.
func span(lo, hi int) []int {
	rows := make([]int, hi-lo)
	for i := range rows {
		rows[i] = lo + i
	}
	return rows
}
