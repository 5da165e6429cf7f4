package frame

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/view"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

// Correlations is a square matrix of correlations, whose rows have the same
// names as its columns.
type Correlations struct{ *datasets.Matrix }

// Tables describes the matrix for display.
func (c *Correlations) Tables() []view.Table {
	if c == nil {
		return nil
	}
	return []view.Table{view.Matrix("Pearson correlations", c.Matrix, c.ColumnNames(), c.ColumnNames())}
}

// Correlations returns Pearson's correlation between each pair of the named
// columns, or of all numeric ones, over the rows where both have a value.
func (f *Frame) Correlations(names ...string) (*Correlations, error) {
	return f.CorrelationsContext(context.Background(), names...)
}

// CorrelationsContext is [Frame.Correlations] under a context.
func (f *Frame) CorrelationsContext(ctx context.Context, names ...string) (*Correlations, error) {
	columns, err := f.numeric(names)
	if err != nil {
		return nil, err
	}
	p := len(columns)
	if err := memory.Check(8*float64(p)*float64(p+2*f.rows), fmt.Sprintf("correlating %d columns", p)); err != nil {
		return nil, fmt.Errorf("frame: %w; name fewer columns", err)
	}
	// Complete columns, once standardised, are all correlated by one product.
	unit, complete := linalg.New[float64](p, f.rows), make([]bool, p)
	for j, c := range columns {
		if complete[j] = !floats.HasNaN(c.numbers); complete[j] {
			copy(unit.Row(j), c.numbers)
		}
		if !linalg.CenterToUnit(unit.Row(j)) && !linalg.CenterToUnit(presentNumbers(c)) {
			return nil, fmt.Errorf("frame: column %q has no correlations, because it does not vary or holds an infinity; Drop it", c.name)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	r := linalg.New[float64](p, p)
	if err := linalg.Syrk(ctx, 1, unit, 0, r); err != nil {
		return nil, err
	}
	err = parallel.For(ctx, p, 1, func(a, _ int) {
		r.Set(a, a, 1)
		for b := a + 1; b < p && ctx.Err() == nil; b++ {
			if !complete[a] || !complete[b] {
				r.Set(a, b, correlatePresent(columns[a].numbers, columns[b].numbers))
			}
			r.Set(a, b, max(-1, min(r.At(a, b), 1)))
		}
	})
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(r.Data, math.IsNaN); at >= 0 {
		return nil, fmt.Errorf("frame: columns %q and %q have no correlation, because they do not both vary in the rows that they share; Drop one", columns[at/p].name, columns[at%p].name)
	}
	r.Mirror()
	m := &datasets.Matrix{Dense: linalg.ToMat(r)}
	return &Correlations{m}, m.SetColumnNames(namesOf(columns)...)
}

// correlatePresent correlates the rows that have both values, or returns NaN.
func correlatePresent(a, b []float64) float64 {
	x, y := make([]float64, 0, len(a)), make([]float64, 0, len(a))
	for i := range a {
		if !math.IsNaN(a[i]) && !math.IsNaN(b[i]) {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	if !linalg.CenterToUnit(x) || !linalg.CenterToUnit(y) {
		return math.NaN()
	}
	return linalg.Dot(x, y)
}
