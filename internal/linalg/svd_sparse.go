package linalg

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// TopSparseSVD is TopSVD of (s - shift)·scale, either of which may be nil. It
// forms neither that matrix nor its Gram matrix.
func TopSparseSVD(ctx context.Context, s *Sparse, shift, scale []float64, rank Rank) (SVD, error) {
	rows, cols := s.Len(), s.Cols
	if err := checkSparseFits(s, rank.Count); err != nil {
		return SVD{}, err
	}
	a, err := newTallSparse(ctx, s, shift, scale)
	if err != nil {
		return SVD{}, err
	}
	// To reach a share, it tries ever more values.
	for k := cmp.Or(rank.Count, min(32, a.cols)); ; k = min(2*k, a.cols) {
		if err := checkSparseFits(s, k); err != nil {
			return SVD{}, err
		}
		t, err := a.operator(ctx, k).svd(ctx, k)
		if err != nil {
			return SVD{}, err
		}
		if rank.Count == 0 {
			squares := floats.MulTo(make([]float64, k), t.Values, t.Values)
			kept := rank.of(append(squares, max(0, a.squaredNorm()-floats.Sum(squares))))
			if kept > k && k < a.cols && t.Values[k-1] > 0 {
				continue
			}
			kept = min(kept, k)
			t = SVD{t.Values[:kept], Clone(t.Scores.ColRange(0, kept)), Clone(t.Axes.ColRange(0, kept))}
		}
		if rows < cols {
			return t.transposed(ctx)
		}
		return t, nil
	}
}

func checkSparseFits(s *Sparse, k int) error {
	short, long := float64(min(s.Len(), s.Cols)), float64(max(s.Len(), s.Cols))
	basis := min(float64(basisSize(k, sparseBlock)), short)
	bytes := 8 * (long*float64(k+3) + 3*short*basis + 3*float64(len(s.Value)))
	if err := memory.Check(bytes, fmt.Sprintf("finding %d components of a sparse %d×%d matrix", k, s.Len(), s.Cols)); err != nil {
		return fmt.Errorf("%w; ask for fewer by a smaller k, such as 100", err)
	}
	return nil
}

// tallSparse is the matrix rows - u·wᵀ, which has no more columns than rows.
type tallSparse struct {
	rows *csr.Matrix[float64]
	cols int
	u, w []float64
}

// newTallSparse returns (s - shift)·scale, or its transpose if that is taller.
func newTallSparse(ctx context.Context, s *Sparse, shift, scale []float64) (*tallSparse, error) {
	rows, implicit := &s.Matrix, make([]float64, s.Cols)
	copy(implicit, shift)
	// Only a column without zeros can lie far from the origin for its spread. It
	// is shifted entry by entry, which keeps its digits.
	counts := s.columnCounts()
	if scale != nil || shift != nil && slices.Contains(counts, s.Len()) {
		rows = &csr.Matrix[float64]{Start: s.Start, Index: s.Index, Value: slices.Clone(s.Value)}
		for e, j := range s.Index {
			if counts[j] == s.Len() {
				rows.Value[e] -= implicit[j]
			}
			if scale != nil {
				rows.Value[e] *= scale[j]
			}
		}
		for j, count := range counts {
			if count == s.Len() {
				implicit[j] = 0
			} else if scale != nil {
				implicit[j] *= scale[j]
			}
		}
	}
	ones := slices.Repeat([]float64{1}, s.Len())
	if s.Len() >= s.Cols {
		return &tallSparse{rows, s.Cols, ones, implicit}, nil
	}
	rows, err := rows.Transpose(ctx, s.Cols)
	return &tallSparse{rows, s.Len(), implicit, ones}, err
}

func (a *tallSparse) squaredNorm() float64 {
	square := Dot(a.u, a.u) * Dot(a.w, a.w)
	a.rows.DoNonZero(func(i, j int, v float64) { square += v * (v - 2*a.u[i]*a.w[j]) })
	return square
}

