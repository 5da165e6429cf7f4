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
	var step float64
	for _, length := range g.length {
		step += length / float64(len(g.length))
	}
	batches := make([]*batch, parallel.Workers())
	return parallel.ForWorker(ctx, len(order), lanes, func(worker, lo, hi int) {
		if batches[worker] == nil {
			batches[worker] = newBatch(g, step/2)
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
			to, _ := g.edges(v)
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

// batch holds one worker's scratch space.
type batch struct {
	*Graph
	step           float64   // how far the search advances in a round
	distance       []float64 // lanes values for each vertex, one for each source
	queued         []bool
	queue, waiting []int32
	improved       []int32
}

func newBatch(g *Graph, step float64) *batch {
	n := g.Len()
	return &batch{Graph: g, step: step, distance: make([]float64, n*lanes), queued: make([]bool, n), improved: make([]int32, n)}
}

// search goes outwards from the first source in rounds. Any order would give
// the same distances; this one seldom has to visit a vertex again.
func (b *batch) search(ctx context.Context, sources []int32) {
	Unreach(b.distance)
	for lane, v := range sources {
		b.distance[int(v)*lanes+lane] = 0
		b.queued[v] = true
	}
	b.queue = append(b.queue[:0], sources...)
	for reach := 0.0; len(b.queue) > 0 && ctx.Err() == nil; {
		nearest := math.Inf(1)
		for _, v := range b.queue {
			key := b.distance[int(v)*lanes]
			if key > reach {
				b.waiting = append(b.waiting, v)
				nearest = min(nearest, key)
				continue
			}
			b.queued[v] = false
			to, length := b.edges(v)
			count := relaxEdges(b.distance, v, to, length, b.improved)
			for _, u := range b.improved[:count] {
				if !b.queued[u] {
					b.queued[u] = true
					b.waiting = append(b.waiting, u)
					nearest = min(nearest, b.distance[int(u)*lanes])
				}
			}
		}
		reach = nearest + b.step
		b.queue, b.waiting = b.waiting, b.queue[:0]
	}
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
