package pairwise

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// RoughDistances is Distances between a ruler's own points, to about six digits:
// enough for sums of many. With many columns it takes half the time, in float32.
func (r *Ruler) RoughDistances() Source {
	const manyColumns = 128
	points := r.to.centered // empty for a metric that needs no products
	if points.Cols < manyColumns {
		return r.Distances
	}
	// Cosine's unit vectors are not yet around the origin, where fewest digits are lost.
	mean, shifted := make([]float64, points.Cols), make([]float64, points.Cols)
	for i := range points.Rows {
		linalg.Axpy(1/float64(points.Rows), points.Row(i), mean)
	}
	narrow, norms := linalg.New[float32](points.Rows, points.Cols), make([]float64, points.Rows)
	for i := range points.Rows {
		row := narrow.Row(i)
		for c, v := range floats.SubTo(shifted, points.Row(i), mean) {
			row[c] = float32(v)
		}
		norms[i] = linalg.Dot(shifted, shifted)
	}
	spare := sync.Pool{New: func() any { return new([]float32) }}
	return func(tile linalg.Dense, i, j int) {
		space := spare.Get().(*[]float32)
		defer spare.Put(space)
		*space = slices.Grow(*space, tile.Rows*tile.Cols)
		products := linalg.Wrap(tile.Rows, tile.Cols, *space)
		linalg.GemmSerial(-2, narrow.RowRange(i, i+tile.Rows), narrow.RowRange(j, j+tile.Cols).T(), 0, products)
		if !r.fromRoughProducts(tile, products, norms, i, j) {
			r.Distances(tile, i, j)
		}
	}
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
			if row[b] = square / 2; r.metric == neighbors.Euclidean {
				row[b] = math.Sqrt(square)
			}
		}
	}
	return true
}
