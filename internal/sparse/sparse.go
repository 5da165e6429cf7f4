// Package sparse solves the large, sparse, symmetric systems of locally linear
// embedding, by a multifrontal Cholesky factorisation in minimum-degree order.
package sparse

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// Matrix is a square matrix stored as compressed rows. A row's entries may be
// in any order, but no column may appear twice.
type Matrix struct {
	Start  []int // row i owns Start[i]:Start[i+1] of the slices below
	Column []int32
	Value  []float64
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.Start) - 1 }

// Row returns the entries of row i, without copying.
func (m *Matrix) Row(i int) (column []int32, value []float64) {
	lo, hi := m.Start[i], m.Start[i+1]
	return m.Column[lo:hi:hi], m.Value[lo:hi:hi]
}

func (m *Matrix) transpose() *Matrix {
	n := m.Len()
	t := &Matrix{Start: make([]int, n+1), Column: make([]int32, len(m.Column)), Value: make([]float64, len(m.Value))}
	for _, j := range m.Column {
		t.Start[j+1]++
	}
	for j := range n {
		t.Start[j+1] += t.Start[j]
	}
	next := slices.Clone(t.Start)
	for i := range n {
		column, value := m.Row(i)
		for e, j := range column {
			t.Column[next[j]], t.Value[next[j]] = int32(i), value[e]
			next[j]++
		}
	}
	return t
}

// bytesPerEntry covers an entry of a growing matrix, and its copy in a Plan.
const bytesPerEntry = 32

// Gram returns mᵀm, or an error if that will not fit in memory.
func (m *Matrix) Gram(ctx context.Context) (*Matrix, error) {
	n, t := m.Len(), m.transpose()
	g := &Matrix{Start: make([]int, n+1)}
	position := slices.Repeat([]int{-1}, n) // of the latest entry in each column
	for j := 0; j < n && ctx.Err() == nil; j++ {
		rows, weights := t.Row(j)
		for r, i := range rows {
			column, value := m.Row(int(i))
			for e, c := range column {
				if position[c] < g.Start[j] {
					position[c] = len(g.Column)
					g.Column, g.Value = append(g.Column, c), append(g.Value, 0)
				}
				g.Value[position[c]] += weights[r] * value[e]
			}
		}
		g.Start[j+1] = len(g.Column)
		if j%1024 == 1023 { // the rows so far show how large the whole will be
			if err := memory.Check(bytesPerEntry*float64(len(g.Column))*float64(n)/float64(j+1), "the sparse matrix"); err != nil {
				return nil, err
			}
		}
	}
	return g, ctx.Err()
}
