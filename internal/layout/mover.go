package layout

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// A mover takes the steps of a descent, with momentum and a gain for each coordinate.
type mover[T linalg.Float] struct {
	*Descent
	y              linalg.Matrix[T]
	advance        advancer[T]
	rows           []int32 // each point's number in the start
	velocity, gain []T     // laid out like y
	// A Gaussian's attraction is a spring, which a long step makes ring ever
	// louder. So there each row's gain is capped by the inverse of its stiffness.
	mostGain []T
}

// An advancer is advanceGo or its twin.
type advancer[T linalg.Float] func(y, velocity, gain, attraction, repulsion []T, s *stride[T])

func newMover[T linalg.Float](d *Descent, y linalg.Matrix[T], advance advancer[T]) *mover[T] {
	m := &mover[T]{Descent: d, y: y, advance: advance, rows: ranking.Identity(y.Rows), velocity: memory.Make[T](len(y.Data)), gain: memory.Make[T](len(y.Data))}
	fill(m.gain, 1)
	if d.Model != Student {
		for _, degree := range d.Joint.RowSums() {
			m.mostGain = append(m.mostGain, T(0.5/(degree*float64(y.Rows))))
		}
	}
	return m
}

// positions returns a copy of the layout, in the order of the start.
func (m *mover[T]) positions() linalg.Dense {
	out := linalg.New[float64](m.y.Rows, m.y.Cols)
	for at, i := range m.rows {
		for c, v := range m.y.Row(at) {
			out.Set(int(i), c, float64(v))
		}
	}
	return out
}

// renumber makes point order[i] the i-th. A nil order changes nothing.
func (m *mover[T]) renumber(order []int32) {
	if order == nil {
		return
	}
	permute(m.rows, order)
	for _, state := range [][]T{m.y.Data, m.velocity, m.gain, m.mostGain} {
		permute(state, order)
	}
}

// permute cuts s into len(order) equal runs, and makes run order[i] the i-th.
func permute[T any](s []T, order []int32) {
	old, size := slices.Clone(s), len(s)/len(order)
	for at, i := range order {
		copy(s[at*size:], old[int(i)*size:][:size])
	}
}

func (m *mover[T]) move(ctx context.Context, step int, f *forces[T]) error {
	exaggeration := 1.0
	if step < m.EarlySteps {
		exaggeration = m.Exaggeration
	}
	rate := 4 * m.LearningRate
	if rate == 0 {
		rate = float64(m.y.Rows) / exaggeration // Belkina and others, 2019
	}
	whole := stride[T]{pull: T(rate * exaggeration), push: T(rate / f.total), mostGain: math.MaxFloat32}
	err := parallel.For(ctx, m.y.Rows, 2048, func(lo, hi int) {
		s, together := whole, hi-lo
		if m.mostGain != nil {
			together = 1
		}
		for i := lo; i < hi; i += together {
			if m.mostGain != nil {
				s.mostGain = m.mostGain[i]
			}
			at := i * m.y.Stride
			m.advance(m.y.Data[at:][:together*m.y.Stride], m.velocity[at:], m.gain[at:], f.attraction.Data[at:], f.repulsion.Data[at:], &s)
		}
	})
	if step%10 == 9 {
		m.recenter()
	}
	return err
}

func clamp[T linalg.Float](v, lo, hi T) T {
	if v > hi {
		return hi
	}
	if v < lo {
		return lo
	}
	return v
}

// recenter keeps the layout about the origin. Exaggeration shrinks data without
// clusters towards a point, where rounding would merge the rows for good; forces
// are linear at that scale, so widening such an axis changes nothing else.
func (m *mover[T]) recenter() {
	const leastSpread = 1e-5
	for c := range m.y.Cols {
		mean, spread := columnMoments(m.y, c)
		stretch := T(1)
		if 0 < spread && spread < leastSpread {
			stretch = T(leastSpread / spread)
		}
		for at := c; at < len(m.y.Data); at += m.y.Stride {
			m.y.Data[at] = (m.y.Data[at] - T(mean)) * stretch
			m.velocity[at] *= stretch
		}
	}
}

// columnMoments returns the mean and standard deviation of a column.
func columnMoments[T linalg.Float](m linalg.Matrix[T], c int) (mean, spread float64) {
	for i := range m.Rows {
		mean += float64(m.At(i, c))
	}
	mean /= float64(m.Rows)
	for i := range m.Rows {
		gap := float64(m.At(i, c)) - mean
		spread += gap * gap
	}
	return mean, math.Sqrt(spread / float64(m.Rows))
}
