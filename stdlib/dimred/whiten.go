package dimred

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// whitener is the change of coordinates after which the covariance within classes
// is the identity. It scales the columns, then stretches space along each of the
// axes by that axis's gain, and along every other direction by rest.
type whitener struct {
	scale []float64
	axes  linalg.Dense
	gains []float64
	rest  float64
}

// newWhitener inverts the covariance within classes after shrinking it. With no
// shrinkage, it drops the directions in which no class varies: a pseudo-inverse.
func newWhitener(ctx context.Context, g grouped, shrinkage float64) (whitener, error) {
	// A variance below this, where columns have variance 1, counts as none.
	// It is scikit-learn's limit.
	const negligible = 1e-8

	magnitudes := make([]float64, g.Cols)
	for _, group := range g.groups {
		for j, mean := range group.Mean {
			magnitudes[j] = max(magnitudes[j], math.Abs(mean))
		}
	}
	deviations := withoutRounding(g.withinDeviations(), magnitudes)
	spread := linalg.Norm(deviations) / math.Sqrt(float64(g.Cols))
	if spread == 0 {
		return whitener{}, errors.New("the rows within each class are all equal, so there is no scatter within classes to compare with; use PCA")
	}
	w := whitener{scale: make([]float64, g.Cols)}
	for j, deviation := range deviations {
		if shrinkage > 0 { // it pulls towards a sphere in the columns' own units
			w.scale[j] = 1 / spread
		} else if deviation > 0 {
			w.scale[j] = 1 / deviation
		}
	}
	if math.IsInf(floats.Max(w.scale), 0) {
		return whitener{}, errTooSmall
	}
	within, err := g.withinEigen(ctx, w.scale)
	if err != nil {
		return whitener{}, err
	}
	if shrinkage > 0 {
		w.rest = 1 / math.Sqrt(shrinkage)
	}
	for _, variance := range within.Values {
		if shrinkage > 0 || variance > negligible {
			w.gains = append(w.gains, 1/math.Sqrt((1-shrinkage)*max(variance, 0)+shrinkage))
		}
	}
	w.axes = within.Vectors.ColRange(0, len(w.gains))
	if len(w.gains) == g.Cols {
		w.rest = 0 // there is no other direction
	}
	return w, nil
}

// withinEigen returns the eigenpairs of the scaled columns' covariance within
// classes. With more columns than rows, it leaves out some whose value is 0.
func (g grouped) withinEigen(ctx context.Context, scale []float64) (within linalg.Eigen, err error) {
	if g.Rows >= g.Cols {
		scatter, err := g.withinScatter(ctx, scale)
		if err != nil {
			return within, err
		}
		within, err = linalg.TopEigen(ctx, scatter, g.Cols)
		floats.Scale(1/float64(g.Rows), within.Values)
		return within, err
	}
	centered := linalg.New[float64](g.Rows, g.Cols)
	if err := parallel.For(ctx, g.Rows, parallel.Grain(g.Cols), func(lo, hi int) { g.center(centered.RowRange(lo, hi), lo, scale) }); err != nil {
		return within, err
	}
	// Each class's rows sum to zero, which takes one from the rank.
	s, err := linalg.TopSVD(ctx, centered.Standardized(nil, nil), linalg.Rank{Count: g.Rows - len(g.groups)})
	for _, v := range s.Values {
		within.Values = append(within.Values, v*v/float64(g.Rows))
	}
	within.Vectors = s.Axes
	return within, err
}

// rank is the number of directions that are not dropped.
func (w whitener) rank() int {
	if w.rest > 0 {
		return len(w.scale)
	}
	return len(w.gains)
}

// stretch applies the second, symmetric, step to each row.
func (w whitener) stretch(ctx context.Context, rows linalg.Operand[float64]) (linalg.Dense, error) {
	extra := slices.Clone(w.gains)
	floats.AddConst(-w.rest, extra)
	stretched := linalg.Clone(rows)
	along, err := linalg.Mul(ctx, rows, w.axes)
	if err != nil {
		return stretched, err
	}
	return stretched, linalg.Gemm(ctx, 1, along.Standardized(nil, extra), w.axes.T(), w.rest, stretched)
}
