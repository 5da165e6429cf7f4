package dimred

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/cholesky"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// localWeights returns for each of the rows the weights, which sum to 1, that
// best rebuild it from its listed neighbours among fitted.
func localWeights(ctx context.Context, rows, fitted linalg.Dense, lists *neighbors.Lists, regularization float64) (linalg.Dense, error) {
	count := lists.Start[1]
	weights := linalg.New[float64](rows.Rows, count)
	singular := make([]bool, rows.Rows)
	scratch := make([]struct{ gaps, gram linalg.Dense }, parallel.Workers())
	err := parallel.ForWorker(ctx, rows.Rows, parallel.Grain(count*count*(rows.Cols+count)/16), func(worker, lo, hi int) {
		s := &scratch[worker]
		if s.gaps.Data == nil {
			s.gaps, s.gram = linalg.New[float64](count, rows.Cols), linalg.New[float64](count, count)
		}
		for i := lo; i < hi; i++ {
			index, distance := lists.Row(i)
			for e, j := range index {
				floats.SubTo(s.gaps.Row(e), fitted.Row(int(j)), rows.Row(i))
			}
			if farthest := distance[count-1]; farthest > 1e100 || farthest < 1e-100 {
				floats.Scale(linalg.UnitScale(farthest), s.gaps.Data) // the weights stay the same
			}
			linalg.SyrkSerial(1, s.gaps, 0, s.gram)
			singular[i] = solveWeights(ctx, weights.Row(i), s.gram, regularization) != nil
		}
		if worker == 0 {
			_ = progress.Report(ctx, "weights", hi, rows.Rows)
		}
	})
	if i := slices.Index(singular, true); err == nil && i >= 0 {
		err = fmt.Errorf("the weights of row %d cannot be found with a Regularization of %v; try a value nearer the default, 0.001", i, regularization)
	}
	return weights, err
}

// solveWeights solves gram·w = 1, overwriting gram, and scales w to sum to 1.
func solveWeights(ctx context.Context, w []float64, gram linalg.Dense, regularization float64) error {
	var trace float64
	for e := range w {
		w[e] = 1
		trace += gram.At(e, e)
	}
	if trace > 0 {
		floats.Scale(1/trace, gram.Data)
	}
	for e := range w {
		gram.Row(e)[e] += regularization
	}
	if err := cholesky.SolveDense(ctx, gram, w); err != nil {
		return err
	}
	sum := floats.Sum(w)
	if !(sum > 0 && sum < 1e300) {
		return cholesky.ErrNotPositive
	}
	floats.Scale(1/sum, w)
	return nil
}
