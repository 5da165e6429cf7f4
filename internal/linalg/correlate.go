package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Correlate returns Pearson's correlation between each pair of variables, over
// the samples at which neither is NaN. It is NaN where either does not vary
// there, or is infinite.
func Correlate(ctx context.Context, variables [][]float64) (Dense, error) {
	p := len(variables)
	// Complete variables, once standardised, are all correlated by one product.
	unit, complete, varies := New[float64](p, len(variables[0])), make([]bool, p), make([]bool, p)
	err := parallel.For(ctx, p, parallel.Grain(unit.Cols), func(lo, hi int) {
		for j := lo; j < hi; j++ {
			if complete[j] = !floats.HasNaN(variables[j]); complete[j] {
				copy(unit.Row(j), variables[j])
				varies[j] = centerToUnit(unit.Row(j))
			} else {
				varies[j] = !math.IsNaN(correlatePresent(variables[j], variables[j]))
			}
		}
	})
	if err != nil {
		return Dense{}, err
	}
	r, err := CorrelateUnit(ctx, unit.view())
	if err != nil {
		return Dense{}, err
	}
	err = parallel.For(ctx, p, 1, func(a, _ int) {
		for b := a; b < p && ctx.Err() == nil; b++ {
			switch {
			case !varies[a] || !varies[b]:
				r.Set(a, b, math.NaN())
			case a == b:
				r.Set(a, b, 1)
			case !complete[a] || !complete[b]:
				r.Set(a, b, correlatePresent(variables[a], variables[b]))
			}
			r.Set(a, b, max(-1, min(r.At(a, b), 1)))
		}
	})
	r.Mirror()
	return r, err
}

// CorrelateUnit returns the correlations between rows that have mean 0 and length 1.
func CorrelateUnit(ctx context.Context, unit View[float64]) (Dense, error) {
	p, _ := unit.Dims()
	r := New[float64](p, p)
	if err := Syrk(ctx, 1, unit, 0, r); err != nil {
		return Dense{}, err
	}
	return r, MirrorParallel(ctx, r)
}

// correlatePresent correlates the samples that have both values, or returns NaN.
func correlatePresent(a, b []float64) float64 {
	x, y := make([]float64, 0, len(a)), make([]float64, 0, len(a))
	for i := range a {
		if !math.IsNaN(a[i]) && !math.IsNaN(b[i]) {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	if !centerToUnit(x) || !centerToUnit(y) {
		return math.NaN()
	}
	return Dot(x, y)
}

// centerToUnit gives x mean 0 and length 1, so that inner products are
// correlations. If x is constant or not finite, it leaves NaN and reports false.
func centerToUnit(x []float64) bool {
	if len(x) == 0 {
		return false
	}
	floats.AddConst(-x[0], x) // makes a constant exactly zero
	floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
	length := Norm(x)
	floats.Scale(1/length, x)
	return length > 0 && !math.IsInf(length, 0)
}
