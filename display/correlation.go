package display

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Correlation draws a heat map of the correlations between the columns of X. A
// matrix that already holds correlations is drawn as it is. Constant columns,
// which have none, are grey.
func Correlation(X mat.Matrix) *Figure { return CorrelationContext(context.Background(), X) }

// CorrelationContext is [Correlation], given up if the context is cancelled.
func CorrelationContext(ctx context.Context, X mat.Matrix) *Figure {
	return newFigure("Correlation", func(f *Figure) error {
		if _, _, err := dims(X); err != nil {
			return err
		}
		R := X
		if !isPairTable(X, 1) {
			var err error
			if R, err = correlations(ctx, X); err != nil {
				return err
			}
		}
		if err := f.heatmap(R, labeled.ColumnNames(X), labeled.ColumnNames(X)); err != nil {
			return err
		}
		*f.chart.Legend.Scale = chart.Scale{Range: chart.Range{Min: -1, Max: 1}, Ramp: chart.Diverging}
		return nil
	})
}

// isPairTable reports whether m is symmetric with the given value all along its
// diagonal, as tables of correlations and of distances are.
func isPairTable(m mat.Matrix, diagonal float64) bool {
	const tolerance = 1e-6
	rows, cols := m.Dims()
	if rows != cols {
		return false
	}
	for i := range rows {
		if math.Abs(m.At(i, i)-diagonal) > tolerance {
			return false
		}
		for j := range i {
			if a, b := m.At(i, j), m.At(j, i); math.Abs(a-b) > tolerance*max(1, math.Abs(a)) {
				return false
			}
		}
	}
	return true
}

// correlations are NaN for a constant column.
func correlations(ctx context.Context, X mat.Matrix) (mat.Matrix, error) {
	rows, cols := X.Dims()
	if err := memory.Check(8*float64(cols)*float64(2*rows+cols), "the correlations of "+count(cols, "column")); err != nil {
		return nil, err
	}
	columns := make([][]float64, cols)
	for j := range columns {
		columns[j] = make([]float64, rows)
	}
	for i := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range cols {
			value := X.At(i, j)
			if !chart.Finite(value) {
				return nil, fmt.Errorf("row %d, column %s is %g: drop or fill the missing values first", i, namesOrNumbers(labeled.ColumnNames(X), cols)[j], value)
			}
			columns[j][i] = value
		}
	}
	R, err := linalg.Correlate(ctx, columns)
	return linalg.ToMat(R), err
}
