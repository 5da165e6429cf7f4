package linalg

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// Sparse is a matrix that stores only the entries that are not zero, those of
// each row in rising order of column.
type Sparse struct {
	csr.Matrix[float64]
	Cols int
}

// Samples are some rows in either form. If they are sparse, Dense has their
// shape but no elements.
type Samples struct {
	Dense
	Sparse *Sparse
}

// Samples returns the rows of s.
func (s *Sparse) Samples() Samples { return Samples{Dense{Rows: s.Len(), Cols: s.Cols}, s} }

// NewSparse gathers the entries that visit lists, in any order, and adds up those
// that share a place. It calls visit twice.
func NewSparse(rows, cols int, visit func(entry func(i, j int, v float64))) (*Sparse, error) {
	if max(rows, cols) > math.MaxInt32 {
		return nil, fmt.Errorf("a sparse matrix of %d×%d is over the limit of %d rows or columns", rows, cols, math.MaxInt32)
	}
	if err := memory.Check(16*float64(rows), fmt.Sprintf("a sparse matrix of %d rows", rows)); err != nil {
		return nil, err
	}
	var outside error
	sizes := make([]int, rows+1)
	visit(func(i, j int, _ float64) {
		if i >= 0 && i < rows && j >= 0 && j < cols {
			sizes[i+1]++
		} else if outside == nil {
			outside = fmt.Errorf("row %d, column %d is outside the %d×%d matrix; both count from 0", i, j, rows, cols)
		}
	})
	if outside != nil {
		return nil, outside
	}
	start := csr.Starts(sizes)
	if err := memory.Check(12*float64(start[rows]), fmt.Sprintf("a sparse matrix of %d entries", start[rows])); err != nil {
		return nil, err
	}
	s, next := &Sparse{*csr.New[float64](start), cols}, slices.Clone(start)
	visit(func(i, j int, v float64) {
		s.Index[next[i]], s.Value[next[i]] = int32(j), v
		next[i]++
	})
	s.Tidy()
	return s, nil
}

// Tidy sorts each row, adds up the entries that share a place, and drops zeros.
func (s *Sparse) Tidy() {
	type entry struct {
		column int32
		value  float64
	}
	var row []entry
	kept := 0
	for i := range s.Len() {
		index, value := s.Row(i)
		row, s.Start[i] = row[:0], kept
		for e, j := range index {
			row = append(row, entry{j, value[e]})
		}
		if !slices.IsSorted(index) {
			slices.SortStableFunc(row, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		}
		for e, at := range row {
			if e+1 < len(row) && row[e+1].column == at.column {
				row[e+1].value += at.value
			} else if at.value != 0 {
				s.Index[kept], s.Value[kept] = at.column, at.value
				kept++
			}
		}
	}
	s.Start[s.Len()], s.Index, s.Value = kept, s.Index[:kept], s.Value[:kept]
}

// Clone returns a copy.
func (s *Sparse) Clone() *Sparse {
	return &Sparse{csr.Matrix[float64]{Start: slices.Clone(s.Start), Index: slices.Clone(s.Index), Value: slices.Clone(s.Value)}, s.Cols}
}

// Expand returns rows [lo, hi) as a dense matrix.
func (s *Sparse) Expand(lo, hi int) Dense {
	m := New[float64](hi-lo, s.Cols)
	for i := range m.Rows {
		index, value := s.Row(lo + i)
		for e, j := range index {
			m.Set(i, int(j), value[e])
		}
	}
	return m
}

// Compress returns the rows in sparse form.
func (s Samples) Compress() (*Sparse, error) {
	if s.Sparse != nil {
		return s.Sparse, nil
	}
	return NewSparse(s.Rows, s.Cols, func(entry func(i, j int, v float64)) {
		for i := range s.Rows {
			for j, v := range s.Row(i) {
				if v != 0 {
					entry(i, j, v)
				}
			}
		}
	})
}

func (s *Sparse) columnCounts() []int {
	counts := make([]int, s.Cols)
	for _, j := range s.Index {
		counts[j]++
	}
	return counts
}

// DescribeSparse is Describe for a sparse matrix.
func DescribeSparse(s *Sparse) (Summary, error) {
	if err := memory.Check(48*float64(s.Cols), fmt.Sprintf("describing %d columns", s.Cols)); err != nil {
		return Summary{}, err
	}
	counts := s.columnCounts()
	scale, origin := make([]float64, s.Cols), make([]float64, s.Cols)
	for e, j := range s.Index {
		if scale[j] = max(scale[j], math.Abs(s.Value[e])); counts[j] == s.Len() {
			origin[j] = s.Value[e] // measuring from a member keeps the squares from cancelling
		}
	}
	for j, greatest := range scale {
		scale[j] = UnitScale(greatest)
		origin[j] *= scale[j]
	}
	summary := Summary{Rows: s.Len(), Mean: make([]float64, s.Cols), Residue: origin, Deviation: make([]float64, s.Cols)}
	for e, j := range s.Index {
		v := s.Value[e]*scale[j] - origin[j]
		summary.Mean[j] += v
		summary.Deviation[j] += v * v
	}
	for j := range s.Cols {
		if err := summary.finish(j, origin[j], scale[j]); err != nil {
			return Summary{}, err
		}
	}
	return summary, nil
}
