package display

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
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
		if err := f.heatmap(R, columnNames(X), columnNames(X)); err != nil {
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
	if err := memory.Check(8*float64(cols)*float64(rows+cols), "the correlations of "+count(cols, "column")); err != nil {
		return nil, err
	}
	columns := linalg.New[float64](cols, rows)
	for i := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range cols {
			value := X.At(i, j)
			if !chart.Finite(value) {
				return nil, fmt.Errorf("row %d, column %s is %g: drop or fill the missing values first", i, namesOrNumbers(columnNames(X), cols)[j], value)
			}
			columns.Set(j, i, value)
		}
	}
	err := parallel.For(ctx, cols, parallel.Grain(rows), func(lo, hi int) {
		for j := lo; j < hi; j++ {
			linalg.CenterToUnit(columns.Row(j))
		}
	})
	if err != nil {
		return nil, err
	}
	R := linalg.New[float64](cols, cols)
	if err := linalg.Syrk(ctx, 1, columns, 0, R); err != nil {
		return nil, err
	}
	R.Mirror()
	return linalg.ToMat(R), nil
}
