package cluster

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// unitScale returns the power of two that brings the distances between rows near
// 1, so that their squares and sums neither overflow nor vanish.
func unitScale(ctx context.Context, x linalg.Dense, metric Metric) (float64, error) {
	if metric == Cosine {
		return 1, nil
	}
	summary, err := linalg.Describe(ctx, x)
	if err != nil {
		return 0, err
	}
	return linalg.UnitScale(slices.Max(summary.Deviation)), nil
}

// gather copies the listed rows.
func gather(x linalg.Dense, rows []int) linalg.Dense {
	picked := linalg.New[float64](len(rows), x.Cols)
	for at, i := range rows {
		copy(picked.Row(at), x.Row(i))
	}
	return picked
}
