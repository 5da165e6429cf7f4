package pairwise

import (
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// Reach is the greatest squared distance of a point from the mean, in units, for a Euclidean ruler.
func (r *Ruler) Reach() float64 { return slices.Max(r.to.norms) }

// Distinct is at most the number of different points, for a Euclidean ruler.
func (r *Ruler) Distinct() int { return len(slices.Compact(slices.Sorted(slices.Values(r.to.norms)))) }

// Thinned returns the Euclidean ruler that keeps only every so many of the rows
// of r's tables, and of their columns.
func (r *Ruler) Thinned(rowStep, colStep int) *Ruler {
	other := *r
	other.from, other.to, other.within = r.from.every(rowStep), r.to.every(colStep), r.within && rowStep == colStep
	return &other
}

func (p points) every(step int) points {
	thin := func(m linalg.Dense) linalg.Dense {
		m.Rows, m.Stride = m.Rows/step, m.Stride*step
		return m
	}
	return points{thin(p.Dense), thin(p.centered), linalg.Clone(thin(linalg.Wrap(p.Rows, 1, p.norms))).Data}
}
