package graph

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// lanes is the number of sources in a batch.
const lanes = 16

// batched fills the upper triangle of the table. The searches from sources that
// lie close together reach the other vertices in nearly one order, so they share
// a queue, and one vector instruction relaxes an edge for several of them.
func (g *Graph) batched(ctx context.Context, table linalg.Dense) error {
	order := g.nearbyOrder()
	var meanLength float64
	for _, length := range g.Value {
		meanLength += length / float64(len(g.Value))
	}
	batches := make([]*batch, parallel.Workers())
	return parallel.ForWorker(ctx, len(order), lanes, func(worker, lo, hi int) {
		if batches[worker] == nil {
			batches[worker] = newBatch(g, meanLength/2)
		}
		batches[worker].search(ctx, order[lo:hi])
		batches[worker].store(order[lo:hi], table)
		if worker == 0 {
			_ = progress.Report(ctx, stage, hi, len(order))
		}
	})
}

// nearbyOrder lists the vertices so that each run of lanes lies close together.
// A run is gathered breadth first from the first vertex that is left.
func (g *Graph) nearbyOrder() []int32 {
	n := g.Len()
	order := make([]int32, 0, n)
	listed := make([]bool, n)
	seenBy := make([]int, n) // the latest walk to reach each vertex
	var queue []int32
	for walk, seed := 1, 0; len(order) < n; walk++ {
		for listed[seed] {
			seed++
		}
		queue = append(queue[:0], int32(seed))
		seenBy[seed] = walk
		for head := 0; head < len(queue); head++ {
			v := queue[head]
			if !listed[v] {
				listed[v] = true
				if order = append(order, v); len(order)%lanes == 0 {
					break
				}
			}
			to, _ := g.Row(int(v))
			for _, u := range to {
				if seenBy[u] != walk {
					seenBy[u] = walk
					queue = append(queue, u)
				}
			}
		}
	}
	return order
}

// batch holds one worker's scratch space. Its queue is kept without branches,
// since a processor would guess most of them wrong.
type batch struct {
	*Graph
	step                   float64   // how far the search advances in a round
	reach                  float64   // how far it has come
	distance               []float64 // lanes values for each vertex, one for each source
	queued                 []uint8   // 1 for a vertex in queue or ready
	queue, ready, improved []int32
}

func newBatch(g *Graph, step float64) *batch {
	n := g.Len()
	return &batch{
		Graph: g, step: step, distance: make([]float64, n*lanes), queued: make([]uint8, n),
		queue: make([]int32, n+1), ready: make([]int32, n), improved: make([]int32, n),
	}
}

// search goes outwards from the first source in rounds. Any order would give
// the same distances; this one seldom has to visit a vertex again.
func (b *batch) search(ctx context.Context, sources []int32) {
	Unreach(b.distance)
	for lane, v := range sources {
		b.distance[int(v)*lanes+lane] = 0
		b.queued[v] = 1
	}
	queue, queued := b.queue, b.queued
	b.reach = 0
	for waiting := copy(queue, sources); waiting > 0 && ctx.Err() == nil; {
		ready := b.takeNearest(queue[:waiting])
		waiting -= len(ready)
		for _, v := range ready {
			queued[v] = 0
			to, length := b.Row(int(v))
			for _, u := range b.improved[:relaxEdges(b.distance, v, to, length, b.improved)] {
				queue[waiting] = u
				waiting += int(1 - queued[u])
				queued[u] = 1
			}
		}
	}
}

// takeNearest advances the reach, returns the queue's vertices that lie within
// it, and moves the others to the queue's front.
func (b *batch) takeNearest(queue []int32) []int32 {
	// Numbers that are not negative compare as their bits do.
	key := func(v int32) uint64 { return math.Float64bits(b.distance[int(v)*lanes]) }
	nearest := uint64(math.MaxUint64)
	for _, v := range queue {
		nearest = min(nearest, key(v))
	}
	b.reach = max(b.reach, math.Float64frombits(nearest)) + b.step
	reach, ready, taken := math.Float64bits(b.reach), b.ready, 0
	for i, v := range queue {
		ready[taken], queue[i-taken] = v, v
		taken += int(1 - (reach-key(v))>>63)
	}
	return ready[:taken]
}

// store copies each source's distances to its row, from the diagonal on.
func (b *batch) store(sources []int32, table linalg.Dense) {
	const span = 128 // vertices whose distances stay in cache for all lanes
	for lo := 0; lo < b.Len(); lo += span {
		hi := min(lo+span, b.Len())
		for lane, source := range sources {
			row := table.Row(int(source))[:hi]
			for v := max(lo, int(source)); v < hi; v++ {
				row[v] = b.distance[v*lanes+lane]
			}
		}
	}
}