// sparseBlock vectors are multiplied at once. More would need more steps in all,
// and no longer stay in the cache.
const sparseBlock = 4

func (a *tallSparse) operator(ctx context.Context, k int) tallOperator {
	// The rows are cut into parts of equally many entries, whose sums are kept apart.
	entries := len(a.rows.Value)
	sums := make([]Dense, min(max(entries/max(16*a.cols, 1<<15), 1), 16))
	cut := func(part int) int {
		if part == len(sums) {
			return a.rows.Len()
		}
		row, _ := slices.BinarySearch(a.rows.Start, part*entries/len(sums))
		return row
	}
	for part := range sums {
		sums[part] = New[float64](a.cols, sparseBlock)
	}
	gram := func(x Dense) error {
		shift, back := weighRows(a.w, x), make([][sparseBlock]float64, len(sums))
		err := parallel.For(ctx, len(sums), 1, func(part, _ int) {
			clear(sums[part].Data)
			lo, hi := cut(part), cut(part+1)
			back[part] = simd.SparseGram(a.rows.Start[lo:hi+1], a.rows.Index, a.rows.Value, a.u[lo:hi], [sparseBlock]float64(shift), x.Data, sums[part].Data)
		})
		copy(x.Data, sums[0].Data)
		for part := 1; part < len(sums); part++ {
			Axpy(1, sums[part].Data, x.Data)
			Axpy(1, back[part][:], back[0][:])
		}
		for j, w := range a.w {
			for c, v := range back[0] {
				x.Data[j*sparseBlock+c] -= w * v
			}
		}
		return err
	}
	return tallOperator{
		Operator: Operator{Size: a.cols, Block: sparseBlock},
		passes:   (5*k + 60) / sparseBlock,
		gram: func(x Dense, _ bool) error {
			block := New[float64](a.cols, sparseBlock)
			for lo := 0; lo < x.Cols; lo += sparseBlock {
				part := x.ColRange(lo, min(lo+sparseBlock, x.Cols))
				Copy(block.ColRange(0, part.Cols), part)
				if err := gram(block); err != nil {
					return err
				}
				Copy(part, block.ColRange(0, part.Cols))
			}
			return nil
		},
		times: func(axes Dense) (Dense, error) { return mulSparse(ctx, a.rows, nil, a.u, a.w, axes) },
	}
}

// weighRows returns wᵀ·m.
func weighRows(w []float64, m Dense) []float64 {
	sum := make([]float64, m.Cols)
	for j, weight := range w {
		if weight != 0 {
			Axpy(weight, m.Row(j), sum)
		}
	}
	return sum
}

// Times returns (s - shift)·scale·b. Either list may be nil. A row of the result
// depends on no other row of s.
func (s Samples) Times(ctx context.Context, shift, scale []float64, b Dense) (Dense, error) {
	if s.Sparse == nil {
		return MulRows(ctx, s.Standardized(shift, scale), b)
	}
	if shift != nil && scale != nil {
		shift = floats.MulTo(make([]float64, s.Cols), shift, scale)
	}
	return mulSparse(ctx, &s.Sparse.Matrix, scale, slices.Repeat([]float64{1}, s.Rows), shift, b)
}

// mulSparse returns (rows·scale - u·wᵀ)·b.
func mulSparse(ctx context.Context, rows *csr.Matrix[float64], scale, u, w []float64, b Dense) (Dense, error) {
	product, shift := New[float64](rows.Len(), b.Cols), weighRows(w, b)
	return product, parallel.For(ctx, rows.Len(), 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index, value := rows.Row(i)
			out := product.Row(i)
			for e, j := range index {
				v := value[e]
				if scale != nil {
					v *= scale[j]
				}
				Axpy(v, b.Row(int(j)), out)
			}
			Axpy(-u[i], shift, out)
		}
	})
}
