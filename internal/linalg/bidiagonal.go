package linalg

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// bidiagonal is a matrix written as left·[0 B]·rightᵀ, for a square B that has
// only its diagonal and the one above.
type bidiagonal struct {
	diagonal, offDiagonal []float64
	left, right           reflectors
}

// bidiagonalize clears each row of a, from the last, and then the column above
// what is left of it. The elements of a are near 1, it is no taller than wide,
// and it becomes the vectors of right.
//
// A step reads the matrix once, for the products that both its reflections need.
// Their changes to it are put off until several can be made by one Gemm.
func bidiagonalize(ctx context.Context, a Dense) (bidiagonal, error) {
	const mostPending = 32
	n := a.Rows
	b := bidiagonal{
		diagonal: make([]float64, n), offDiagonal: make([]float64, n-1),
		left:  reflectors{vectors: New[float64](n-1, n), taus: make([]float64, n-1), firstLength: 1},
		right: reflectors{vectors: a, taus: make([]float64, n), firstLength: a.Cols - n + 1},
	}
	// The true matrix is a - downᵀ·across, of which so many rows are pending.
	down, across, pending := newAligned[float64](mostPending, n), newAligned[float64](mostPending, a.Cols), 0
	sums := newAligned[float64](passParts(2*n), a.Cols)
	for i := n - 1; ; i-- {
		last := a.Cols - n + i
		if pending == mostPending {
			if err := Gemm(ctx, -1, down.ColRange(0, i+1).T(), across.ColRange(0, last+1), 1, a.Slice(0, i+1, 0, last+1)); err != nil {
				return b, err
			}
			pending = 0
		}
		v := a.Row(i)[:last+1]
		clear(a.Row(i)[last+1:])
		for k := range pending {
			Axpy(-down.At(k, i), across.Row(k)[:len(v)], v)
		}
		b.right.taus[i], b.diagonal[i] = makeReflector(v)
		if i == 0 {
			return b, nil
		}

		// The row's reflection subtracts x·vᵀ, and leaves u as the last column.
		x, u, tau := down.Row(pending)[:i], b.left.vectors.Row(i - 1)[:i], b.right.taus[i]
		clear(x)
		for k := range pending {
			Axpy(-Dot(v, across.Row(k)), down.Row(k)[:i], x)
			Axpy(-across.At(k, last), down.Row(k)[:i], u)
		}
		parts := passParts(2 * i)
		if err := parallel.For(ctx, parts, 1, func(part, _ int) {
			sum := sums.Row(part)[:last]
			clear(sum)
			for r := i * part / parts; r < i*(part+1)/parts; r++ {
				row := a.Row(r)
				x[r] = tau * (x[r] + Dot(v, row))
				if u[r] += row[last] - x[r]; r < i-1 {
					Axpy(u[r], row[:last], sum)
				}
			}
		}); err != nil {
			return b, err
		}
		copy(across.Row(pending), v)
		pending++

		// The column's reflection subtracts u·wᵀ.
		end := u[i-1]
		tau, b.offDiagonal[i-1] = makeReflector(u)
		if b.left.taus[i-1] = tau; tau == 0 {
			clear(across.Row(pending))
		} else {
			w := floats.ScaleTo(across.Row(pending)[:last], tau, a.Row(i - 1)[:last])
			for part := range parts { // the sums were made before u was scaled
				Axpy(tau/(end-b.offDiagonal[i-1]), sums.Row(part)[:last], w)
			}
			for k := range pending {
				Axpy(-tau*Dot(u, down.Row(k)), across.Row(k)[:last], w)
			}
		}
		copy(down.Row(pending), u)
		pending++
	}
}
