package pairwise

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// RoughDistances is Distances between a ruler's own points, to about six digits:
// enough for sums of many. With many columns it takes half the time, in float32.
func (r *Ruler) RoughDistances(ctx context.Context) (Source, error) {
	if r.to.centered.Cols < manyColumns {
		return r.Distances, nil
	}
	squares, err := r.RoughSquares(ctx)
	return func(tile linalg.Dense, i, j int) {
		squares(tile, i, j)
		r.fromSquaredGaps(tile)
	}, err
}

const manyColumns = 128

// RoughSquares is the like of the squared gaps, for the Euclidean or cosine metric.
func (r *Ruler) RoughSquares(ctx context.Context) (Source, error) {
	points := r.to.centered
	// Cosine's unit vectors are not yet around the origin, where fewest digits are lost.
	mean, ones := make([]float64, points.Cols), slices.Repeat([]float64{1}, points.Cols)
	for i := 0; i < points.Rows && r.metric == neighbors.Cosine; i++ {
		linalg.Axpy(1/float64(points.Rows), points.Row(i), mean)
	}
	narrow, norms := linalg.New[float32](points.Rows, points.Cols), make([]float64, points.Rows)
	err := parallel.For(ctx, points.Rows, parallel.Grain(points.Cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			simd.Narrow(narrow.Row(i), points.Row(i), mean, ones, points.Stride)
			norms[i] = math.Pow(neighbors.Euclidean.Distance(points.Row(i), mean), 2)
		}
	})
	spare := sync.Pool{New: func() any { return new([]float32) }}
	return func(tile linalg.Dense, i, j int) {
		space := spare.Get().(*[]float32)
		defer spare.Put(space)
		*space = slices.Grow(*space, tile.Rows*tile.Cols)
		products := linalg.Wrap(tile.Rows, tile.Cols, *space)
		crossProducts(products, narrow.RowRange(i, i+tile.Rows), narrow.RowRange(j, j+tile.Cols), i == j)
		if !r.fromRoughProducts(tile, products, norms, i, j) {
			r.squaredGaps(tile, i, j)
		}
	}, err
}

// fromRoughProducts measures again the pairs that float32 cannot tell apart well,
// and gives up if they are many.
func (r *Ruler) fromRoughProducts(tile linalg.Dense, products linalg.Matrix[float32], norms []float64, i, j int) bool {
	const closeShare, faint = 1. / 32, 1e-25
	allowed := tile.Rows * tile.Cols / 16
	for a := range tile.Rows {
		row := tile.Row(a)
		for b, product := range products.Row(a) {
			both := norms[i+a] + norms[j+b]
			square := both + float64(product)
			if !(square > closeShare*both+faint) {
				if allowed--; allowed < 0 {
					return false
				}
				distance := neighbors.Euclidean.Distance(r.to.Row(i+a), r.to.Row(j+b)) / r.Unit
				square = distance * distance
			}
			row[b] = square
		}
	}
	return true
}
