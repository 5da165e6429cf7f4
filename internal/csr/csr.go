// Package csr holds the one type for matrices in compressed rows: sparse data,
// lists of neighbours and weighted graphs.
package csr

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Matrix stores some entries of each row. No column appears twice in a row.
type Matrix[T float32 | float64] struct {
	Start []int   // row i owns Start[i]:Start[i+1] of the slices below
	Index []int32 // each entry's column
	Value []T
}

// New returns a matrix of zeros whose rows start at the given entries.
func New[T float32 | float64](start []int) *Matrix[T] {
	entries := start[len(start)-1]
	return &Matrix[T]{Start: start, Index: memory.Make[int32](entries), Value: memory.Make[T](entries)}
}

// Starts turns the rows' sizes, stored from place 1 on, into their starts.
func Starts(sizes []int) []int {
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
	return sizes
}

// Len returns the number of rows.
func (m *Matrix[T]) Len() int { return len(m.Start) - 1 }

// Row returns the columns and values of row i, without copying.
func (m *Matrix[T]) Row(i int) (index []int32, value []T) {
	lo, hi := m.Start[i], m.Start[i+1]
	return m.Index[lo:hi:hi], m.Value[lo:hi:hi]
}

// RowSums returns the sum of each row.
func (m *Matrix[T]) RowSums() []float64 {
	sums := make([]float64, m.Len())
	for i := range sums {
		_, value := m.Row(i)
		for _, v := range value {
			sums[i] += float64(v)
		}
	}
	return sums
}

// Transpose returns the transpose of a matrix with so many columns. Each of its
// rows is in rising order.
func (m *Matrix[T]) Transpose(ctx context.Context, cols int) (*Matrix[T], error) {
	sizes := make([]int, cols+1)
	for _, j := range m.Index {
		sizes[j+1]++
	}
	t := New[T](Starts(sizes))
	return t, m.TransposeInto(ctx, t)
}

// TransposeInto is Transpose into a matrix whose Start is already right.
func (m *Matrix[T]) TransposeInto(ctx context.Context, t *Matrix[T]) error {
	// The scattered writes take the time, so each worker reads all, and writes some columns.
	next, cols := slices.Clone(t.Start), t.Len()
	workers := min(parallel.Workers(), 4, 1+len(m.Index)>>20)
	return parallel.For(ctx, cols, cols/workers+1, func(lo, hi int) {
		var ours []int32
		for i := 0; i < m.Len() && (i%1024 != 0 || ctx.Err() == nil); i++ {
			index, value := m.Row(i)
			count := 0
			ours = slices.Grow(ours[:0], len(index))[:len(index)]
			for e, j := range index {
				if ours[count] = int32(e); uint(int(j)-lo) < uint(hi-lo) {
					count++
				}
			}
			for _, e := range ours[:count] {
				j := index[e]
				t.Index[next[j]], t.Value[next[j]] = int32(i), value[e]
				next[j]++
			}
		}
	})
}

// At returns an entry of a matrix whose rows are in rising order.
func (m *Matrix[T]) At(i, j int) float64 {
	index, value := m.Row(i)
	if e, found := slices.BinarySearch(index, int32(j)); found {
		return float64(value[e])
	}
	return 0
}

// DoNonZero calls f for each entry, row by row.
func (m *Matrix[T]) DoNonZero(f func(i, j int, v float64)) {
	for i := range m.Len() {
		index, value := m.Row(i)
		for e, j := range index {
			f(i, int(j), float64(value[e]))
		}
	}
}

// Valid says whether the three lists, which may come from a file, describe a
// matrix with so many columns.
func (m *Matrix[T]) Valid(cols int) bool {
	return len(m.Start) > 0 && m.Start[0] == 0 && slices.IsSorted(m.Start) && m.Start[m.Len()] == len(m.Index) && len(m.Index) == len(m.Value) &&
		cols <= math.MaxInt32 && !slices.ContainsFunc(m.Index, func(j int32) bool { return j < 0 || int(j) >= cols })
}

// Sorted says whether every row is in rising order.
func (m *Matrix[T]) Sorted() bool {
	for i := range m.Len() {
		if index, _ := m.Row(i); !slices.IsSorted(index) {
			return false
		}
	}
	return true
}

// Append adds a row.
func (m *Matrix[T]) Append(index []int32, value []T) {
	m.Index, m.Value = append(m.Index, index...), append(m.Value, value...)
	m.Start = append(m.Start, len(m.Index))
}
