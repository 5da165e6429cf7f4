package layout

import (
	"context"
	"errors"
	"math"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Model is how distances in the layout become probabilities q.
type Model int

const (
	// Student is t-SNE: joint probabilities in proportion to 1/(1 + d²).
	Student Model = iota
	// JointGaussian is symmetric SNE: joint probabilities in proportion to exp(−d²).
	JointGaussian
	// ConditionalGaussian is the original SNE: exp(−d²), normalised row by row.
	// Its cost is the mean of the rows' divergences.
	ConditionalGaussian
)

// Descent minimises the Kullback-Leibler divergence of q from p.
type Descent struct {
	Schedule
	Model Model
	// Joint holds the symmetric p, which gives the attraction in every model.
	Joint *affinity.Graph
	// Conditional holds p(j|i), for ConditionalGaussian's cost.
	Conditional *affinity.Graph
	// Perplexity is about how many edges of a row of Joint are heavy.
	Perplexity float64
	// Attraction is multiplied by Exaggeration for the first EarlySteps.
	Exaggeration float64
	EarlySteps   int
	// LearningRate multiplies the gradient; zero picks it from the row count.
	LearningRate float64
	// Exact forbids the tree, which otherwise serves Student in up to three dimensions.
	Exact bool
}

// History is the cost, without exaggeration, after some of the steps.
type History struct{ Steps, Costs []float64 }

// forces are the parts of a gradient, which is 4·(attraction − repulsion/total).
type forces[T linalg.Float] struct {
	attraction, repulsion linalg.Matrix[T]
	total                 float64
	logTotal              float64 // what normalising q adds to the cost
}

func newForces[T linalg.Float](y linalg.Matrix[T]) forces[T] {
	return forces[T]{attraction: linalg.New[T](y.Rows, y.Stride), repulsion: linalg.New[T](y.Rows, y.Stride)}
}

// A field computes the forces on a layout.
type field[T linalg.Float] interface {
	forces(ctx context.Context, y linalg.Matrix[T]) (*forces[T], error)
	// regroup may renumber the points before a step, so that neighbours lie close
	// in memory. It returns the old number of each, or nil.
	regroup(ctx context.Context, y linalg.Matrix[T], step int) ([]int32, error)
	// strain returns −Σ p·log w over the given rows, where w is q before normalising.
	strain(y linalg.Matrix[T], lo, hi int) float64
}

var (
	_ field[float32] = (*treeField)(nil)
	_ field[float64] = (*pairField)(nil)
)

// Run descends from start, which it leaves unchanged.
func (d *Descent) Run(ctx context.Context, start linalg.Dense) (linalg.Dense, History, error) {
	if d.Model == Student && start.Cols <= 3 {
		y := toPoints(start)
		return descend(ctx, d, newTreeField(d, y, d.Exact), newMover(d, y, advance))
	}
	return descend(ctx, d, newPairField(d.Joint, start, d.Model), newMover(d, linalg.Clone(start), advanceGo))
}

func descend[T linalg.Float](ctx context.Context, d *Descent, f field[T], m *mover[T]) (linalg.Dense, History, error) {
	const recordEvery = 25
	var history History
	entropy, err := d.entropy(ctx)
	if err != nil {
		return linalg.Dense{}, history, err
	}
	y := m.y
	for step := 0; ; step++ {
		if err := d.reached(ctx, step, m.positions); err != nil {
			return linalg.Dense{}, history, err
		}
		order, err := f.regroup(ctx, y, step)
		if err != nil {
			return linalg.Dense{}, history, err
		}
		m.renumber(order)
		now, err := f.forces(ctx, y)
		if err != nil {
			return linalg.Dense{}, history, err
		}
		if step%recordEvery == 0 || step == d.Steps {
			strain, err := parallel.Sum(ctx, y.Rows, 256, func(lo, hi int) float64 { return f.strain(y, lo, hi) })
			if err != nil {
				return linalg.Dense{}, history, err
			}
			cost := strain + now.logTotal - entropy
			if math.IsNaN(cost) || math.IsInf(cost, 0) {
				return linalg.Dense{}, history, errors.New("the layout diverged; lower LearningRate or Exaggeration, or shrink Start")
			}
			history.Steps, history.Costs = append(history.Steps, float64(step)), append(history.Costs, max(cost, 0))
		}
		if step == d.Steps {
			return m.positions(), history, nil
		}
		if err := m.move(ctx, step, now); err != nil {
			return linalg.Dense{}, history, err
		}
	}
}

// entropy returns −Σ p·log p, the part of the cost that no layout changes.
func (d *Descent) entropy(ctx context.Context) (float64, error) {
	p, share := d.Joint.Value, 1.0
	if d.Model == ConditionalGaussian {
		p, share = d.Conditional.Value, 1/float64(d.Joint.Len())
	}
	return parallel.Sum(ctx, len(p), 1<<14, func(lo, hi int) (sum float64) {
		for _, w := range p[lo:hi] {
			if w > 0 {
				sum -= share * float64(w) * math.Log(float64(w))
			}
		}
		return sum
	})
}
