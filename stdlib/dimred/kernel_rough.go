package dimred

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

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

// roughAxes finds a few axes that stand well apart from a table in single
// precision. It places some rows by the exact kernel to measure their error.
func (o KernelPCAOptions) roughAxes(ctx context.Context, in input, ruler *pairwise.Ruler, k int) (kernelFit, error) {
	const (
		pilotRows, checkedRows = 192, 48
		tolerance              = 5e-7 // half of what is promised, as the check is a sample
		farthest               = 8    // γ|x - mean|²; a few rows beyond it would have errors that the check could miss
	)
	n := in.Rows
	if n < 1500 || in.Cols < 500 || k > 5 || !(o.Gamma*ruler.Unit*ruler.Unit*ruler.Reach() <= farthest) ||
		memory.Check(pairwise.SpectrumBytes(n, k+1)+4*float64(n)*float64(in.Cols), "the kernel") != nil {
		return kernelFit{}, errTooRough
	}
	// A few rows show whether the values are far enough apart to be worth trying.
	quiet, step := progress.Silent(ctx), n/pilotRows
	pilot, err := innerProducts{"kernel", 1, o.gaussian(ruler, ruler.Thinned(step, step).Squares)}.axes(quiet, n/step, k+1)
	if err != nil {
		return kernelFit{}, err
	}
	for j, value := range pilot.values[:k] {
		if value-pilot.values[j+1] <= max(0.2*value, 0.02*pilot.values[0]) {
			return kernelFit{}, errTooRough
		}
	}

	squares := mapRows(ruler.RoughDistances(), func(row []float64) { floats.Mul(row, row) })
	fit, err := innerProducts{"kernel", 1, o.gaussian(ruler, squares)}.axes(ctx, n, k+1)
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
	above := math.Inf(1)
	for j := range k {
		var sum float64
		for i := range exact.Cols {
			sum += math.Pow(placed.At(i, j)-fit.embedding.At(i*step, j), 2)
		}
		// An eigenvector's error is at most its residual over the gap to the nearest other value.
		residual, below := math.Sqrt(sum*float64(step)*values[j]), values[j]-values[j+1]
		if !(residual < tolerance*min(above, below)) {
			return kernelFit{}, errTooRough
		}
		above = below
	}
	return fit, nil
}
