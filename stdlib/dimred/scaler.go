package dimred

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Scaler gives every column mean 0 and standard deviation 1. Fit it on the
// training rows with [Standardize], and apply that same one to all later rows.
type Scaler struct {
	// Scaled holds the rows that it was fitted on, standardised, under the same column names.
	Scaled *labeled.Matrix
	// Mean is each column's mean.
	Mean []float64
	// Scale is each column's standard deviation, with the number of rows as the
	// divisor, as in scikit-learn's StandardScaler. It is 1 for a constant column.
	Scale []float64

	columns columns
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
	s := &Scaler{Mean: summary.Mean, columns: in.columns()}
	if s.Scale, err = standardScales(summary, in.columns()); err != nil {
		return nil, err
	}
	if s.Scaled, err = in.rescale(ctx, s.Mean, reciprocals(s.Scale)); err != nil {
		return nil, err
	}
	return s, nil
}

// Transform standardises new rows by the fitted means and scales.
func (s *Scaler) Transform(X mat.Matrix) (*labeled.Matrix, error) {
	return s.TransformContext(context.Background(), X)
}

// TransformContext is [Scaler.Transform] under a context.
func (s *Scaler) TransformContext(ctx context.Context, X mat.Matrix) (_ *labeled.Matrix, err error) {
	defer named("Scaler.Transform", &err)
	in, err := s.read(ctx, X)
	if err != nil {
		return nil, err
	}
	return in.rescale(ctx, s.Mean, reciprocals(s.Scale))
}

// ScalerTransformer is a [Scaler] as a [Transformer], for a list of steps that
// treats them alike. [Load] returns a pointer to one for a saved scaler.
type ScalerTransformer struct{ *Scaler }

// Transform is [Scaler.Transform]. The plain matrix still carries the names.
func (t ScalerTransformer) Transform(X mat.Matrix) (*mat.Dense, error) {
	return t.TransformContext(context.Background(), X)
}

// TransformContext is [ScalerTransformer.Transform] under a context.
func (t ScalerTransformer) TransformContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error) {
	scaled, err := t.Scaler.TransformContext(ctx, X)
	if err != nil {
		return nil, err
	}
	return labeled.Attach(scaled.Dense, scaled.RowNames(), scaled.ColumnNames()), nil
}

// InverseTransform returns standardised rows to their first units.
func (s *Scaler) InverseTransform(Z mat.Matrix) (*labeled.Matrix, error) {
	return s.InverseTransformContext(context.Background(), Z)
}

// InverseTransformContext is [Scaler.InverseTransform] under a context.
func (s *Scaler) InverseTransformContext(ctx context.Context, Z mat.Matrix) (_ *labeled.Matrix, err error) {
	defer named("Scaler.InverseTransform", &err)
	in, err := s.read(ctx, Z)
	if err != nil {
		return nil, err
	}
	shift := make([]float64, in.Cols)
	for j, mean := range s.Mean {
		shift[j] = -mean / s.Scale[j]
	}
	return in.rescale(ctx, shift, s.Scale)
}

// read checks new rows, and gives their columns the fitted names.
func (s *Scaler) read(ctx context.Context, X mat.Matrix) (input, error) {
	in, err := orDefault(s).columns.readShape(ctx, X)
	switch {
	case err != nil:
		return in, err
	case len(s.Mean) != in.Cols || len(s.Scale) != in.Cols:
		return in, intake.ErrChanged
	case s.columns.names != nil:
		in.names = s.columns.names
	}
	return in, nil
}

// rescale returns (in - shift)·scale under the same names.
func (in input) rescale(ctx context.Context, shift, scale []float64) (*labeled.Matrix, error) {
	out := linalg.New[float64](in.Rows, in.Cols)
	err := parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
		linalg.Copy(out.RowRange(lo, hi), in.RowRange(lo, hi).Standardized(shift, scale))
	})
	if err != nil {
		return nil, err
	}
	if err := in.checkResult(ctx, out); err != nil {
		return nil, err
	}
	return labeled.Wrap(linalg.ToMat(out), in.rowNames, in.names), nil
}

// Tables describes the scaler for display.
func (s *Scaler) Tables() []labeled.Table {
	return []labeled.Table{labeled.Columns(locale.Text("Scaler"), s.columns.labels(),
		labeled.Column{Name: locale.Text("mean"), Values: s.Mean}, labeled.Column{Name: locale.Text("scale"), Values: s.Scale})}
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
