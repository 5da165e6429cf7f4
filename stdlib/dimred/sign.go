package dimred

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// fixSigns applies the package's sign rule to each column of axes, and flips
// the same columns of the followers.
func fixSigns(axes linalg.Dense, followers ...linalg.Dense) {
	signs := columnSigns(axes)
	scaleColumns(axes, signs)
	for _, m := range followers {
		scaleColumns(m, signs)
	}
}

// columnSigns returns for each column the factor, 1 or -1, that makes its entry
// of greatest magnitude positive. Entries that differ only by rounding count as
// tied, and the first of them decides: otherwise the order of the rows would
// choose the sign of an axis such as (1, -1).
func columnSigns(axes linalg.Dense) []float64 {
	const tie = 1 - 1e-7
	greatest := make([]float64, axes.Cols)
	for i := range axes.Rows {
		for j, v := range axes.Row(i) {
			greatest[j] = max(greatest[j], math.Abs(v))
		}
	}
	signs := make([]float64, axes.Cols)
	for i := range axes.Rows {
		for j, v := range axes.Row(i) {
			if signs[j] == 0 && math.Abs(v) >= tie*greatest[j] {
				signs[j] = math.Copysign(1, v)
			}
		}
	}
	return signs
}

// scaleColumns multiplies each column of m by its factor.
func scaleColumns(m linalg.Dense, factors []float64) {
	_ = parallel.For(context.Background(), m.Rows, parallel.Grain(m.Cols), func(lo, hi int) { // only cancelling can fail
		rows := m.RowRange(lo, hi)
		linalg.Copy(rows, rows.Standardized(nil, factors))
	})
}
