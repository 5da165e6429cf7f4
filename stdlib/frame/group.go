package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Groups is a frame's rows, divided by [Frame.GroupBy]. Each summary returns a
// frame with a row for each group: its keys, then the named columns or every
// other numeric one. Missing values are passed over, and a group that has too
// few values gets a missing one.
type Groups struct {
	frame *Frame
	keys  []column.Column
	rows  partition
	err   error
}

// GroupBy divides the rows by their values in the named columns. The groups are
// sorted as classes are, with c2 before c10. Rows that lack a key are not
// dropped: they form a last group. A mistake is reported by the summary.
func (f *Frame) GroupBy(names ...string) *Groups {
	if f != nil && len(names) == 0 {
		return &Groups{err: errors.New("frame: GroupBy needs the name of a column to group by")}
	}
	keys, err := f.Select(names...)
	if err != nil {
		return &Groups{err: err}
	}
	return &Groups{frame: f, keys: keys.columns, rows: partitionByAll(keys.columns, labeled.Compare)}
}

func (g *Groups) check() error {
	if g == nil || g.frame == nil && g.err == nil {
		return errors.New("frame: the groups are empty; make them with GroupBy")
	}
	return g.err
}

// String says how many groups there are, or why there are none.
func (g *Groups) String() string {
	if err := g.check(); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%d groups by %s: call Mean, Sum, Count or another summary", len(g.rows.first), column.QuoteList(column.Names(g.keys)))
}

// Count returns the number of rows in each group, in a column "count". Given
// names, it returns the number of values in each of those columns.
func (g *Groups) Count(names ...string) (*Frame, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	columns, err := g.frame.find(names, func(column.Column) bool { return false })
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		columns = []column.Column{{Name: "count"}}
	}
	return g.table(columns, func(c column.Column) []float64 {
		counts := make([]float64, len(g.rows.first))
		for row, group := range g.rows.class {
			if len(names) == 0 || !c.IsMissing(row) {
				counts[group]++
			}
		}
		return counts
	}), nil
}

// Sum returns each group's sums, which are 0 where it has no values.
func (g *Groups) Sum(names ...string) (*Frame, error) {
	return g.summarize(names, func(values []float64) []float64 {
		return finish(g.add(values), func(t total) float64 { return t.value() })
	})
}

// Mean returns each group's means.
func (g *Groups) Mean(names ...string) (*Frame, error) { return g.summarize(names, g.means) }

// Var returns each group's variances, divided by n-1.
func (g *Groups) Var(names ...string) (*Frame, error) { return g.summarize(names, g.variances) }

// Std returns each group's standard deviations, the roots of [Groups.Var].
func (g *Groups) Std(names ...string) (*Frame, error) {
	return g.summarize(names, func(values []float64) []float64 { return finish(g.variances(values), math.Sqrt) })
}

// Min returns each group's least values.
func (g *Groups) Min(names ...string) (*Frame, error) {
	return g.summarize(names, func(values []float64) []float64 { return g.least(values, 1) })
}

// Max returns each group's greatest values.
func (g *Groups) Max(names ...string) (*Frame, error) {
	return g.summarize(names, func(values []float64) []float64 { return g.least(values, -1) })
}

// Median returns each group's medians.
func (g *Groups) Median(names ...string) (*Frame, error) { return g.summarize(names, g.medians) }

func (g *Groups) summarize(names []string, summary func(values []float64) []float64) (*Frame, error) {
	err := g.check()
	if err != nil {
		return nil, err
	}
	f := g.frame
	if len(names) == 0 {
		f, _ = f.Drop(column.Names(g.keys)...) // GroupBy has found them
	}
	columns, err := f.numeric(names)
	if err != nil {
		return nil, err
	}
	return g.table(columns, func(c column.Column) []float64 { return summary(c.Numbers) }), nil
}

// table puts each column's summary beside the keys.
func (g *Groups) table(columns []column.Column, summary func(column.Column) []float64) *Frame {
	eachColumn(len(columns), g.frame.rows, func(j int) {
		columns[j] = column.Column{Name: columns[j].Name, Numbers: summary(columns[j])}
	})
	return newFrame(len(g.rows.first), append(takeRows(g.keys, g.rows.first), columns...))
}

// total is a sum that keeps what rounding has cost it.
type total struct{ sum, lost, count float64 }

func (t total) value() float64 {
	if math.IsInf(t.sum, 0) {
		return t.sum
	}
	return t.sum + t.lost
}

func (g *Groups) add(values []float64) []total {
	totals := make([]total, len(g.rows.first))
	for row, group := range g.rows.class {
		if v := values[row]; !math.IsNaN(v) {
			t := &totals[group]
			sum := t.sum + v
			added := sum - t.sum
			t.sum, t.lost, t.count = sum, t.lost+((t.sum-(sum-added))+(v-added)), t.count+1
		}
	}
	return totals
}

func finish[T any](groups []T, result func(T) float64) []float64 {
	results := make([]float64, len(groups))
	for k, group := range groups {
		results[k] = result(group)
	}
	return results
}

func (g *Groups) means(values []float64) []float64 {
	return finish(g.add(values), func(t total) float64 { return t.value() / t.count })
}

func (g *Groups) variances(values []float64) []float64 {
	means, squares := g.means(values), make([]total, len(g.rows.first))
	for row, group := range g.rows.class {
		if v := values[row]; !math.IsNaN(v) {
			t, offset := &squares[group], v-means[group]
			t.sum, t.count = t.sum+float64(offset*offset), t.count+1
		}
	}
	return finish(squares, func(t total) float64 {
		if t.count < 2 {
			return math.NaN()
		}
		return t.sum / (t.count - 1)
	})
}

// least returns each group's value that is least when multiplied by sign.
func (g *Groups) least(values []float64, sign float64) []float64 {
	best := column.Missing(len(g.rows.first))
	for row, group := range g.rows.class {
		if v := values[row]; sign*v < sign*best[group] || math.IsNaN(best[group]) {
			best[group] = v
		}
	}
	return best
}

func (g *Groups) medians(values []float64) []float64 {
	groups, spare := make([][]float64, len(g.rows.first)), make([]float64, len(values))
	for k, size := range g.rows.sizes() {
		groups[k], spare = spare[:0:size], spare[size:]
	}
	for row, group := range g.rows.class {
		if v := values[row]; !math.IsNaN(v) {
			groups[group] = append(groups[group], v)
		}
	}
	return finish(groups, median)
}

// median returns the middle of some values, which it reorders, or NaN if there are none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	middle, lo, hi := len(values)/2, 0, len(values)
	// Quickselect. Poor pivots, and runs of equal values, are left to the sort.
	for tries := 0; hi-lo > 8 && tries < 40; tries++ {
		a, b, c := values[lo], values[(lo+hi)/2], values[hi-1]
		pivot, split := max(min(a, b), min(max(a, b), c)), lo
		for i := lo; i < hi; i++ {
			v, below := values[i], 0
			if v < pivot {
				below = 1 // adding it spares a branch that cannot be predicted
			}
			values[i], values[split] = values[split], v
			split += below
		}
		if split == lo {
			break
		} else if split <= middle {
			lo = split
		} else {
			hi = split
		}
	}
	if slices.Sort(values[lo:hi]); len(values)%2 == 1 {
		return values[middle]
	}
	return slices.Max(values[:middle])/2 + values[middle]/2
}
