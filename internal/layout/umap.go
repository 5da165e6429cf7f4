package layout

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Sampler is UMAP's optimiser. In each step, or epoch, a point visits each of
// its edges as often as the weight says; a visit pulls it towards the neighbour
// and pushes it from a few random points.
//
// Blocks of points make their first visits together, then their second, and so
// on, which puts independent points side by side in the vector lanes.
type Sampler struct {
	Schedule
	// A and B shape the layout's similarity, 1/(1 + A·d^2B).
	A, B         float64
	LearningRate float64 // at the start; it falls to zero
	Negatives    int     // random points for each visit
	Seed         uint64
}

// blockSize points move together.
const blockSize = 256

// An epoch is what all blocks read during one step.
type epoch struct {
	*Sampler
	graph      *affinity.Graph
	step       int
	pull, push force
	own, next  linalg.Matrix[float32] // the moving points, before and after
	anchors    linalg.Matrix[float32] // the points that edges lead to
	// pool holds the anchors transposed, shuffled, and continued round the end, so
	// that any run of it gives each point of a block a random partner. It is empty
	// when new points are placed.
	pool linalg.Matrix[float32]
}

// Run lays out a symmetric graph from start, which it leaves unchanged.
func (s *Sampler) Run(ctx context.Context, g *affinity.Graph, start linalg.Dense) (linalg.Dense, error) {
	n := start.Rows
	shuffle := rand.New(rand.NewPCG(s.Seed, 1)).Perm(n)
	e := s.newEpoch(g, start)
	e.pool = linalg.New[float32](start.Cols, n+blockSize)
	return e.run(ctx, func() error {
		e.anchors = e.own
		return parallel.For(ctx, e.pool.Cols, 8192, func(lo, hi int) {
			for at := lo; at < hi; at++ {
				i := at
				if at >= n {
					i %= n
				}
				for c, v := range e.own.Row(shuffle[i]) {
					e.pool.Set(c, at, v)
				}
			}
		})
	})
}

// Place lays out new points, whose edges lead to the fixed ones. Where each
// lands does not depend on the others.
func (s *Sampler) Place(ctx context.Context, g *affinity.Graph, fixed linalg.Dense) (linalg.Dense, error) {
	e := s.newEpoch(g, startAmong(g, fixed))
	e.anchors = convert[float32](fixed, fixed.Cols)
	return e.run(ctx, ctx.Err)
}

func (s *Sampler) newEpoch(g *affinity.Graph, start linalg.Dense) *epoch {
	a, b := float32(s.A), float32(s.B)
	return &epoch{
		Sampler: s, graph: g,
		own: convert[float32](start, start.Cols), next: linalg.New[float32](start.Rows, start.Cols),
		pull: force{a: a, b: b, pull: -2 * a * b},
		push: force{a: a, b: b, push: 2 * b, soft: 0.001},
	}
}

func (e *epoch) placing() bool { return e.pool.Rows == 0 }

func (e *epoch) run(ctx context.Context, prepare func() error) (linalg.Dense, error) {
	positions := func() linalg.Dense { return convert[float64](e.own, e.own.Cols) }
	blocks := sync.Pool{New: func() any { return newBlock(e.own.Cols) }}
	for ; ; e.step++ {
		if err := e.reached(ctx, e.step, positions); err != nil {
			return linalg.Dense{}, err
		}
		if e.step == e.Steps {
			return positions(), nil
		}
		if err := prepare(); err != nil {
			return linalg.Dense{}, err
		}
		rate := float32(e.LearningRate * (1 - float64(e.step)/float64(e.Steps)))
		e.pull.rate, e.push.rate = rate, rate
		if err := parallel.For(ctx, e.own.Rows, blockSize, func(lo, hi int) {
			b := blocks.Get().(*block)
			defer blocks.Put(b)
			e.plan(b, lo, hi)
			e.move(ctx, b, lo, hi)
		}); err != nil {
			return linalg.Dense{}, err
		}
		e.own, e.next = e.next, e.own
	}
}

