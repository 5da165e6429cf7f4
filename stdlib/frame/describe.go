package frame

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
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
	summary := &Frame{Notes: slices.Clone(f.Notes), rows: n, columns: []column.Column{{Name: "column", Text: column.NewText(f.ColumnNames())}, {Name: "kind"}}}
	for _, name := range []string{"count", "missing", "distinct", "mean", "std", "min", "25%", "50%", "75%", "max"} {
		summary.columns = append(summary.columns, column.Column{Name: name, Numbers: column.Missing(n)})
	}
	err := parallel.For(ctx, n, 1, func(j, _ int) {
		var figures []float64
		kinds[j], figures = f.describe(f.columns[j])
		for k, v := range figures {
			summary.columns[2+k].Numbers[j] = v
		}
	})
	if err != nil {
		return nil, err
	}
	summary.columns[1].Text = column.NewText(kinds)
	return summary, nil
}

// describe returns as many of a summary's figures as the column has.
func (f *Frame) describe(c column.Column) (kind string, figures []float64) {
	values := ranking.SortedNumbers(c.Numbers)
	present, distinct := len(values), 0
	if c.Text != nil {
		p := textPartition(c, nil)
		present, distinct = f.rows, p.present
		for _, missing := range p.sizes()[p.present:] {
			present -= missing
		}
	} else {
		for i, v := range values {
			if i == 0 || v != values[i-1] {
				distinct++
			}
		}
	}
	figures = []float64{float64(present), float64(f.rows - present), float64(distinct)}
	if len(values) > 0 {
		mean, deviation := stat.MeanStdDev(values, nil)
		figures = append(figures, mean, deviation)
		for _, p := range []float64{0, 0.25, 0.5, 0.75, 1} {
			figures = append(figures, ranking.Quantile(values, p))
		}
	}
	switch {
	case !c.IsNumeric():
		return "text", figures
	case len(values) < present:
		return "mixed", figures
	}
	return "number", figures
}

func (f *Frame) present(c column.Column) (count int) {
	for i := range f.rows {
		if !c.IsMissing(i) {
			count++
		}
	}
	return count
}

func presentNumbers(c column.Column) []float64 {
	return slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)
}

// Counts returns a frame of the distinct values in a column and the number of
// rows that hold each, commonest first. Missing values are left out.
func (f *Frame) Counts(name string) (*Frame, error) {
	j, err := f.index(name)
	if err != nil {
		return nil, err
	}
	rows, counts := tally(f.columns[j])
	return newFrame(len(rows), []column.Column{f.columns[j].Take(rows), {Name: "count", Numbers: counts}}), nil
}

// tally returns the first row of each value and how many hold it, commonest
// first, and then in order of appearance.
func tally(c column.Column) (rows []int, counts []float64) {
	p := partitionBy(c, nil)
	classes, sizes := column.Span(0, p.present), p.sizes()
	slices.SortFunc(classes, func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], p.first[a]-p.first[b]) })
	counts = make([]float64, len(classes))
	for i, class := range classes {
		counts[i] = float64(sizes[class])
	}
	return column.Take(p.first, classes, 0), counts
}
