// Package sparse solves the large, sparse, symmetric systems of locally linear
// embedding, by a multifrontal Cholesky factorisation in minimum-degree order.
package sparse

import (
	"context"
	"slices"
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

// Gram returns mᵀm.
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
	}
	return g, ctx.Err()
}
