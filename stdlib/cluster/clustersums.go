package cluster

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// clusterSums adds up distances for rows that are sorted by cluster. Each row
// meets all rows in order, so it needs only one running sum.
type clusterSums struct {
	cluster               []int // of each row
	end, size             []int // of each cluster
	running, own, nearest []float64
}

func newClusterSums(ofRow, order []int, clusters int) *clusterSums {
	n := len(order)
	s := &clusterSums{
		cluster: make([]int, n), end: make([]int, clusters), size: make([]int, clusters),
		running: make([]float64, n), own: make([]float64, n), nearest: slices.Repeat([]float64{math.Inf(1)}, n),
	}
	for at, i := range order {
		s.cluster[at], s.end[ofRow[i]] = ofRow[i], at+1
		s.size[ofRow[i]]++
	}
	return s
}

// addAll measures each pair once. A row meets the earlier bands of rows as a
// column of their tiles, and the rest in its own band.
func (s *clusterSums) addAll(ctx context.Context, source pairwise.Source) error {
	const side = 288
	n := len(s.cluster)
	tiles := make([][]float64, parallel.Workers())
	for top := 0; top < n; top += side {
		height := min(side, n-top)
		across := make([][]stretch, parallel.Blocks(n-top, side))
		err := parallel.ForWorker(ctx, n-top, side, func(worker, lo, hi int) {
			tiles[worker] = slices.Grow(tiles[worker], side*side)
			tile := linalg.Wrap(height, hi-lo, tiles[worker])
			source(tile, top, top+lo)
			if lo > 0 {
				s.addToColumns(tile, top, top+lo)
			}
			across[lo/side] = s.sumAcross(tile, top+lo)
		})
		if err != nil {
			return err
		}
		for _, part := range slices.Concat(across...) {
			s.add(top, part.sums, part.last)
		}
		if err := progress.Report(ctx, "distances", n*n-(n-top-height)*(n-top-height), n*n); err != nil {
			return err
		}
	}
	return nil
}

// A stretch holds each row's total distance to some rows of one cluster.
type stretch struct {
	last int // of those rows
	sums []float64
}

func (s *clusterSums) sumAcross(tile linalg.Dense, left int) (parts []stretch) {
	for lo := 0; lo < tile.Cols; {
		hi := min(s.end[s.cluster[left+lo]]-left, tile.Cols)
		sums := make([]float64, tile.Rows)
		for r := range sums {
			sums[r] = floats.Sum(tile.Row(r)[lo:hi])
		}
		parts, lo = append(parts, stretch{left + hi - 1, sums}), hi
	}
	return parts
}

func (s *clusterSums) addToColumns(tile linalg.Dense, top, left int) {
	for r := range tile.Rows {
		s.add(left, tile.Row(r), top+r)
	}
}

// add gives the rows from first on their distances to a stretch that ends at last.
func (s *clusterSums) add(first int, distances []float64, last int) {
	linalg.Axpy(1, distances, s.running[first:])
	c := s.cluster[last]
	if last+1 < s.end[c] {
		return
	}
	for i := first; i < first+len(distances); i++ {
		if s.cluster[i] == c {
			s.own[i] = s.running[i]
		} else {
			s.nearest[i] = min(s.nearest[i], s.running[i]/float64(s.size[c]))
		}
		s.running[i] = 0
	}
}

func (s *clusterSums) score(i int) float64 {
	others := s.size[s.cluster[i]] - 1
	a, b := s.own[i]/float64(others), s.nearest[i]
	if others == 0 || a == b {
		return 0
	}
	return (b - a) / max(a, b)
}
