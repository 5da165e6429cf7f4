package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// makeReflector replaces x by the vector u for which (I - tau·u·uᵀ)·x is zero
// but for its last element, which it returns as beta.
func makeReflector(x []float64) (tau, beta float64) {
	last := len(x) - 1
	alpha, rest := x[last], Norm(x[:last])
	x[last] = 1
	if rest < tiny {
		return 0, alpha
	}
	beta = -math.Copysign(math.Hypot(alpha, rest), alpha)
	floats.Scale(1/(alpha-beta), x[:last])
	return (beta - alpha) / beta, beta
}

// reflectors is an orthogonal matrix, as a sequence of reflections I - tau·u·uᵀ.
type reflectors struct {
	vectors     Dense // one u in each row
	taus        []float64
	firstLength int // row i is zero from element firstLength+i on
}

// apply reflects the columns of z in each vector, first to last. A block of
// reflections becomes two matrix products and a small triangular solve.
func (r reflectors) apply(ctx context.Context, z Dense) error {
	const block = 48
	size := min(block, len(r.taus))
	allOverlaps, allAmounts := New[float64](size, size), New[float64](size, z.Cols)
	for lo := 0; lo < len(r.taus); lo += block {
		hi := min(lo+block, len(r.taus))
		u := r.vectors.Slice(lo, hi, 0, r.firstLength+hi-1)
		moved, overlaps, amounts := z.RowRange(0, u.Cols), allOverlaps.Slice(0, u.Rows, 0, u.Rows), allAmounts.RowRange(0, u.Rows)
		if err := Syrk(ctx, 1, u, 0, overlaps); err != nil {
			return err
		}
		if err := Gemm(ctx, 1, u, moved, 0, amounts); err != nil {
			return err
		}
		for i := range u.Rows {
			for j := range i {
				Axpy(-overlaps.At(j, i), amounts.Row(j), amounts.Row(i))
			}
			floats.Scale(r.taus[lo+i], amounts.Row(i))
		}
		if err := Gemm(ctx, -1, u.T(), amounts, 1, moved); err != nil {
			return err
		}
	}
	return nil
}

// Complete overwrites the columns of q from the given one on with unit vectors
// at right angles to each other and to the earlier columns. It looks for them
// among the vectors that are zero below row q.Cols, where there is always room,
// so the cost does not grow with the number of rows.
func Complete(ctx context.Context, q Dense, known int) error {
	n := q.Cols
	if known == n {
		return nil
	}
	// A QL factorisation of the known columns, from the last of them to the first.
	free := n - known
	columns := Clone(q.Slice(0, n, 0, known).T())
	r := reflectors{vectors: columns, taus: make([]float64, known), firstLength: free + 1}
	for i := known - 1; i >= 0; i-- {
		u := columns.Row(i)[:free+i+1]
		clear(columns.Row(i)[len(u):])
		r.taus[i], _ = makeReflector(u)
		if err := parallel.For(ctx, i, parallel.Grain(n), func(lo, hi int) {
			for j := lo; j < hi; j++ {
				Axpy(-r.taus[i]*Dot(u, columns.Row(j)), u, columns.Row(j))
			}
		}); err != nil {
			return err
		}
	}
	fresh := q.ColRange(known, n)
	for i := range fresh.Rows {
		clear(fresh.Row(i))
	}
	Copy(fresh.RowRange(0, free), identity(free))
	return r.apply(ctx, fresh)
}
