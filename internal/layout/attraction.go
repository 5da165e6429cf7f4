package layout

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// springs computes t-SNE's attraction. About as many of a point's edges as the
// perplexity carry most of its weight, and are followed at every step. The light
// ones are measured now and then. In between, their pull is taken to change as
// that of the heavy ones does, in proportion to their stiffness: held still, it
// would keep the points trembling.
type springs struct {
	// Rows are padded to whole vectors with edges of no weight. The heavy ones
	// are equally long, so that the kernel's branches are predicted.
	heavy, light affinity.Graph
	width        int // of the heavy rows
	// rest holds a body for each point, whose attraction is the last place times
	// the heavy edges' pull, plus the other places.
	rest []body
}

// arrange takes the edges of g, with its row rows[i] as point i.
func (s *springs) arrange(ctx context.Context, g *affinity.Graph, rows []int32) error {
	n, place, width := len(rows), ranking.Places(rows), s.width
	heavySizes, lightSizes := make([]int, n+1), make([]int, n+1)
	for at, i := range rows {
		heavySizes[at+1], lightSizes[at+1] = width, lanes*parallel.Blocks(max(g.Start[i+1]-g.Start[i]-width, 0), lanes)
	}
	s.heavy.Start, s.light.Start = csr.Starts(heavySizes), csr.Starts(lightSizes)
	if memory.MakeRoom(8 * len(g.Index)); s.rest == nil {
		s.heavy, s.light, s.rest = *csr.New[float32](s.heavy.Start), *csr.New[float32](s.light.Start), memory.Make[body](n)
	}
	return parallel.For(ctx, n, 512, func(lo, hi int) {
		var keys []ranking.Key
		for at := lo; at < hi; at++ {
			index, weight := g.Row(int(rows[at]))
			keys = keys[:0]
			for e, w := range weight {
				keys = append(keys, ranking.NewKey(1/w, int32(e)))
			}
			ranking.SelectLeast(keys, width)
			write := func(dst *affinity.Graph, keys []ranking.Key) {
				newIndex, newWeight := dst.Row(at)
				for e, key := range keys {
					newIndex[e], newWeight[e] = place[index[key.Index()]], weight[key.Index()]
				}
				fill(newIndex[len(keys):], int32(at))
				clear(newWeight[len(keys):])
			}
			write(&s.heavy, keys[:min(width, len(keys))])
			write(&s.light, keys[min(width, len(keys)):])
		}
	})
}

// pull sets a region's rows of out. It measures the light edges only for allEdges.
func (s *springs) pull(out, y linalg.Matrix[float32], lo, hi int, allEdges bool) {
	var space [regionSize]body
	heavy, rest := space[:hi-lo], s.rest[lo:hi]
	attract(heavy, y, &s.heavy, lo)
	if allEdges {
		attract(rest, y, &s.light, lo)
	}
	for at := range heavy {
		h, r, sum := &heavy[at], &rest[at], out.Data[(lo+at)*out.Stride:]
		if allEdges {
			const mostShare = 8 // beyond it, the heavy edges are too slack to tell anything
			share := min(r[3]/(h[3]+1e-30), mostShare)
			r[0], r[1], r[2], r[3] = r[0]-share*h[0], r[1]-share*h[1], r[2]-share*h[2], 1+share
		}
		if sum[0], sum[1] = r[3]*h[0]+r[0], r[3]*h[1]+r[1]; out.Stride > 2 {
			sum[2] = r[3]*h[2] + r[2]
		}
	}
}

func (s *springs) strain(y linalg.Matrix[float32], lo, hi int) (sum float64) {
	var space [64]body
	for ; lo < hi; lo += len(space) {
		sums := space[:min(len(space), hi-lo)]
		for _, edges := range [...]*affinity.Graph{&s.heavy, &s.light} {
			strain(sums, y, edges, lo)
			for at := range sums {
				sum += float64(sums[at][0])
			}
		}
	}
	return sum * math.Ln2
}
