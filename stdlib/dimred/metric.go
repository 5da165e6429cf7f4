package dimred

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// Metric is a way to measure the distance between two rows.
type Metric int

const (
	// Euclidean is the straight-line distance, and the default.
	Euclidean = Metric(neighbors.Euclidean)
	// Cosine is one minus the cosine of the angle between two rows. A row of
	// zeros is at 0 from other such rows and at 1 from the rest.
	Cosine = Metric(neighbors.Cosine)
	// Manhattan is the sum of absolute differences.
	Manhattan = Metric(neighbors.Manhattan)
	// Precomputed says that the input is a square, symmetric table of distances.
	// Transform then takes each new point's distances to the fitted points.
	Precomputed = Metric(neighbors.Precomputed)
)

// String returns the name of the metric.
func (m Metric) String() string {
	return optionName(m, "Metric", "Euclidean", "Cosine", "Manhattan", "Precomputed")
}

// optionName returns the name of a constant that counts from 0.
func optionName[Option ~int](value Option, kind string, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, int(value))
	}
	return names[value]
}

// read is readInput for rows that m is to measure.
func (m Metric) read(ctx context.Context, X mat.Matrix, minRows int) (input, error) {
	if m < Euclidean || m > Precomputed {
		return input{}, fmt.Errorf("the metric is %v, but must be Euclidean, Cosine, Manhattan or Precomputed", m)
	}
	in, err := readInput(ctx, X, minRows)
	if err != nil || m != Precomputed {
		return in, err
	}
	slack, err := in.checkSymmetric(ctx, "a table of distances")
	if err != nil {
		return input{}, err
	}
	for i := range in.Rows {
		// A distance found as a square root keeps half the digits near zero.
		if v := in.At(i, i); math.Abs(v) > 1000*slack {
			return input{}, fmt.Errorf("row %d, column %d is %v, but a point's distance to itself is 0; turn similarities into distances first", i, i, v)
		}
	}
	return in, in.checkDistances(ctx)
}

// readNew is columns.read for new rows that m is to measure.
func (m Metric) readNew(ctx context.Context, fitted columns, X mat.Matrix) (input, error) {
	in, err := fitted.read(ctx, X)
	if err != nil || m != Precomputed {
		return in, err
	}
	return in, in.checkDistances(ctx)
}

// checkDistances returns an error that names the first negative entry.
func (in input) checkDistances(ctx context.Context) error {
	for i := 0; i < in.Rows && ctx.Err() == nil; i++ {
		for j, v := range in.Row(i) {
			if v < 0 {
				return fmt.Errorf("row %d, column %d is %v, but a distance cannot be negative", i, j, v)
			}
		}
	}
	return ctx.Err()
}
