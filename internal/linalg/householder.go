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

// reflectorBlock is the number of reflections that are made at once.
const reflectorBlock = 96

// block returns u and t for which I - uᵀ·t·u makes reflections lo to hi, in that order.
func (r reflectors) block(ctx context.Context, lo, hi int) (u, t Dense, err error) {
	u, t = r.vectors.Slice(lo, hi, 0, r.firstLength+hi-1), identity(hi-lo)
	overlaps := New[float64](u.Rows, u.Rows)
	err = Syrk(ctx, 1, u, 0, overlaps)
	for i := range u.Rows {
		for j := range i {
			Axpy(-overlaps.At(j, i), t.Row(j)[:j+1], t.Row(i))
		}
		floats.Scale(r.taus[lo+i], t.Row(i))
	}
	return u, t, err
}

// apply reflects the columns of z in each vector, first to last.
func (r reflectors) apply(ctx context.Context, z Dense) error {
	size := min(reflectorBlock, len(r.taus))
	allAlong, allAmounts := New[float64](size, z.Cols), New[float64](size, z.Cols)
	for lo := 0; lo < len(r.taus); lo += size {
		u, t, err := r.block(ctx, lo, min(lo+size, len(r.taus)))
		if err != nil {
			return err
		}
		moved, along, amounts := z.RowRange(0, u.Cols), allAlong.RowRange(0, u.Rows), allAmounts.RowRange(0, u.Rows)
		if err := Gemm(ctx, 1, u, moved, 0, along); err != nil {
			return err
		}
		if err := Gemm(ctx, 1, t, along, 0, amounts); err != nil {
			return err
		}
		if err := Gemm(ctx, -1, u.T(), amounts, 1, moved); err != nil {
			return err
		}
	}
	return nil
}

// triangularize writes a, which is no taller than wide, as [0 triangle]·Q, and
// leaves in it the vectors of Q. The triangle is an upper one.
func triangularize(ctx context.Context, a Dense) (q reflectors, triangle Dense, err error) {
	q = reflectors{vectors: a, taus: make([]float64, a.Rows), firstLength: a.Cols - a.Rows + 1}
	triangle = New[float64](a.Rows, a.Rows)
	return q, triangle, q.clearRows(ctx, 0, a.Rows, triangle)
}

// clearRows turns rows lo to hi into reflections, from the last to the first,
// and moves what each leaves of its row to the triangle.
func (r reflectors) clearRows(ctx context.Context, lo, hi int, triangle Dense) error {
	const fewRows = 8
	if hi-lo <= fewRows {
		for i := hi - 1; i >= lo; i-- {
			row := r.vectors.Row(i)
			u, rest := row[:r.firstLength+i], row[r.firstLength+i:]
			copy(triangle.Row(i)[i+1:], rest)
			clear(rest)
			r.taus[i], triangle.Row(i)[i] = makeReflector(u)
			if err := parallel.For(ctx, i-lo, parallel.Grain(len(u)), func(from, to int) {
				for j := lo + from; j < lo+to; j++ {
					Axpy(-r.taus[i]*Dot(u, r.vectors.Row(j)), u, r.vectors.Row(j))
				}
			}); err != nil {
				return err
			}
		}
		return nil
	}
	cut := hi - min(roundUp((hi-lo)/2, fewRows), reflectorBlock)
	if err := r.clearRows(ctx, cut, hi, triangle); err != nil {
		return err
	}
	u, t, err := r.block(ctx, cut, hi)
	if err != nil {
		return err
	}
	moved, along, amounts := r.vectors.Slice(lo, cut, 0, u.Cols), New[float64](cut-lo, u.Rows), New[float64](cut-lo, u.Rows)
	if err := Gemm(ctx, 1, moved, u.T(), 0, along); err != nil {
		return err
	}
	if err := Gemm(ctx, 1, along, t, 0, amounts); err != nil {
		return err
	}
	if err := Gemm(ctx, -1, amounts, u, 1, moved); err != nil {
		return err
	}
	return r.clearRows(ctx, lo, cut, triangle)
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
	free := n - known
	r, _, err := triangularize(ctx, Clone(q.Slice(0, n, 0, known).T()))
	if err != nil {
		return err
	}
	fresh := q.ColRange(known, n)
	for i := range fresh.Rows {
		clear(fresh.Row(i))
	}
	Copy(fresh.RowRange(0, free), identity(free))
	return r.apply(ctx, fresh)
}
