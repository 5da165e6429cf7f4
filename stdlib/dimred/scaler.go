package dimred

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/view"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

// Scaler gives every column mean 0 and standard deviation 1. Fit it on the
// training rows with [Standardize], and apply that same one to all later rows.
type Scaler struct {
	// Scaled holds the rows that it was fitted on, standardised, under the same column names.
	Scaled *datasets.Matrix
	// Mean is each column's mean.
	Mean []float64
	// Scale is each column's standard deviation, with the number of rows as the
	// divisor, as in scikit-learn's StandardScaler. It is 1 for a constant column.
	Scale []float64

	fitted linearMap // without axes
}

// Standardize fits a [Scaler] to the columns of X.
func Standardize(X mat.Matrix) (*Scaler, error) { return StandardizeContext(context.Background(), X) }

// StandardizeContext is [Standardize] under a context.
func StandardizeContext(ctx context.Context, X mat.Matrix) (_ *Scaler, err error) {
	defer named("Standardize", &err)
	in, err := readShape(ctx, X, 1)
	if err != nil {
		return nil, err
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return nil, err
	}
	s := &Scaler{Mean: summary.Mean}
	if s.Scale, err = standardScales(summary, in.columns()); err != nil {
		return nil, err
	}
	s.fitted = linearMap{columns: in.columns(), shift: slices.Clone(s.Mean), scale: reciprocals(s.Scale)}
	if s.Scaled, err = s.rescale(ctx, in, s.fitted.shift, s.fitted.scale); err != nil {
		return nil, err
	}
	return s, nil
}

// Transform standardises new rows by the fitted means and scales.
func (s *Scaler) Transform(X mat.Matrix) (*datasets.Matrix, error) {
	return s.TransformContext(context.Background(), X)
}

// TransformContext is [Scaler.Transform] under a context.
func (s *Scaler) TransformContext(ctx context.Context, X mat.Matrix) (_ *datasets.Matrix, err error) {
	defer named("Scaler.Transform", &err)
	fitted := orDefault(s).fitted
	in, err := fitted.columns.readShape(ctx, X)
	if err != nil {
		return nil, err
	}
	return s.rescale(ctx, in, fitted.shift, fitted.scale)
}

// InverseTransform returns standardised rows to their first units.
func (s *Scaler) InverseTransform(Z mat.Matrix) (*datasets.Matrix, error) {
	return s.InverseTransformContext(context.Background(), Z)
}

// InverseTransformContext is [Scaler.InverseTransform] under a context.
func (s *Scaler) InverseTransformContext(ctx context.Context, Z mat.Matrix) (_ *datasets.Matrix, err error) {
	defer named("Scaler.InverseTransform", &err)
	fitted := orDefault(s).fitted
	in, err := fitted.columns.readShape(ctx, Z)
	if err != nil {
		return nil, err
	}
	shift := make([]float64, in.Cols)
	for j, mean := range fitted.shift {
		shift[j] = -mean * fitted.scale[j]
	}
	return s.rescale(ctx, in, shift, reciprocals(fitted.scale))
}

// rescale returns (in - shift)·scale under the fitted names.
func (s *Scaler) rescale(ctx context.Context, in input, shift, scale []float64) (*datasets.Matrix, error) {
	out := linalg.New[float64](in.Rows, in.Cols)
	err := parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
		linalg.Copy(out.RowRange(lo, hi), in.RowRange(lo, hi).Standardized(shift, scale))
	})
	if err := cmp.Or(err, in.checkResult(ctx, out)); err != nil {
		return nil, err
	}
	return s.fitted.columns.attach(out), nil
}

// Tables describes the scaler for display.
func (s *Scaler) Tables() []view.Table {
	return []view.Table{view.Columns("Scaler", s.fitted.columns.labels(),
		view.Column{Name: "mean", Values: s.Mean}, view.Column{Name: "scale", Values: s.Scale})}
}

// attach gives the columns' names, if they have any, to a matrix with as many columns.
func (c columns) attach(m linalg.Dense) *datasets.Matrix {
	result := &datasets.Matrix{Dense: linalg.ToMat(m)}
	_ = result.SetColumnNames(c.names...) // fails only if there are none
	return result
}

// standardScales returns what to divide each column by: its deviation, or 1 if
// it does not vary.
func standardScales(summary linalg.Summary, c columns) ([]float64, error) {
	scales := withoutRounding(summary.Deviation, summary.Mean)
	for j, deviation := range scales {
		scales[j] = cmp.Or(deviation, 1)
		if math.IsInf(1/scales[j], 0) {
			return nil, fmt.Errorf("in %s, %w", c.describe(j), errTooSmall)
		}
	}
	return scales, nil
}

// withoutRounding returns the deviations, with 0 for each column that varies
// only in its last few digits: scaling it up would pass rounding errors off as
// data. If all columns are like that, the data merely lies far from the origin.
func withoutRounding(deviations, means []float64) []float64 {
	const lastBits, lastDigits = 0x1p-51, 5e-13
	var liveliest float64
	for j, deviation := range deviations {
		if deviation > 0 {
			liveliest = max(liveliest, deviation/math.Abs(means[j]))
		}
	}
	limit := max(lastBits, min(lastDigits, liveliest/1e5))
	cleaned := slices.Clone(deviations)
	for j, deviation := range deviations {
		if deviation <= limit*math.Abs(means[j]) {
			cleaned[j] = 0
		}
	}
	return cleaned
}
