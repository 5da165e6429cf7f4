package dimred

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

var errCollapsed = errors.New("the rotation makes some factors the same; use fewer factors, or Varimax")

// promax sharpens a varimax rotation: it regresses the loadings' signed fourth
// powers on the loadings, and rescales the factors to variance 1.
func promax(loadings, varimax linalg.Dense) (factorTurn, error) {
	var rotated, target, fit, pattern, inverse mat.Dense
	rotated.Mul(linalg.ToMat(loadings), linalg.ToMat(varimax))
	target.Apply(func(_, _ int, v float64) float64 { return math.Copysign(v*v*v*v, v) }, &rotated)
	if fit.Solve(&rotated, &target) != nil {
		return factorTurn{}, errCollapsed
	}
	pattern.Mul(linalg.ToMat(varimax), &fit)
	if inverse.Inverse(&pattern) != nil {
		return factorTurn{}, errCollapsed
	}
	lengths := make([]float64, loadings.Cols)
	for j := range lengths {
		lengths[j] = linalg.Norm(inverse.RawRowView(j))
	}
	t := factorTurn{pattern: linalg.FromMat(&pattern), structure: linalg.Clone(linalg.FromMat(&inverse).T())}
	scaleColumns(t.pattern, lengths)
	scaleColumns(t.structure, reciprocals(lengths))
	return t, nil
}

// oblimin minimises the quartimin criterion, which has local minima. It starts
// both where GPArotation does and from varimax, and keeps the lower.
func oblimin(ctx context.Context, loadings, varimax linalg.Dense) (factorTurn, error) {
	first, err := descendQuartimin(ctx, loadings, identity(loadings.Cols))
	if err != nil {
		return factorTurn{}, err
	}
	second, err := descendQuartimin(ctx, loadings, varimax)
	if err != nil || second.criterion < first.criterion*(1-1e-9) {
		return second.factorTurn, err
	}
	return first.factorTurn, nil
}

// A quartiminPoint is an oblique rotation, whose structure has columns of length 1.
type quartiminPoint struct {
	factorTurn
	// criterion is a quarter of the sum, over the variables, of the products of
	// their squared loadings on any two different factors.
	criterion float64
	gradient  linalg.Dense // with respect to the structure, among matrices with such columns
}

// descendQuartimin is Jennrich's gradient projection (2002), with Barzilai and
// Borwein's length of step.
func descendQuartimin(ctx context.Context, loadings, start linalg.Dense) (quartiminPoint, error) {
	const mostSteps, mostHalvings = 20000, 50
	at := newQuartiminPoint(loadings, linalg.Clone(start))
	size := math.Pow(linalg.Norm(loadings.Data), 4) / float64(loadings.Rows)
	slope, step := linalg.Norm(at.gradient.Data), 1/size
	for i := 0; i < mostSteps && slope > 1e-11*size; i++ {
		if err := ctx.Err(); err != nil {
			return at, err
		}
		next := at
		for range mostHalvings {
			structure := linalg.Clone(at.structure)
			floats.AddScaled(structure.Data, -step, at.gradient.Data)
			// Near the minimum the criterion falls by less than its own rounding.
			if trial := newQuartiminPoint(loadings, structure); trial.criterion <= at.criterion-1e-4*step*slope*slope+1e-14*size {
				next = trial
				break
			}
			step /= 2
		}
		moved := floats.SubTo(make([]float64, len(at.structure.Data)), next.structure.Data, at.structure.Data)
		if linalg.Norm(moved) == 0 {
			break
		}
		if curvature := linalg.Dot(moved, next.gradient.Data) - linalg.Dot(moved, at.gradient.Data); curvature > 0 {
			step = linalg.Dot(moved, moved) / curvature
		} else {
			step *= 2
		}
		at, slope = next, linalg.Norm(next.gradient.Data)
	}
	at.converged = slope <= 1e-6*size
	return at, nil
}

// newQuartiminPoint scales the columns of structure to length 1. If they are
// dependent, the criterion is infinite.
func newQuartiminPoint(loadings, structure linalg.Dense) quartiminPoint {
	k := loadings.Cols
	lengths := columnDots(structure, structure)
	for j, square := range lengths {
		lengths[j] = math.Sqrt(square)
	}
	scaleColumns(structure, reciprocals(lengths))
	var inverse mat.Dense
	if inverse.Inverse(linalg.ToMat(structure)) != nil {
		return quartiminPoint{criterion: math.Inf(1)}
	}
	at := quartiminPoint{factorTurn: factorTurn{pattern: linalg.Clone(linalg.FromMat(&inverse).T()), structure: structure}}
	rotated := multiply(loadings, at.pattern)
	slopes := linalg.New[float64](rotated.Rows, k)
	for i := range rotated.Rows {
		row := rotated.Row(i)
		all := linalg.Dot(row, row)
		for j, v := range row {
			slopes.Set(i, j, v*(all-v*v))
			at.criterion += v * v * (all - v*v) / 4
		}
	}
	at.gradient = multiply(at.pattern, multiply(linalg.Clone(slopes.T()), rotated))
	along := columnDots(structure, at.gradient)
	for i := range k {
		for j, v := range structure.Row(i) {
			at.gradient.Set(i, j, v*along[j]-at.gradient.At(i, j))
		}
	}
	return at
}

func multiply(a, b linalg.Dense) linalg.Dense {
	product := linalg.New[float64](a.Rows, b.Cols)
	linalg.GemmSerial(1, a, b, 0, product)
	return product
}

// columnDots returns the inner product of each column of a with that of b.
func columnDots(a, b linalg.Dense) []float64 {
	dots := make([]float64, a.Cols)
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			dots[j] += v * b.At(i, j)
		}
	}
	return dots
}
