// Package affinity turns lists of neighbours into the weighted graphs that SNE,
// t-SNE and UMAP lay out. Its results do not depend on the distances' unit.
package affinity

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Graph is a sparse matrix of weights in compressed rows.
type Graph struct {
	Start  []int // row i owns Start[i]:Start[i+1] of the slices below
	Index  []int32
	Weight []float32
}

// Len returns the number of rows.
func (g *Graph) Len() int { return len(g.Start) - 1 }

// Row returns row i's columns and weights, without copying.
func (g *Graph) Row(i int) (index []int32, weight []float32) {
	lo, hi := g.Start[i], g.Start[i+1]
	return g.Index[lo:hi], g.Weight[lo:hi]
}

// Degrees returns the sum of each row.
func (g *Graph) Degrees() []float64 {
	degrees := make([]float64, g.Len())
	for i := range degrees {
		_, weight := g.Row(i)
		for _, w := range weight {
			degrees[i] += float64(w)
		}
	}
	return degrees
}

// Renumber sets dst, whose storage it reuses, to the given rows of g with each
// column j renamed place[j].
func (g *Graph) Renumber(ctx context.Context, dst *Graph, rows, place []int32) error {
	sizes := make([]int, len(rows)+1)
	for at, i := range rows {
		sizes[at+1] = g.Start[i+1] - g.Start[i]
	}
	dst.Start = accumulate(sizes)
	if edges := dst.Start[len(rows)]; edges != len(dst.Index) {
		*dst = *newGraph(dst.Start)
	}
	return parallel.For(ctx, len(rows), 1024, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			index, weight := g.Row(int(rows[at]))
			newIndex, newWeight := dst.Row(at)
			copy(newWeight, weight)
			for e, j := range index {
				newIndex[e] = place[j]
			}
		}
	})
}

// over returns a graph without weights that takes over the lists' structure.
func over(lists *neighbors.Lists) *Graph {
	return &Graph{Start: lists.Start, Index: lists.Index, Weight: memory.Make[float32](len(lists.Index))}
}

func newGraph(start []int) *Graph {
	edges := start[len(start)-1]
	return &Graph{Start: start, Index: memory.Make[int32](edges), Weight: memory.Make[float32](edges)}
}

// accumulate turns row sizes, stored from place 1 on, into row starts.
func accumulate(sizes []int) []int {
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
	return sizes
}

// transposeInto fills dst, whose Start must be right, with rows in rising order.
func (g *Graph) transposeInto(ctx context.Context, dst *Graph) error {
	next := slices.Clone(dst.Start)
	for i := range g.Len() {
		if i%1024 == 0 && ctx.Err() != nil {
			break
		}
		index, weight := g.Row(i)
		for e, j := range index {
			dst.Index[next[j]], dst.Weight[next[j]] = int32(i), weight[e]
			next[j]++
		}
	}
	return ctx.Err()
}

// symmetrize returns the graph of combine(g[i][j], g[j][i]) without its zeros.
// The rows of the result, and afterwards those of g, are in order of column.
func (g *Graph) symmetrize(ctx context.Context, combine func(a, b float32) float32) (*Graph, error) {
	n := g.Len()
	sizes := make([]int, n+1)
	for _, j := range g.Index {
		sizes[j+1]++
	}
	reverse := newGraph(accumulate(sizes))
	if err := g.transposeInto(ctx, reverse); err != nil {
		return nil, err
	}
	if err := reverse.transposeInto(ctx, g); err != nil {
		return nil, err
	}

	// Merging twice, first only to count, needs no room beyond the result.
	sizes = make([]int, n+1)
	var both *Graph
	merge := func(lo, hi int) {
		var index []int32
		var weight []float32
		for i := lo; i < hi; i++ {
			index, weight = mergeRows(index[:0], weight[:0], g, reverse, i, combine)
			if both == nil {
				sizes[i+1] = len(index)
			} else {
				copy(both.Index[both.Start[i]:], index)
				copy(both.Weight[both.Start[i]:], weight)
			}
		}
	}
	if err := parallel.For(ctx, n, 256, merge); err != nil {
		return nil, err
	}
	both = newGraph(accumulate(sizes))
	return both, parallel.For(ctx, n, 256, merge)
}

// negligible weights are dropped: sums of them would be slow subnormal numbers.
const negligible = 1e-25

func mergeRows(index []int32, weight []float32, g, h *Graph, i int, combine func(a, b float32) float32) ([]int32, []float32) {
	gIndex, gWeight := g.Row(i)
	hIndex, hWeight := h.Row(i)
	for p, q := 0, 0; p < len(gIndex) || q < len(hIndex); {
		var j int32
		var a, b float32
		if q == len(hIndex) || p < len(gIndex) && gIndex[p] <= hIndex[q] {
			j, a = gIndex[p], gWeight[p]
			p++
		} else {
			j = hIndex[q]
		}
		if q < len(hIndex) && hIndex[q] == j {
			b = hWeight[q]
			q++
		}
		if w := combine(a, b); w > negligible {
			index, weight = append(index, j), append(weight, w)
		}
	}
	return index, weight
}
