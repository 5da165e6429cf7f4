package layout

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// A mover takes the steps of a descent, with momentum and a gain for each
// coordinate that grows while the gradient keeps its sign.
type mover[T linalg.Float] struct {
	*Descent
	y              linalg.Matrix[T]
	rows           []int32 // each point's number in the start
	velocity, gain []T     // laid out like y
	// A Gaussian's attraction is a spring, which a long step makes ring ever
	// louder. So there each row's gain is capped by the inverse of its stiffness.
	mostGain []T
}

func newMover[T linalg.Float](d *Descent, y linalg.Matrix[T]) *mover[T] {
	m := &mover[T]{Descent: d, y: y, rows: ranking.Identity(y.Rows), velocity: make([]T, len(y.Data)), gain: make([]T, len(y.Data)), mostGain: make([]T, y.Rows)}
	fill(m.gain, 1)
	for i, degree := range d.Joint.RowSums() {
		if m.mostGain[i] = math.MaxFloat32; d.Model != Student {
			m.mostGain[i] = T(0.5 / (degree * float64(y.Rows)))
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
	const momentum, leastGain, longestStep = 0.8, 0.01, 5
	exaggeration := 1.0
	if step < m.EarlySteps {
		exaggeration = m.Exaggeration
	}
	rate := 4 * m.LearningRate
	if rate == 0 {
		rate = float64(m.y.Rows) / exaggeration // Belkina and others, 2019
	}
	pull, push := T(rate*exaggeration), T(rate/f.total)
	// The gain's change is looked up, since a branch on the sign cannot be predicted.
	factor, increment := [2]T{0.8, 1}, [2]T{0, 0.2}
	err := parallel.For(ctx, m.y.Rows, 4096, func(lo, hi int) {
		y, velocity, gain, attraction, repulsion := m.y.Data, m.velocity, m.gain, f.attraction.Data, f.repulsion.Data
		for i := lo; i < hi; i++ {
			for at, end := i*m.y.Stride, i*m.y.Stride+m.y.Cols; at < end; at++ {
				gradient := pull*attraction[at] - push*repulsion[at]
				downhill := math.Float32bits(float32(gradient*velocity[at])) >> 31
				g := clamp(gain[at]*factor[downhill]+increment[downhill], leastGain, m.mostGain[i])
				v := clamp(momentum*velocity[at]-g*gradient, -longestStep, longestStep)
				gain[at], velocity[at] = g, v
				y[at] += v
			}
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
