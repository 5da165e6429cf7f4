package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// classes are a user's labels.
type classes struct {
	labeled.Classes
	ofRow []int
}

func readClasses(labels labeled.Labels, rows int) (c classes, err error) {
	c.ofRow, c.Classes, err = intake.Classes(labels, rows)
	return c, err
}

// grouped is a matrix whose rows fall into classes, with their statistics.
type grouped struct {
	input
	classes classes
	groups  []linalg.Summary
	mean    []float64    // of all rows
	offsets linalg.Dense // each class's mean less that mean
}

func groupRows(ctx context.Context, in input, c classes) (grouped, error) {
	groups, err := linalg.DescribeGroups(ctx, in.Dense, c.ofRow, c.Len())
	if errors.Is(err, linalg.ErrNotFinite) {
		err = cmp.Or(in.checkFinite(ctx), err)
	}
	if err != nil {
		return grouped{}, err
	}
	g := grouped{input: in, classes: c, groups: groups, mean: make([]float64, in.Cols), offsets: linalg.New[float64](len(groups), in.Cols)}
	// Measuring from the first class keeps the digits of data far from zero.
	origin := groups[0].Mean
	for class, group := range groups {
		offset := g.offsets.Row(class)
		floats.Add(floats.SubTo(offset, group.Mean, origin), group.Residue)
		linalg.Axpy(g.prior(class), offset, g.mean)
	}
	linalg.Copy(g.offsets, g.offsets.Standardized(g.mean, nil))
	floats.Add(g.mean, origin)
	return g, in.checkResult(ctx, g.offsets)
}

// prior is the share of the rows that are in a class.
func (g grouped) prior(class int) float64 { return float64(g.groups[class].Rows) / float64(g.Rows) }

// withinDeviations returns each column's deviation from the class means.
func (g grouped) withinDeviations() []float64 {
	deviations := make([]float64, g.Cols)
	for class, group := range g.groups {
		weight := math.Sqrt(g.prior(class))
		for j, deviation := range group.Deviation {
			deviations[j] = math.Hypot(deviations[j], weight*deviation)
		}
	}
	return deviations
}

// center fills dst with the rows from first on, less their class means, times scale.
func (g grouped) center(dst linalg.Dense, first int, scale []float64) {
	for i := range dst.Rows {
		out := dst.Row(i)
		row, mean, scale := g.Row(first + i)[:len(out)], g.groups[g.classes.ofRow[first+i]].Mean[:len(out)], scale[:len(out)]
		for j := range out {
			out[j] = (row[j] - mean[j]) * scale[j]
		}
	}
}

// withinScatter returns the upper triangle of the scatter of the scaled columns
// about their class means.
func (g grouped) withinScatter(ctx context.Context, scale []float64) (linalg.Dense, error) {
	if err := memory.Check(32*float64(g.Cols)*float64(g.Cols), fmt.Sprintf("the scatter of %d columns", g.Cols)); err != nil {
		return linalg.Dense{}, fmt.Errorf("%w; reduce them by PCA first", err)
	}
	return linalg.Gram(progress.Span(ctx, "Summing the scatter", 0, 100), g.Rows, g.Cols, func(scratch []float64, lo, hi int) linalg.Operand[float64] {
		rows := linalg.Wrap(hi-lo, g.Cols, scratch)
		g.center(rows, lo, scale)
		return rows
	})
}

// weightedOffsets returns rows whose Gram matrix is the scatter between classes
// over the number of rows, given the classes' offsets in any coordinates.
func (g grouped) weightedOffsets(offsets linalg.Dense) linalg.Dense {
	weighted := linalg.Clone(offsets)
	for class := range g.groups {
		floats.Scale(math.Sqrt(g.prior(class)), weighted.Row(class))
	}
	return weighted
}

// ScatterMatrices returns the two matrices that [LDA] weighs against each other:
// Sw = Σ (x − μc)(x − μc)ᵀ over all rows, with μc the mean of the row's class, and
// Sb = Σ nc (μc − μ)(μc − μ)ᵀ over the classes. Labels are []int or []string.
func ScatterMatrices(X mat.Matrix, labels labeled.Labels) (within, between *labeled.Matrix, err error) {
	return ScatterMatricesContext(context.Background(), X, labels)
}

// ScatterMatricesContext is [ScatterMatrices] under a context.
func ScatterMatricesContext(ctx context.Context, X mat.Matrix, labels labeled.Labels) (within, between *labeled.Matrix, err error) {
	defer named("ScatterMatrices", &err)
	in, err := readShape(ctx, X, 1)
	if err != nil {
		return nil, nil, err
	}
	c, err := readClasses(labels, in.Rows)
	if err != nil {
		return nil, nil, err
	}
	g, err := groupRows(ctx, in, c)
	if err != nil {
		return nil, nil, err
	}
	sw, err := g.withinScatter(ctx, slices.Repeat([]float64{1}, in.Cols))
	if err != nil {
		return nil, nil, err
	}
	sb := linalg.New[float64](in.Cols, in.Cols)
	if err := linalg.Syrk(ctx, float64(in.Rows), g.weightedOffsets(g.offsets).T(), 0, sb); err != nil {
		return nil, nil, err
	}
	for _, scatter := range []linalg.Dense{sw, sb} {
		if err := in.checkResult(ctx, scatter); err != nil {
			return nil, nil, err
		}
		scatter.Mirror()
	}
	return in.square(sw), in.square(sb), nil
}
