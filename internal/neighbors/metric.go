package neighbors

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Metric is a way to measure the distance between two rows.
type Metric int

const (
	// Euclidean is the straight-line distance.
	Euclidean Metric = iota
	// Cosine is one minus the cosine of the angle. A row of zeros is at 0 from
	// other such rows and at 1 from the rest.
	Cosine
	// Manhattan is the sum of absolute differences.
	Manhattan
	// Precomputed says that the matrix already holds distances.
	Precomputed
)

// String returns the name of the metric.
func (m Metric) String() string {
	if m < Euclidean || m > Precomputed {
		return fmt.Sprintf("Metric(%d)", int(m))
	}
	return [...]string{"Euclidean", "Cosine", "Manhattan", "Precomputed"}[m]
}

// Check returns an error unless m is one of the four.
func (m Metric) Check() error {
	if m < Euclidean || m > Precomputed {
		return fmt.Errorf("the metric is %v, but must be Euclidean, Cosine, Manhattan or Precomputed", m)
	}
	return nil
}

// Distance measures from a to b in float64, without overflow or underflow on
// the way. It must not be called on Precomputed.
func (m Metric) Distance(a, b []float64) float64 {
	switch m {
	case Cosine:
		return cosine(a, b, inverseNorm(a), inverseNorm(b))
	case Manhattan:
		return absoluteGap(a, b)
	default:
		return euclidean(a, b)
	}
}

func euclidean(a, b []float64) float64 {
	if sum := squaredGap(a, b, 1, 1); sum > 1e-280 && sum <= math.MaxFloat64 {
		return math.Sqrt(sum)
	}
	return floats.Distance(a, b, 2) // slower, but rescales as it goes
}

// cosine takes half the squared gap between unit vectors, which keeps small
// angles that 1 − a·b would round away.
func cosine(a, b []float64, inverseA, inverseB float64) float64 {
	if (inverseA == 0) != (inverseB == 0) {
		return 1
	}
	return squaredGap(a, b, inverseA, inverseB) / 2
}

// inverseNorm returns 1/|a|, or 0 for a row too short to have a direction.
func inverseNorm(a []float64) float64 {
	norm := math.Sqrt(squaredGap(a, a, 1, 0))
	if norm < 1e-140 || norm > math.MaxFloat64 {
		norm = floats.Norm(a, 2)
	}
	if inverse := 1 / norm; inverse <= math.MaxFloat64 {
		return inverse
	}
	return 0
}

// points is a matrix of n rows and d columns, ready for exact distances.
type points struct {
	n, d, stride int
	data         []float64
	inverseNorm  []float64 // for Cosine only
}

func newPoints(x *mat.Dense, metric Metric) *points {
	raw := x.RawMatrix()
	p := &points{n: raw.Rows, d: raw.Cols, stride: raw.Stride, data: raw.Data}
	if metric == Cosine {
		p.inverseNorm = make([]float64, p.n)
		for i := range p.inverseNorm {
			p.inverseNorm[i] = inverseNorm(p.row(i))
		}
	}
	return p
}

func (p *points) row(i int) []float64 { return p.data[i*p.stride:][:p.d] }

// distance measures from query i to reference row j.
func (s *search) distance(i, j int) float64 {
	if s.metric == Cosine {
		return cosine(s.query.row(i), s.ref.row(j), s.query.inverseNorm[i], s.ref.inverseNorm[j])
	}
	return s.metric.Distance(s.query.row(i), s.ref.row(j))
}
