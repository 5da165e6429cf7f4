package layout

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// startAmong starts each new point near the neighbour that has most of the
// others' weight around it. A plain mean could fall between two clusters.
func startAmong(ctx context.Context, g *affinity.Graph, fixed linalg.Dense) (linalg.Dense, error) {
	const considered = 16
	start := linalg.New[float64](g.Len(), fixed.Cols)
	return start, parallel.For(ctx, start.Rows, 1, func(i, _ int) {
		index, weight := g.Row(i)
		index = index[:min(len(index), considered)]
		support := func(j int32, e int) float64 {
			return float64(weight[e]) / (1 + squaredGap(fixed.Row(int(j)), fixed.Row(int(index[e]))))
		}
		var best int32
		var most float64
		for _, j := range index {
			var total float64
			for e := range index {
				total += support(j, e)
			}
			if total > most {
				best, most = j, total
			}
		}
		for e, j := range index {
			linalg.Axpy(support(best, e)/most, fixed.Row(int(j)), start.Row(i))
		}
	})
}

// PlaceStudent adds points to a finished t-SNE layout. Each moves alone, to
// lower the divergence of its q(j|i) from its row of the conditional p.
func PlaceStudent(ctx context.Context, p *affinity.Graph, fixed linalg.Dense) (linalg.Dense, error) {
	y, err := startAmong(ctx, p, fixed)
	if err != nil {
		return y, err
	}
	crowdAround, err := crowds(ctx, fixed)
	if err != nil {
		return y, err
	}
	return y, parallel.ForWorker(ctx, y.Rows, 8, func(worker, lo, hi int) {
		if worker == 0 { // the caller's goroutine
			_ = progress.Report(ctx, "layout", hi, y.Rows) // the loop returns the same error
		}
		var c crowd
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			crowdAround(&c, y.Row(i))
			index, weight := p.Row(i)
			c.settle(y.Row(i), fixed, index, weight)
		}
	})
}

// A crowd is the bodies that repel one new point.
type crowd struct {
	nodes  []int32
	axes   linalg.Dense // their coordinates, axis by axis
	counts []float64
	w      []float64
}

// crowds returns a function that gathers the crowd around a position.
func crowds(ctx context.Context, fixed linalg.Dense) (func(c *crowd, at []float64), error) {
	if fixed.Cols > 3 {
		axes, counts := linalg.Clone(fixed.T()), make([]float64, fixed.Rows)
		fill(counts, 1)
		return func(c *crowd, _ []float64) { c.axes, c.counts = axes, counts }, nil
	}
	t := newTree(fixed.Rows, fixed.Cols)
	return func(c *crowd, at []float64) {
		const reach = 1 // about as far as a point moves from its start
		var target box
		for axis, v := range at {
			target.lower[axis], target.upper[axis] = float32(v-reach), float32(v+reach)
		}
		c.nodes = t.list(c.nodes[:0], t.root(), target)
		c.axes, c.counts = linalg.New[float64](len(at), len(c.nodes)), c.counts[:0]
		for j, node := range c.nodes {
			for axis := range at {
				c.axes.Set(axis, j, float64(t.bodies[node][axis]))
			}
			c.counts = append(c.counts, float64(t.bodies[node][3]))
		}
	}, t.build(ctx, toPoints(fixed))
}

func (c *crowd) settle(own []float64, fixed linalg.Dense, index []int32, weight []float32) {
	const steps, rate, momentum = 30, 0.5, 0.5
	velocity := make([]float64, len(own))
	c.w = append(c.w[:0], c.counts...)
	for range steps {
		clear(c.w)
		for axis, v := range own {
			addSquaredGaps(c.w, c.axes.Row(axis), v)
		}
		var total, sum float64
		for j, s := range c.w {
			w := 1 / (1 + s)
			c.w[j] = c.counts[j] * w * w
			total, sum = total+c.counts[j]*w, sum+c.w[j]
		}
		for axis, v := range own {
			velocity[axis] = momentum*velocity[axis] + rate*(v*sum-linalg.Dot(c.w, c.axes.Row(axis)))/total
		}
		for e, j := range index {
			other := fixed.Row(int(j))
			pull := rate * float64(weight[e]) / (1 + squaredGap(own, other))
			for axis, v := range own {
				velocity[axis] -= pull * (v - other[axis])
			}
		}
		linalg.Axpy(1, velocity, own)
	}
}
