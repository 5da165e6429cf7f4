package frame

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// DropMissing returns the rows that have a value in each of the named columns,
// or in every column. It is an error if no row does.
func (f *Frame) DropMissing(names ...string) (*Frame, error) {
	columns, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	incomplete := make([]bool, f.rows)
	emptiest, most := "", 0
	for _, c := range columns {
		missing := 0
		for i := range f.rows {
			if c.isMissing(i) {
				incomplete[i] = true
				missing++
			}
		}
		if missing > most {
			emptiest, most = c.name, missing
		}
	}
	rows := slices.DeleteFunc(span(0, f.rows), func(i int) bool { return incomplete[i] })
	if len(rows) == 0 && f.rows > 0 {
		return nil, fmt.Errorf("frame: every row lacks some value, and column %q lacks %d of %d; name only the columns that you need, or use Impute", emptiest, most, f.rows)
	}
	return f.take(rows), nil
}

// Statistic chooses the value that [Frame.Impute] fills in.
type Statistic int

// The statistics that can stand in for a missing value.
const (
	Mean   Statistic = iota // the average
	Median                  // the middle value
	Mode                    // the commonest value, the first to appear if there is a tie; also for text
)

// Impute returns the frame with each missing value in the named columns, or in
// every numeric column, replaced by a statistic of the values in its column.
func (f *Frame) Impute(with Statistic, names ...string) (*Frame, error) {
	return f.ImputeContext(context.Background(), with, names...)
}

// ImputeContext is [Frame.Impute] under a context.
func (f *Frame) ImputeContext(ctx context.Context, with Statistic, names ...string) (*Frame, error) {
	if with < Mean || with > Mode {
		return nil, fmt.Errorf("frame: unknown statistic %d; use frame.Mean, frame.Median or frame.Mode", with)
	}
	return f.change(names, column.isNumeric, func(c column) (column, error) {
		if err := ctx.Err(); err != nil {
			return c, err
		}
		switch present := f.present(c); {
		case present == f.rows && (c.isNumeric() || with == Mode):
			return c, f.checkStrays(c)
		case present == 0:
			return c, fmt.Errorf("frame: column %q has no values to impute from; Drop it, or use Fill", c.name)
		case with == Mode:
			row := f.tally(c)[0].first
			if c.isNumeric() {
				return c.fill(c.numbers[row], c.at(row)), f.checkStrays(c)
			}
			return c.fill(math.NaN(), c.at(row)), nil
		case !c.isNumeric():
			return c, fmt.Errorf("frame: column %q is text, which has no mean or median; use frame.Mode", c.name)
		}
		values := presentNumbers(c)
		v := stat.Mean(values, nil)
		if with == Median {
			slices.Sort(values)
			v = quantile(values, 0.5)
		}
		return c.fill(v, formatNumber(v)), f.checkStrays(c)
	})
}

// Fill returns the frame with value in place of each missing one in the named
// columns, or in every numeric column.
func (f *Frame) Fill(value float64, names ...string) (*Frame, error) {
	return f.change(names, column.isNumeric, func(c column) (column, error) {
		return c.fill(value, formatNumber(value)), nil
	})
}

// FillText returns the frame with text in place of each missing value in the
// named columns, which become text, or in every text column.
func (f *Frame) FillText(text string, names ...string) (*Frame, error) {
	return f.change(names, func(c column) bool { return !c.isNumeric() }, func(c column) (column, error) {
		return c.asText().fill(math.NaN(), text), nil
	})
}

// ToNumbers returns the frame with the named columns, or all that are mostly
// numbers, made numeric. A cell that is not a number becomes missing.
func (f *Frame) ToNumbers(names ...string) (*Frame, error) {
	return f.change(names, column.isNumeric, func(c column) (column, error) {
		if !c.isNumeric() || c.text == nil {
			return column{name: c.name, numbers: c.asNumbers().numbers}, nil
		}
		c.text = slices.Clone(c.text)
		for i := range c.text {
			if c.isStray(i) {
				c.text[i] = ""
			}
		}
		return c, nil
	})
}

// ToText returns the frame with the named columns, or all, made text, so that
// Matrix passes over them. That suits identifiers and class codes.
func (f *Frame) ToText(names ...string) (*Frame, error) {
	return f.change(names, anyColumn, func(c column) (column, error) { return c.asText(), nil })
}

// change returns the frame with the chosen columns passed through edit.
func (f *Frame) change(names []string, suits func(column) bool, edit func(column) (column, error)) (*Frame, error) {
	chosen, err := f.indices(names, suits)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(f.columns)
	for _, j := range chosen {
		if columns[j], err = edit(columns[j]); err != nil {
			return nil, err
		}
	}
	return f.withColumns(columns), nil
}

// fill returns the column with a value, given both ways, in each missing cell.
func (c column) fill(number float64, text string) column {
	filled := c
	filled.numbers, filled.text = slices.Clone(c.numbers), slices.Clone(c.text)
	for i := range c.numbers {
		if c.isMissing(i) {
			filled.numbers[i] = number
		}
	}
	for i := range c.text {
		if c.isMissing(i) {
			filled.text[i] = text
		}
	}
	return filled
}