// A block is the scratch space for moving blockSize points through one epoch.
type block struct {
	visits []int32              // the neighbours that are due, point by point
	first  [blockSize + 1]int32 // each point's first visit
	// Points take slots by falling number of visits, so those with more than
	// r visits are the first active[r].
	points      [blockSize]int32 // by slot
	active      []int
	own, others linalg.Matrix[float32] // axes × slots
}

func newBlock(dims int) *block {
	return &block{own: linalg.New[float32](dims, blockSize), others: linalg.New[float32](dims, blockSize)}
}

// plan lists the visits of this epoch, and gives the points their slots.
func (e *epoch) plan(b *block, lo, hi int) {
	b.visits = lengthen(b.visits[:0], e.graph.Start[hi]-e.graph.Start[lo])
	visits, step := b.visits, uint32(e.step)
	var count, most int32
	for i := lo; i < hi; i++ {
		index, weight := e.graph.Row(i)
		salt := uint32(i)
		if e.placing() {
			salt = 0
		}
		for at, j := range index {
			// An edge is due when its clock, which gains the weight in each epoch
			// and starts at a scattered phase, passes a whole number.
			const whole = 1 << 24
			gain := uint32(int32(weight[at] * whole))
			clock := (step*gain + (uint32(j)+salt)*0x9E3779B1>>8) % whole
			visits[count] = j
			count += int32((clock + gain) / whole)
		}
		b.first[i-lo+1], most = count, max(most, count-b.first[i-lo])
	}

	// A counting sort, after which active[r] is the end of the points with r+1 visits.
	b.active = slices.Grow(b.active[:0], int(most)+2)[:most+2]
	clear(b.active)
	for p := range hi - lo {
		b.active[b.first[p+1]-b.first[p]]++
	}
	for r, slot := int(most), 0; r >= 0; r-- {
		b.active[r], slot = slot, slot+b.active[r]
	}
	for p := range hi - lo {
		slot := &b.active[b.first[p+1]-b.first[p]]
		b.points[*slot] = int32(p)
		*slot++
	}
	b.active = b.active[1 : most+1]
}

func (e *epoch) move(ctx context.Context, b *block, lo, hi int) {
	dims, own, others := e.own.Cols, b.own.Data, b.others.Data
	for c := range dims {
		for slot, p := range b.points[:hi-lo] {
			own[c*blockSize+slot] = e.own.At(lo+int(p), c)
		}
	}
	stream := uint64(e.step) << 32
	if !e.placing() {
		stream |= uint64(lo)
	}
	var random rand.PCG
	random.Seed(e.Seed, mix(stream))
	for round, count := range b.active {
		if round%64 == 63 && ctx.Err() != nil {
			return
		}
		for slot, p := range b.points[:count] {
			j := int(b.visits[int(b.first[p])+round])
			for c, v := range e.anchors.Data[j*dims:][:dims] {
				others[c*blockSize+slot] = v
			}
		}
		nudge(own, others, blockSize, blockSize, dims, count, &e.pull)
		if !e.placing() { // the neighbour's visit along the same edge pulls too
			nudge(own, others, blockSize, blockSize, dims, count, &e.pull)
		}
		for range e.Negatives {
			j := int(random.Uint64() >> 32 * uint64(e.anchors.Rows) >> 32)
			if !e.placing() {
				nudge(own, e.pool.Data[j:], blockSize, e.pool.Stride, dims, count, &e.push)
				continue
			}
			for c, v := range e.anchors.Row(j) {
				for slot := range count {
					others[c*blockSize+slot] = v
				}
			}
			nudge(own, others, blockSize, blockSize, dims, count, &e.push)
		}
	}
	for c := range dims {
		for slot, p := range b.points[:hi-lo] {
			e.next.Set(lo+int(p), c, own[c*blockSize+slot])
		}
	}
}

// mix scatters the bits of a counter.
func mix(x uint64) uint64 {
	x *= 0x9E3779B97F4A7C15
	return x ^ x>>29
}
