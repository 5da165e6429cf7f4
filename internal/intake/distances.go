package intake

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// ReadMeasured is Read and CheckFinite for rows that metric is to measure. With
// Precomputed, X must be a table of distances; what rounding left on its
// diagonal or below zero is removed.
func ReadMeasured(ctx context.Context, X mat.Matrix, metric neighbors.Metric, minRows int) (m linalg.Dense, names []string, err error) {
	if err := metric.Check(); err != nil {
		return m, nil, err
	}
	if m, names, err = Read(ctx, X, minRows); err != nil {
		return m, nil, err
	}
	if err := CheckFinite(ctx, m, names); err != nil || metric != neighbors.Precomputed {
		return m, names, err
	}
	slack, err := CheckSymmetric(ctx, m, "a table of distances")
	if err != nil {
		return m, nil, err
	}
	for i := range m.Rows {
		// A distance found as a square root keeps half the digits near zero.
		if v := m.At(i, i); math.Abs(v) > slack/math.Sqrt(rounding) {
			return m, nil, fmt.Errorf("row %d, column %d is %v, but a point's distance to itself is 0; turn similarities into distances first", i, i, v)
		}
	}
	m, err = cleanDistances(ctx, m, true)
	return m, names, err
}

// NewDistances checks finite distances from new points to fitted ones, and
// returns them without what rounding left below zero.
func NewDistances(ctx context.Context, m linalg.Dense) (linalg.Dense, error) {
	return cleanDistances(ctx, m, false)
}

// cleanDistances changes a copy, and makes one only if it must.
func cleanDistances(ctx context.Context, m linalg.Dense, zeroDiagonal bool) (linalg.Dense, error) {
	clean, copied := m, false
	for i := 0; i < m.Rows && ctx.Err() == nil; i++ {
		largest := floats.Max(m.Row(i))
		for j, v := range m.Row(i) {
			diagonal := zeroDiagonal && i == j
			if v == 0 || v > 0 && !diagonal {
				continue
			}
			if !diagonal && v < -rounding*largest {
				return m, fmt.Errorf("row %d, column %d is %v, but a distance cannot be negative", i, j, v)
			}
			if !copied {
				if err := checkCopyFits(m.Rows, m.Cols); err != nil {
					return m, err
				}
				clean, copied = linalg.Clone(m), true
			}
			clean.Set(i, j, 0)
		}
	}
	return clean, ctx.Err()
}
