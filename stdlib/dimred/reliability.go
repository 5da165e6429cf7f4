package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// ReliabilityResult says how consistently the items of a scale measure one thing.
type ReliabilityResult struct {
	// Alpha is Cronbach's α, for the sum of the items. 0.7 is commonly asked for.
	Alpha float64
	// StandardizedAlpha is α of the standardised items, which follows from their
	// MeanCorrelation.
	StandardizedAlpha, MeanCorrelation float64

	// Mean and Deviation describe each item. The deviation divides by rows − 1.
	Mean, Deviation []float64
	// ItemTotal is each item's correlation with the sum of the others.
	ItemTotal []float64
	// AlphaIfDropped is α without each item. It is nil for two items.
	AlphaIfDropped []float64
	// Warnings name the items that run against the rest.
	Warnings []string

	columns columns
	rows    int
}

// Reliability returns Cronbach's α of the columns of items, with the statistics
// of each. Reverse any item that is worded the other way first, with a frame's Reverse.
func Reliability(items mat.Matrix) (*ReliabilityResult, error) {
	return ReliabilityContext(context.Background(), items)
}

// ReliabilityContext is [Reliability] under a context.
func ReliabilityContext(ctx context.Context, items mat.Matrix) (_ *ReliabilityResult, err error) {
	defer named("Reliability", &err)
	c, err := readCorrelations(ctx, items, false, "pass the answers themselves")
	switch {
	case err != nil:
		return nil, err
	case c.in.Cols < 2:
		return nil, errors.New("a scale needs at least 2 items, each in a column")
	case c.size() < c.in.Cols:
		return nil, fmt.Errorf("an item that everyone answers alike measures nothing; drop %s", c.in.columns().list(c.constant()))
	}
	if err := c.store(ctx); err != nil {
		return nil, err
	}
	p, n := float64(c.size()), float64(c.samples)
	r := &ReliabilityResult{Mean: c.mean, Deviation: slices.Clone(c.deviation), columns: c.in.columns(), rows: c.samples}
	floats.Scale(math.Sqrt(n/(n-1)), r.Deviation)
	floats.Scale(1/floats.Max(c.deviation), c.deviation) // α has no unit
	raw, standard := newItemSums(c.matrix, c.deviation), newItemSums(c.matrix, slices.Repeat([]float64{1}, c.size()))
	r.Alpha, r.StandardizedAlpha = cronbach(p, raw.own, raw.total), cronbach(p, standard.own, standard.total)
	r.MeanCorrelation = (standard.total - p) / (p * (p - 1))

	var against []int
	for i, deviation := range c.deviation {
		withRest := raw.withAll[i] - deviation // covariance, over the item's deviation
		rest := raw.total - deviation*(deviation+2*withRest)
		if r.ItemTotal = append(r.ItemTotal, withRest/math.Sqrt(rest)); withRest < 0 {
			against = append(against, i)
		}
		if p > 2 {
			r.AlphaIfDropped = append(r.AlphaIfDropped, cronbach(p-1, raw.own-deviation*deviation, rest))
		}
		if min(rest, raw.total, standard.total) < 1e-10*raw.own {
			return nil, errors.New("the items' sum, or that of all but one, is the same in every row; reverse the items that run the other way, and use one scale for all")
		}
	}
	if against != nil {
		r.Warnings = []string{locale.Sprintf("These run against the rest, and may need reversing: %s.", r.columns.list(against))}
	}
	return r, nil
}

// itemSums are the variances of items and of their sum.
type itemSums struct {
	own, total float64
	withAll    []float64 // each item's covariance with the sum, over its deviation
}

func newItemSums(correlations linalg.Dense, deviations []float64) itemSums {
	s := itemSums{own: linalg.Dot(deviations, deviations), withAll: make([]float64, len(deviations))}
	for i := range s.withAll {
		s.withAll[i] = linalg.Dot(correlations.Row(i), deviations)
	}
	s.total = linalg.Dot(s.withAll, deviations)
	return s
}

func cronbach(items, ownVariances, totalVariance float64) float64 {
	return items / (items - 1) * (1 - ownVariances/totalVariance)
}

// Tables describes the result for display.
func (r *ReliabilityResult) Tables() []labeled.Table {
	if r == nil || r.Mean == nil {
		return nil
	}
	scale := figuresTable(locale.Text("Reliability"),
		figure(locale.Text("Cronbach's α"), r.Alpha), figure(locale.Text("standardised α"), r.StandardizedAlpha),
		figure(locale.Text("mean correlation"), r.MeanCorrelation), figure(locale.Text("items"), float64(len(r.Mean))), figure(locale.Text("rows"), float64(r.rows)))
	items := labeled.Columns(locale.Text("Item statistics"), r.columns.labels(),
		labeled.Column{Name: locale.Text("mean"), Values: r.Mean}, labeled.Column{Name: locale.Text("standard deviation"), Values: r.Deviation},
		labeled.Column{Name: locale.Text("corrected item-total correlation"), Values: r.ItemTotal}, labeled.Column{Name: locale.Text("α if dropped"), Values: r.AlphaIfDropped})
	items.Notes = r.Warnings
	return []labeled.Table{scale, items}
}
