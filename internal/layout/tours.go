package layout

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// tours deals out the neighbours that points visit. Each point has a tour with a
// fixed number of stops, shared among its edges by weight. After a few laps the
// tours are drawn again, so that edges too light for a whole stop get their turn.
type tours struct {
	graph *affinity.Graph
	stops [][]int32 // stops[s][i] is where point i goes at stop s
	taken int       // stops so far
}

func newTours(g *affinity.Graph) *tours {
	n := g.Len()
	length := max(64, 1<<bits.Len(uint(len(g.Index)/n))) // a power of two
	t := &tours{graph: g, stops: make([][]int32, length)}
	// An odd number of cache lines between stops keeps them out of one cache set.
	stride := (n+15)&^15 | 16
	space := memory.Make[int32](length * stride)
	for s := range t.stops {
		t.stops[s] = space[s*stride:][:n]
	}
	return t
}

// next returns two neighbours for each point.
func (t *tours) next(ctx context.Context, random *rand.Rand) (neighbors [2][]int32, err error) {
	const laps = 8
	if t.taken%(laps*len(t.stops)) == 0 {
		seed := random.Uint64()
		err = parallel.For(ctx, t.graph.Len(), 1024, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				t.draw(i, seed)
			}
		})
	}
	at := t.taken % len(t.stops)
	if at == 0 {
		random.Shuffle(len(t.stops), func(a, b int) { t.stops[a], t.stops[b] = t.stops[b], t.stops[a] })
	}
	t.taken += len(neighbors)
	return [2][]int32(t.stops[at:]), err
}

// draw fills point i's tour by systematic sampling: its weights are laid end to
// end, and the stops fall on them evenly from a random offset. The offset comes
// from the point's edges, not its number, which for a new point is arbitrary.
func (t *tours) draw(i int, seed uint64) {
	index, weight := t.graph.Row(i)
	var total float32
	for _, w := range weight {
		total += w
	}
	var random rand.PCG
	random.Seed(seed, uint64(index[0])<<32|uint64(index[len(index)-1]))
	first, reach := int(random.Uint64()>>33), float32(random.Uint64()>>40)/(1<<24)
	length, filled := len(t.stops), 0
	for e, j := range index {
		reach += weight[e] * (float32(length) / total)
		end := min(int(reach), length)
		if e == len(index)-1 {
			end = length
		}
		for ; filled < end; filled++ {
			t.stops[(first+filled)&(length-1)][i] = j
		}
	}
}
