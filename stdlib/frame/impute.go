package frame

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/column"
)

// DropMissing returns the rows that have a value in each of the named columns,
// or in every column. It is an error if no row does.
func (f *Frame) DropMissing(names ...string) (*Frame, error) {
	columns, err := f.find(names, anyColumn)
	if err != nil {
		return nil, err
	}
	rows := f.complete(columns)
	if len(rows) == 0 && f.rows > 0 {
		emptiest := slices.MinFunc(columns, func(a, b column.Column) int { return f.present(a) - f.present(b) })
		return nil, fmt.Errorf("frame: every row lacks some value, and column %q lacks %d of %d; name only the columns that you need, or use Impute", emptiest.Name, f.rows-f.present(emptiest), f.rows)
	}
	return f.take(rows), nil
}

// complete lists the rows that have a value in each of the columns.
func (f *Frame) complete(columns []column.Column) []int {
	rows := column.Span(0, f.rows)
	for _, c := range columns {
		rows = c.Present(rows)
	}
	return rows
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
	return f.change(names, column.Column.IsNumeric, func(c column.Column) (column.Column, error) {
		if err := ctx.Err(); err != nil {
			return c, err
		}
		switch present := f.present(c); {
		case present == f.rows && (c.IsNumeric() || with == Mode):
			return c, f.checkStrays(c)
		case present == 0:
			return c, fmt.Errorf("frame: column %q has no values to impute from; Drop it, or use Fill", c.Name)
		case with == Mode:
			rows, _ := tally(c)
			return fill(c, c.Take(rows[:1])), f.checkStrays(c)
		case !c.IsNumeric():
			return c, fmt.Errorf("frame: column %q is text, which has no mean or median; use frame.Mode", c.Name)
		}
		values := presentNumbers(c)
		v := stat.Mean(values, nil)
		if with == Median {
			v = median(values)
		}
		return fill(c, column.Column{Numbers: []float64{v}}), f.checkStrays(c)
	})
}

// Fill returns the frame with value in place of each missing one in the named
// columns, or in every numeric column.
func (f *Frame) Fill(value float64, names ...string) (*Frame, error) {
	return f.change(names, column.Column.IsNumeric, func(c column.Column) (column.Column, error) {
		return fill(c, column.Column{Numbers: []float64{value}}), nil
	})
}

// FillText returns the frame with text in place of each missing value in the
// named columns, which become text, or in every text column.
func (f *Frame) FillText(text string, names ...string) (*Frame, error) {
	return f.change(names, func(c column.Column) bool { return !c.IsNumeric() }, func(c column.Column) (column.Column, error) {
		return fill(c.AsText(), column.Column{Text: column.NewText([]string{text})}), nil
	})
}

// ToNumbers returns the frame with the named columns, or all that are mostly
// numbers, made numeric. A cell that is not a number becomes missing.
func (f *Frame) ToNumbers(names ...string) (*Frame, error) {
	return f.change(names, column.Column.IsNumeric, func(c column.Column) (column.Column, error) {
		if !c.IsNumeric() || c.Text == nil {
			return column.Column{Name: c.Name, Numbers: asNumbers(c).Numbers}, nil
		}
		codes := slices.Clone(c.Text.Codes)
		for i := range codes {
			if c.IsStray(i) {
				codes[i] = 0
			}
		}
		c.Text = (&column.Text{Codes: codes, Values: c.Text.Values}).Compact()
		return c, nil
	})
}

// ToText returns the frame with the named columns, or all, made text, so that
// Matrix passes over them. That suits identifiers and class codes.
func (f *Frame) ToText(names ...string) (*Frame, error) {
	return f.change(names, anyColumn, func(c column.Column) (column.Column, error) { return c.AsText(), nil })
}

// change returns the frame with the chosen columns passed through edit.
func (f *Frame) change(names []string, suits func(column.Column) bool, edit func(column.Column) (column.Column, error)) (*Frame, error) {
	chosen, err := f.indices(names, suits)
	if err != nil {
		return nil, err
	}
	columns, errs := slices.Clone(f.columns), make([]error, len(chosen))
	slices.Sort(chosen)
	chosen = slices.Compact(chosen)
	eachColumn(len(chosen), f.rows, func(k int) { columns[chosen[k]], errs[k] = edit(columns[chosen[k]]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return f.withColumns(columns), nil
}

// fill returns the column with the only cell of value in place of each missing one.
func fill(c, value column.Column) column.Column {
	filled := c
	if filled.Numbers = slices.Clone(c.Numbers); c.Text == nil {
		for i, v := range c.Numbers {
			if math.IsNaN(v) {
				filled.Numbers[i] = value.Numbers[0]
			}
		}
		return filled
	}
	filled.Text = &column.Text{Codes: slices.Clone(c.Text.Codes), Values: append(slices.Clip(c.Text.Values), value.At(0))}
	for i, code := range c.Text.Codes {
		if c.Text.Values[code] == "" && c.IsMissing(i) {
			if filled.Text.Codes[i] = int32(len(c.Text.Values)); c.IsNumeric() {
				filled.Numbers[i] = value.Numbers[0]
			}
		}
	}
	return filled
}
