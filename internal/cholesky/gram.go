// Package cholesky solves the large, sparse, symmetric systems of locally linear
// embedding, by a multifrontal Cholesky factorisation in minimum-degree order.
package cholesky

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// Matrix is square. A row's entries may be in any order.
type Matrix = csr.Matrix[float64]

// bytesPerEntry covers an entry of a growing matrix, and its copy in a Plan.
const bytesPerEntry = 32

// Gram returns mᵀm, or an error if that will not fit in memory.
func Gram(ctx context.Context, m *Matrix) (*Matrix, error) {
	n := m.Len()
	t, err := m.Transpose(ctx, n)
	if err != nil {
		return nil, err
	}
	g := &Matrix{Start: make([]int, n+1)}
	position := slices.Repeat([]int{-1}, n) // of the latest entry in each column
	for j := 0; j < n && ctx.Err() == nil; j++ {
		rows, weights := t.Row(j)
		for r, i := range rows {
			column, value := m.Row(int(i))
			for e, c := range column {
				if position[c] < g.Start[j] {
					position[c] = len(g.Index)
					g.Index, g.Value = append(g.Index, c), append(g.Value, 0)
				}
				g.Value[position[c]] += weights[r] * value[e]
			}
		}
		g.Start[j+1] = len(g.Index)
		if j%1024 == 1023 { // the rows so far show how large the whole will be
			if err := memory.Check(bytesPerEntry*float64(len(g.Index))*float64(n)/float64(j+1), "the sparse matrix"); err != nil {
				return nil, err
			}
		}
	}
	return g, ctx.Err()
}
