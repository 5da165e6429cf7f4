// Package affinity turns lists of neighbours into the weighted graphs that SNE,
// t-SNE and UMAP lay out. Its results do not depend on the distances' unit.
package affinity

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Graph holds the weight of each edge.
type Graph = csr.Matrix[float32]

// Renumber returns the given rows of g, with each column j renamed place[j].
func Renumber(ctx context.Context, g *Graph, rows, place []int32) (*Graph, error) {
	sizes := make([]int, len(rows)+1)
	for at, i := range rows {
		sizes[at+1] = g.Start[i+1] - g.Start[i]
	}
	starts := csr.Starts(sizes)
	memory.MakeRoom(8 * starts[len(rows)])
	dst := csr.New[float32](starts)
	return dst, parallel.For(ctx, len(rows), 1024, func(lo, hi int) {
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
	return &Graph{Start: lists.Start, Index: lists.Index, Value: memory.Make[float32](len(lists.Index))}
}

// symmetrize returns the graph of combine(g[i][j], g[j][i]) without its zeros.
// The rows of the result, and afterwards those of g, are in order of column.
func symmetrize(ctx context.Context, g *Graph, combine func(a, b float32) float32) (*Graph, error) {
	n := g.Len()
	memory.MakeRoom(8 * len(g.Index))
	reverse, err := g.Transpose(ctx, n)
	if err != nil {
		return nil, err
	}
	if err := reverse.TransposeInto(ctx, g); err != nil {
		return nil, err
	}

	// Merging twice, first only to count, needs no room beyond the result.
	sizes := make([]int, n+1)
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
				copy(both.Value[both.Start[i]:], weight)
			}
		}
	}
	if err := parallel.For(ctx, n, 256, merge); err != nil {
		return nil, err
	}
	both = csr.New[float32](csr.Starts(sizes))
	return both, parallel.For(ctx, n, 256, merge)
}

// negligible weights are dropped: sums of them would be slow subnormal numbers.
const negligible = 1e-25

func mergeRows(index []int32, weight []float32, g, h *Graph, i int, combine func(a, b float32) float32) ([]int32, []float32) {
	gIndex, gWeight := g.Row(i)
	hIndex, hWeight := h.Row(i)
	// Which row is next is a coin toss, so nothing branches on it.
	const end = math.MaxInt32
	for p, q := 0, 0; p < len(gIndex) || q < len(hIndex); {
		var gNext, hNext int32 = end, end
		var a, b float32
		if p < len(gIndex) {
			gNext, a = gIndex[p], gWeight[p]
		}
		if q < len(hIndex) {
			hNext, b = hIndex[q], hWeight[q]
		}
		j := min(gNext, hNext)
		inG, inH := int(uint32(gNext-j-1)>>31), int(uint32(hNext-j-1)>>31)
		a, b, p, q = a*float32(inG), b*float32(inH), p+inG, q+inH
		if w := combine(a, b); w > negligible {
			index, weight = append(index, j), append(weight, w)
		}
	}
	return index, weight
}
