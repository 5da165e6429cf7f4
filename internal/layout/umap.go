package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Sampler is UMAP's optimiser; its Steps are epochs. A point visits an edge with
// a chance in proportion to its weight, and is then pulled by that neighbour and
// pushed by a few random points.
//
// umap-learn has each point make as many visits in an epoch as its weights sum
// to. Here all make the mean number, in lockstep rounds, which puts independent
// points side by side in the vector lanes. A point's pulls and pushes change by
// one factor, so they balance in the same places.
type Sampler struct {
	Schedule
	// A and B shape the layout's similarity, 1/(1 + A·d^2B).
	A, B         float64
	LearningRate float64 // at the start; it falls to zero
	Negatives    int     // random points for each visit
	Seed         uint64
}

// blockSize points move together.
const blockSize = 512

// A swarm is the state of a run. Positions are stored axes × points, with room
// after each row for the kernel to read a whole vector.
type swarm struct {
	*Sampler
	tours      *tours
	random     *rand.Rand
	pull, push force
	own, next  linalg.Matrix[float32] // the moving points, before and after a round
	fixed      linalg.Dense           // when placing new points, those that they join: points × axes
	// pool holds the points shuffled and continued round the end, so that any run
	// of it gives each point of a block a random partner.
	pool    linalg.Matrix[float32]
	shuffle []int32
	scratch sync.Pool // of axes × blockSize
}

// Run lays out a symmetric graph from start, which it leaves unchanged.
func (s *Sampler) Run(ctx context.Context, g *affinity.Graph, start linalg.Dense) (linalg.Dense, error) {
	w, n := s.newSwarm(g, start), start.Rows
	w.pool, w.shuffle = linalg.New[float32](start.Cols, n+blockSize), make([]int32, n+blockSize)
	order := w.random.Perm(n)
	for at := range w.shuffle {
		w.shuffle[at] = int32(order[at%n])
	}
	return w.run(ctx, int(math.Round(stat.Mean(g.RowSums(), nil))))
}

// Place lays out new points, whose edges lead to the fixed ones. Where each
// lands does not depend on the others.
func (s *Sampler) Place(ctx context.Context, g *affinity.Graph, fixed linalg.Dense) (linalg.Dense, error) {
	const rounds = 4
	start, err := startAmong(ctx, g, fixed)
	if err != nil {
		return start, err
	}
	w := s.newSwarm(g, start)
	w.fixed = fixed
	return w.run(ctx, rounds)
}

func byAxis(y linalg.Dense) linalg.Matrix[float32] {
	return convert[float32](linalg.Clone(y.T()), y.Rows+lanes)
}

func (s *Sampler) newSwarm(g *affinity.Graph, start linalg.Dense) *swarm {
	a, b := float32(s.A), float32(s.B)
	return &swarm{
		Sampler: s, tours: newTours(g), random: rand.New(rand.NewPCG(s.Seed, 1)),
		own: byAxis(start), next: byAxis(start),
		pull:    force{a: a, b: b, pull: -2 * a * b},
		push:    force{a: a, b: b, push: 2 * b, soft: 0.001},
		scratch: sync.Pool{New: func() any { m := linalg.New[float32](start.Cols, blockSize); return &m }},
	}
}

func (w *swarm) placing() bool { return w.fixed.Rows > 0 }

func (w *swarm) positions() linalg.Dense {
	return convert[float64](linalg.Clone(w.own.T()), w.own.Rows)
}

func (w *swarm) run(ctx context.Context, rounds int) (linalg.Dense, error) {
	for epoch := 0; ; epoch++ {
		if err := w.reached(ctx, epoch, w.positions); err != nil {
			return linalg.Dense{}, err
		}
		if epoch == w.Steps {
			return w.positions(), nil
		}
		if err := parallel.For(ctx, len(w.shuffle), 16*blockSize, func(lo, hi int) {
			gather(w.pool.ColRange(lo, hi), w.own, w.shuffle[lo:hi])
		}); err != nil {
			return linalg.Dense{}, err
		}
		for round := range rounds {
			left := 1 - float64(epoch*rounds+round)/float64(w.Steps*rounds)
			if err := w.round(ctx, float32(w.LearningRate*left)); err != nil {
				return linalg.Dense{}, err
			}
		}
	}
}

// round has every point make one visit.
func (w *swarm) round(ctx context.Context, rate float32) error {
	w.pull.rate, w.push.rate = rate, rate
	stops, err := w.tours.next(ctx, w.random)
	if err != nil {
		return err
	}
	seed := w.random.Uint64()
	err = parallel.For(ctx, w.own.Cols, 2*blockSize, func(lo, hi int) {
		others := w.scratch.Get().(*linalg.Matrix[float32])
		defer w.scratch.Put(others)
		for ; lo < hi; lo += blockSize {
			w.visit(lo, min(lo+blockSize, hi), stops, *others, seed)
		}
	})
	w.own, w.next = w.next, w.own
	return err
}

// visit moves one block of points, with others as scratch.
func (w *swarm) visit(lo, hi int, stops [2][]int32, others linalg.Matrix[float32], seed uint64) {
	for c := range w.own.Rows {
		copy(w.next.Row(c)[lo:hi], w.own.Row(c)[lo:hi])
	}
	apply := func(f *force, partners []float32, stride int) {
		nudge(w.next.Data[lo:], partners, w.next.Stride, stride, w.next.Rows, hi-lo, f)
	}
	var random rand.PCG
	below := func(n int) int { return int(random.Uint64() >> 32 * uint64(n) >> 32) }

	if w.placing() { // all new points meet the same random ones
		for at, j := range stops[0][lo:hi] {
			for c, v := range w.fixed.Row(int(j)) {
				others.Set(c, at, float32(v))
			}
		}
		apply(&w.pull, others.Data, blockSize)
		random.Seed(seed, 0)
		for range w.Negatives {
			for c, v := range w.fixed.Row(below(w.fixed.Rows)) {
				fill(others.Row(c)[:hi-lo], float32(v))
			}
			apply(&w.push, others.Data, blockSize)
		}
		return
	}
	// A visit pulls both ends of its edge, so a point gets two pulls for each.
	for _, neighbors := range stops {
		gather(others, w.own, neighbors[lo:hi])
		apply(&w.pull, others.Data, blockSize)
	}
	random.Seed(seed, uint64(lo))
	for range w.Negatives {
		apply(&w.push, w.pool.Data[below(w.own.Cols):], w.pool.Stride)
	}
}

// gather copies the listed columns of src to the first columns of dst.
func gather(dst, src linalg.Matrix[float32], columns []int32) {
	for c := range src.Rows {
		out, axis := dst.Row(c)[:len(columns)], src.Row(c)
		for at, j := range columns {
			out[at] = axis[j]
		}
	}
}

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}
