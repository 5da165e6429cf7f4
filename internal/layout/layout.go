// Package layout places the vertices of an affinity graph in a few dimensions:
// the starts and the optimisers of SNE, t-SNE and UMAP.
//
// Every step reads the positions of the step before, and sums are taken in a
// fixed order, so results have the same bits for any number of threads.
package layout

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Schedule says how long an optimiser runs, and who watches it.
type Schedule struct {
	Steps int
	// Watch, if not nil, gets a copy of the positions at the start, after each
	// Every steps and at the end. It runs on the caller's goroutine.
	Watch func(step int, positions linalg.Dense)
	Every int
}

// reached reports that the given number of steps are done.
func (s Schedule) reached(ctx context.Context, step int, positions func() linalg.Dense) error {
	if s.Watch != nil && (step%s.Every == 0 || step == s.Steps) {
		s.Watch(step, positions())
	}
	return progress.Report(ctx, "layout", step, s.Steps)
}

// convert copies m to another precision and stride.
func convert[To, From linalg.Float](m linalg.Matrix[From], stride int) linalg.Matrix[To] {
	out := linalg.New[To](m.Rows, stride)
	out.Cols = m.Cols
	for i := range m.Rows {
		for c, v := range m.Row(i) {
			out.Set(i, c, To(v))
		}
	}
	return out
}

func squaredGap(a, b []float64) (sum float64) {
	for c, v := range a {
		sum += (v - b[c]) * (v - b[c])
	}
	return sum
}
