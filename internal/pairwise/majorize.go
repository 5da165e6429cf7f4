package pairwise

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// Majorize is one step of SMACOF for a table of target distances near 1 in
// size. It returns the stress of layout, which has one column for each point,
// and the layout's Guttman transform, whose stress is no greater.
func (t *Table) Majorize(ctx context.Context, layout linalg.Dense) (stress float64, next linalg.Dense, err error) {
	k := layout.Rows
	sums := linalg.New[float64](k+1, t.n) // the last row gathers each point's stress
	err = t.accumulate(ctx, sums, 1, func(part tile, down, across linalg.Dense) {
		at, pull := make([]float64, k), make([]float64, k*pullLanes)
		for i := range part.Rows {
			first := 0
			if part.i == part.j {
				first = i + 1
			}
			if first == part.Cols {
				break
			}
			for c := range at {
				at[c] = layout.At(c, part.i+i)
			}
			down.Set(k, i, guttman(part.Row(i)[first:], at, layout.Data[part.j+first:], layout.Stride, pull, across.Data[first:], across.Stride))
			for c := range at {
				lanes := (*[pullLanes]float64)(pull[c*pullLanes:])
				down.Set(c, i, (lanes[0]+lanes[1])+(lanes[2]+lanes[3]))
				clear(lanes[:])
			}
		}
	})
	next = sums.RowRange(0, k)
	floats.Scale(1/float64(t.n), next.Data)
	return floats.Sum(sums.Row(k)), next, err
}
