package dimred

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// errTooRough says that single precision does not suit the data.
var errTooRough = errors.New("single precision is not enough")

// gaussian returns the RBF kernel, less 1, of squared distances in the ruler's units.
func (o KernelPCAOptions) gaussian(ruler *pairwise.Ruler, squares pairwise.Source) pairwise.Source {
	rate := o.Gamma * ruler.Unit * ruler.Unit
	return mapRows(squares, func(row []float64) { pairwise.Decay(row, rate) })
}

// gaussianAxes fits the RBF kernel. With wide rows nearly all the time goes on
// their products, so it tries those in single precision first.
func (o KernelPCAOptions) gaussianAxes(ctx context.Context, in input, k int) (kernelFit, error) {
	ruler, err := rulerBetween(ctx, nil, in.Dense, Euclidean)
	if err != nil {
		return kernelFit{}, err
	}
	if fit, err := o.roughAxes(ctx, in, ruler, k); !errors.Is(err, errTooRough) {
		return fit, err
	}
	return innerProducts{"kernel", 1, o.gaussian(ruler, ruler.Squares)}.axes(ctx, in.Rows, k)
}

// roughAxes finds a few axes from a table in single precision.
// It places some rows by the exact kernel to measure their error.
func (o KernelPCAOptions) roughAxes(ctx context.Context, in input, ruler *pairwise.Ruler, k int) (kernelFit, error) {
	const (
		pilotRows, checkedRows = 192, 48
		spare                  = 2    // values beyond the wanted ones, which show their gaps
		tolerance              = 5e-7 // half of what is promised, as the check is a sample
		farthest               = 8    // γ|x - mean|²; a few rows beyond it would have errors that the check could miss
	)
	n := in.Rows
	if n < 1500 || in.Cols < 500 || k > 10 || !(o.Gamma*ruler.Unit*ruler.Unit*ruler.Reach() <= farthest) ||
		memory.Check(pairwise.SpectrumBytes(n, k+spare)+4*float64(n)*float64(in.Cols), "the kernel") != nil {
		return kernelFit{}, errTooRough
	}
	// A few rows show whether the values are large enough to be worth trying.
	quiet, step := progress.Silent(ctx), n/pilotRows
	pilot, err := innerProducts{"kernel", 1, o.gaussian(ruler, ruler.Thinned(step, step).Squares)}.axes(quiet, n/step, k)
	if err != nil || pilot.values[k-1] <= 0.02*pilot.values[0] || pilot.shares[0] < 3.0/pilotRows {
		return kernelFit{}, cmp.Or(err, errTooRough)
	}

	squares, err := ruler.RoughSquares(ctx)
	if err != nil {
		return kernelFit{}, err
	}
	fit, err := innerProducts{"kernel", 1, o.gaussian(ruler, squares)}.axes(ctx, n, k+spare)
	if err != nil {
		return kernelFit{}, err
	}
	values := fit.values
	fit.values, fit.shares, fit.gains, fit.embedding = values[:k:k], fit.shares[:k:k], fit.gains[:k:k], linalg.Clone(fit.embedding.ColRange(0, k))

	step = (n + checkedRows - 1) / checkedRows
	exact := linalg.New[float64](n, n/step)
	if err := pairwise.Write(quiet, "", exact, false, o.gaussian(ruler, ruler.Thinned(1, step).Squares)); err != nil {
		return kernelFit{}, err
	}
	placed, err := fit.place(quiet, input{Dense: in.RowRange(0, exact.Cols)}, func(tile linalg.Dense, i, j int) {
		linalg.Copy(tile, exact.T().Slice(i, i+tile.Rows, j, j+tile.Cols))
	}, linalg.ToMat(fit.embedding))
	if err != nil {
		return kernelFit{}, err
	}
	for j := range k {
		var sum float64
		for i := range exact.Cols {
			sum += math.Pow(placed.At(i, j)-fit.embedding.At(i*step, j), 2)
		}
		residual := math.Sqrt(sum * float64(step) * values[j])
		if !(residual*sensitivity(values, j, fit.residual, ruler.Distinct()) < tolerance) {
			return kernelFit{}, errTooRough
		}
	}
	return fit, nil
}

// sensitivity is how far a residual of length 1 moves eigenvector j of n distinct rows, given the leading
// values and the norm of the rest. Its part along each other vector is divided by the gap
// to that one's value. Rounding favours no direction, so each part is about 1/√n.
func sensitivity(values []float64, j int, rest float64, n int) float64 {
	const chance = 3 // standard errors, for the few parts that count most
	value, last := values[j], values[len(values)-1]
	near := min(4*(rest/value)*(rest/value), float64(n)) // so many others may exceed half the value
	sum := near / ((value - last) * (value - last))
	for i, other := range values {
		if i != j {
			sum += chance * chance / ((value - other) * (value - other))
		}
	}
	return math.Sqrt(sum/float64(n) + 4/(value*value))
}
