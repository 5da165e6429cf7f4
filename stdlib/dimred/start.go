package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// readStart checks the positions from which a user asks a layout to start.
func readStart(ctx context.Context, start mat.Matrix, random bool, rows, k int) (linalg.Dense, error) {
	const farthest = 1e4 // beyond this, single precision cannot resolve a step
	if random {
		return linalg.Dense{}, errors.New("both Start and RandomStart are set; choose one")
	}
	in, err := readInput(ctx, start, 1)
	if err != nil {
		return linalg.Dense{}, fmt.Errorf("in Start, %w", err)
	}
	if in.Rows != rows || in.Cols != k {
		return linalg.Dense{}, fmt.Errorf("the Start matrix is %d×%d, but must be %d×%d like the embedding", in.Rows, in.Cols, rows, k)
	}
	y := linalg.Clone(in.Dense)
	if reach := floats.Norm(y.Data, math.Inf(1)); reach > farthest {
		return linalg.Dense{}, fmt.Errorf("the Start matrix reaches %g, but must stay within ±%g; scale it down", reach, farthest)
	}
	if mat.Equal(linalg.ToMat(y.RowRange(1, rows)), linalg.ToMat(y.RowRange(0, rows-1))) {
		return linalg.Dense{}, errors.New("all rows of Start are equal, so no force could part them; spread them out, or set RandomStart")
	}
	return y, nil
}

// roughPCA returns k principal components of the rows, in an arbitrary unit and
// with the axes taken from a sample, as a start for a layout. Components that the
// data lacks are zero. A table of distances is treated as data too: near points
// have like rows.
func roughPCA(ctx context.Context, in input, k int, metric Metric) (linalg.Dense, error) {
	if in.sparse != nil {
		return sparsePCA(ctx, in.sparse, k, metric)
	}
	// prepared writes row i less the first row, after scaling both for Cosine.
	origin := make([]float64, in.Cols)
	prepared := func(dst []float64, i int) []float64 {
		copy(dst, in.Row(i))
		if metric == Cosine {
			floats.Scale(1/max(linalg.Norm(dst), 1e-300), dst)
		}
		linalg.Axpy(-1, origin, dst)
		return dst
	}
	copy(origin, prepared(make([]float64, in.Cols), 0))

	const elements, leastRows = 1 << 19, 256
	sample := linalg.New[float64](min(in.Rows, max(leastRows, elements/in.Cols)), in.Cols)
	for at := range sample.Rows {
		prepared(sample.Row(at), at*in.Rows/sample.Rows)
	}
	scores := linalg.New[float64](in.Rows, k)
	reach := floats.Norm(sample.Data, math.Inf(1))
	if reach < 1e-300 || reach > math.MaxFloat64 {
		return scores, nil
	}
	floats.Scale(1/reach, sample.Data)
	pca, err := PCAContext(ctx, linalg.ToMat(sample), min(k, sample.Rows, sample.Cols), nil)
	if err != nil {
		return scores, err
	}
	axes := linalg.Clone(linalg.FromMat(pca.Components).T())
	return scores, parallel.For(ctx, in.Rows, parallel.Grain(k*in.Cols), func(lo, hi int) {
		row := make([]float64, in.Cols)
		for i := lo; i < hi; i++ {
			prepared(row, i)
			for c := range axes.Rows {
				scores.Set(i, c, linalg.Dot(row, axes.Row(c))/reach)
			}
		}
	})
}

// sparsePCA is roughPCA for sparse rows, which cost little enough to take them all.
func sparsePCA(ctx context.Context, rows *linalg.Sparse, k int, metric Metric) (linalg.Dense, error) {
	in := input{Dense: rows.Samples().Dense, sparse: rows.Clone()}
	floats.Scale(linalg.UnitScale(floats.Norm(rows.Value, math.Inf(1))), in.sparse.Value)
	for i := 0; i < in.Rows && metric == Cosine; i++ {
		_, value := in.sparse.Row(i)
		pairwise.Normalize(value, value)
	}
	scores := linalg.New[float64](in.Rows, k)
	summary, err := in.summarize(ctx)
	if err != nil || floats.Max(summary.Deviation) == 0 {
		return scores, err
	}
	s, err := in.decompose(ctx, summary.Mean, nil, floats.Max(summary.Deviation), linalg.Rank{Count: min(k, in.Rows, in.Cols)})
	if err == nil {
		linalg.Copy(scores.ColRange(0, s.Scores.Cols), s.Scores)
	}
	return scores, err
}
