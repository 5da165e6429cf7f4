package pairwise

import (
	"cmp"
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Ranks returns where each row's listed rows, of which all have equally many,
// stand among its neighbours in x: 1 for the nearest. It orders rows exactly as
// neighbors.Nearest does. Each row's ranks come out rising.
func Ranks(ctx context.Context, x linalg.Dense, metric neighbors.Metric, lists *neighbors.Lists) ([]int32, error) {
	ruler, err := NewRuler(ctx, x, metric)
	if err != nil {
		return nil, err
	}
	k := lists.Start[1]
	listed := make([]rival, x.Rows*k)
	bounds := make([]float64, x.Rows*k) // their squared distances, in units
	err = parallel.For(ctx, x.Rows, parallel.Grain(k*(x.Cols+32)), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			own := listed[i*k:][:k]
			for e, j := range lists.Index[i*k:][:k] {
				own[e] = measure(x, metric, i, int(j))
			}
			slices.SortFunc(own, rival.compare)
			for e, r := range own {
				bounds[i*k+e] = (r.distance / ruler.Unit) * (r.distance / ruler.Unit)
			}
		}
	})
	if err != nil {
		return nil, err
	}

	// First ranks[e] counts the rows that come after listed row e−1, up to e itself.
	ranks := make([]int32, x.Rows*k)
	err = Scan(ctx, "ranks", x.Rows, x.Rows, ruler.Squares, func(tile linalg.Dense, top, left int) {
		for i := top; i < top+tile.Rows; i++ {
			own, bound, count := listed[i*k:][:k], bounds[i*k:][:k], ranks[i*k:][:k]
			farthest := bound[k-1] * (1 + 2*slack)
			for j, square := range tile.Row(i - top) {
				if square > farthest || left+j == i {
					continue
				}
				e := countBelow(bound, square*(1-2*slack))
				if e < k && bound[e] <= square*(1+2*slack) { // too close to call
					e, _ = slices.BinarySearchFunc(own, measure(x, metric, i, left+j), rival.compare)
				}
				if e < k {
					count[e]++
				}
			}
		}
	})
	for e := range ranks {
		if e%k > 0 {
			ranks[e] += ranks[e-1]
		}
	}
	return ranks, err
}

// rival is a row and its distance from the row whose neighbours are ranked.
type rival struct {
	distance float64
	row      int
}

func measure(x linalg.Dense, metric neighbors.Metric, from, to int) rival {
	if metric == neighbors.Precomputed {
		return rival{x.At(from, to), to}
	}
	return rival{metric.Distance(x.Row(from), x.Row(to)), to}
}

func (a rival) compare(b rival) int {
	return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.row, b.row))
}

// countBelow is a binary search without branches, which here would be guessed
// wrong half the time.
func countBelow(sorted []float64, x float64) int {
	first := 0
	for n := len(sorted); n > 0; n /= 2 {
		below := 0
		if sorted[first+n/2] < x {
			below = 1
		}
		first += below * (n - n/2)
	}
	return first
}
