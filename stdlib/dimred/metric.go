package dimred

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Metric is a way to measure the distance between two rows.
type Metric = neighbors.Metric

const (
	// Euclidean is the straight-line distance, and the default.
	Euclidean = neighbors.Euclidean
	// Cosine is one minus the cosine of the angle between two rows. A row of
	// zeros is at 0 from other such rows and at 1 from the rest.
	Cosine = neighbors.Cosine
	// Manhattan is the sum of absolute differences.
	Manhattan = neighbors.Manhattan
	// Precomputed says that the input is a square, symmetric table of distances.
	// Transform then takes each new point's distances to the fitted points.
	Precomputed = neighbors.Precomputed
)

// optionName returns the name of a constant that counts from 0.
func optionName[Option ~int](value Option, kind string, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, int(value))
	}
	return names[value]
}

// readMeasured is readInput for rows that the metric is to measure.
func readMeasured(ctx context.Context, X mat.Matrix, metric Metric, minRows int) (input, error) {
	m, names, err := intake.ReadMeasured(ctx, X, metric, minRows)
	in := input{Dense: m, names: names, rowNames: labeled.RowNames(X)}
	if metric == Precomputed && in.rowNames == nil {
		in.rowNames = names // the columns of a table of distances are its points
	}
	return in, err
}

// readSearchable is readMeasured for a method that needs only the rows'
// neighbours, and so keeps a sparse matrix sparse.
func readSearchable(ctx context.Context, X mat.Matrix, metric Metric, minRows int) (input, error) {
	if !intake.IsSparse(X) || metric == Precomputed || metric.Check() != nil {
		return readMeasured(ctx, X, metric, minRows)
	}
	in, err := readSamples(ctx, X, minRows)
	if err != nil {
		return in, err
	}
	return in, in.checkFinite(ctx)
}

// oneMetric returns an optional last argument.
func oneMetric(metric []Metric) (Metric, error) {
	if len(metric) > 1 {
		return 0, fmt.Errorf("%d metrics are given; give one, or none for Euclidean", len(metric))
	}
	return cmp.Or(metric...), nil
}

// readMeasured is columns.read for new rows that the metric is to measure.
func (c columns) readMeasured(ctx context.Context, X mat.Matrix, metric Metric) (input, error) {
	in, err := c.read(ctx, X)
	if err == nil && metric == Precomputed {
		in.Dense, err = intake.NewDistances(ctx, in.Dense)
	}
	return in, err
}

// readSearchable is readMeasured that keeps a sparse matrix sparse.
func (c columns) readSearchable(ctx context.Context, X mat.Matrix, metric Metric) (input, error) {
	if metric == Precomputed {
		return c.readMeasured(ctx, X, metric)
	}
	in, err := c.readSamples(ctx, X)
	if err != nil {
		return in, err
	}
	return in, in.checkFinite(ctx)
}

// checkSymmetric returns an error unless in, which the message calls what, is
// square and symmetric. It also returns the gap that it put down to rounding.
func (in input) checkSymmetric(ctx context.Context, what string) (slack float64, err error) {
	return intake.CheckSymmetric(ctx, in.Dense, what)
}
