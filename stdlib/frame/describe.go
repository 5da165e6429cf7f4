package frame

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Describe returns a frame with one row for each column: its kind, how many
// values are present, missing and distinct and, for numbers, their mean,
// standard deviation (divided by n-1), extremes and quartiles. The kind "mixed"
// means mostly numbers; the statistics are then of those.
func (f *Frame) Describe() (*Frame, error) {
	return f.DescribeContext(context.Background())
}

// DescribeContext is [Frame.Describe] under a context.
func (f *Frame) DescribeContext(ctx context.Context) (*Frame, error) {
	if f == nil {
		return nil, errNil
	}
	n := len(f.columns)
	kinds := make([]string, n)
	summary := &Frame{Notes: slices.Clone(f.Notes), rows: n, columns: []column{{name: "column", text: f.ColumnNames()}, {name: "kind", text: kinds}}}
	for _, name := range []string{"count", "missing", "distinct", "mean", "std", "min", "25%", "50%", "75%", "max"} {
		summary.columns = append(summary.columns, column{name: name, numbers: slices.Repeat([]float64{math.NaN()}, n)})
	}
	err := parallel.For(ctx, n, 1, func(j, _ int) {
		var figures []float64
		kinds[j], figures = f.describe(f.columns[j])
		for k, v := range figures {
			summary.columns[2+k].numbers[j] = v
		}
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}

// describe returns as many of a summary's figures as the column has.
func (f *Frame) describe(c column) (kind string, figures []float64) {
	present, values := f.present(c), presentNumbers(c)
	slices.Sort(values)
	var distinct int
	if c.text != nil {
		distinct = len(f.tally(c))
	} else {
		distinct = len(slices.Compact(slices.Clone(values)))
	}
	figures = []float64{float64(present), float64(f.rows - present), float64(distinct)}
	if len(values) > 0 {
		mean, deviation := stat.MeanStdDev(values, nil)
		figures = append(figures, mean, deviation)
		for _, p := range []float64{0, 0.25, 0.5, 0.75, 1} {
			figures = append(figures, quantile(values, p))
		}
	}
	switch {
	case !c.isNumeric():
		return "text", figures
	case len(values) < present:
		return "mixed", figures
	}
	return "number", figures
}

// quantile interpolates between order statistics as pandas, R and spreadsheets
// do, which neither of gonum's kinds does.
func quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if fraction == 0 {
		return below
	}
	return below + fraction*(sorted[int(whole)+1]-below)
}

func (f *Frame) present(c column) (count int) {
	for i := range f.rows {
		if !c.isMissing(i) {
			count++
		}
	}
	return count
}

func presentNumbers(c column) []float64 {
	return slices.DeleteFunc(slices.Clone(c.numbers), math.IsNaN)
}

// Counts returns a frame of the distinct values in a column and the number of
// rows that hold each, commonest first. Missing values are left out.
func (f *Frame) Counts(name string) (*Frame, error) {
	j, err := f.index(name)
	if err != nil {
		return nil, err
	}
	groups := f.tally(f.columns[j])
	rows, counts := make([]int, len(groups)), make([]float64, len(groups))
	for i, g := range groups {
		rows[i], counts[i] = g.first, float64(g.count)
	}
	columns := []column{f.columns[j].take(rows), {name: "count", numbers: counts}}
	makeNamesDistinct(columns)
	return &Frame{rows: len(groups), columns: columns}, nil
}

// group is the rows that hold one value.
type group struct{ first, count int }

// tally groups the cells that are not missing, commonest first.
func (f *Frame) tally(c column) []group {
	var groups []group
	index := make(map[string]int)
	for i := range f.rows {
		value := c.at(i)
		if value == "" {
			continue
		}
		if _, seen := index[value]; !seen {
			index[value] = len(groups)
			groups = append(groups, group{first: i})
		}
		groups[index[value]].count++
	}
	slices.SortStableFunc(groups, func(a, b group) int { return b.count - a.count })
	return groups
}
