package linalg

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// tridiagonal is a symmetric matrix written as Q·T·Qᵀ / scale.
type tridiagonal struct {
	diagonal, offDiagonal []float64 // of T
	reflectors            reflectors
	scale                 float64 // a power of two that brings the elements near 1
}

// unscale turns eigenvalues of T into those of the matrix.
func (t tridiagonal) unscale(values []float64) error {
	for i := range values {
		if values[i] /= t.scale; math.IsInf(values[i], 0) {
			return ErrNotFinite
		}
	}
	return nil
}

// slowSize is the size from which a matrix takes long enough to report on.
const slowSize = 1500

// tridiagonalize clears the rows of a from the last to the second, each by a
// reflection. The update that one reflection makes is put off until the next
// needs its product with the matrix, so a step passes over the matrix once.
func tridiagonalize(ctx context.Context, a Dense) (tridiagonal, error) {
	n := a.Rows
	lower, scale, err := scaledLowerTriangle(a)
	if err != nil {
		return tridiagonal{}, err
	}
	t := tridiagonal{
		diagonal: make([]float64, n), offDiagonal: make([]float64, n-1), scale: scale,
		reflectors: reflectors{vectors: lower.Slice(1, n, 0, n), taus: make([]float64, n-1), firstLength: 1},
	}
	scratch := newAligned[float64](2+passParts(n), lower.Cols)
	v, w, products := scratch.Row(0), scratch.Row(1), scratch.RowRange(2, scratch.Rows)
	for m := n - 1; ; m-- {
		u := lower.Row(m)
		Axpy(-v[m], w[:m+1], u)
		Axpy(-w[m], v[:m+1], u)
		t.diagonal[m] = u[m]
		if n >= slowSize && m%64 == 0 { // the work left goes as m³
			left := math.Pow(float64(m)/float64(n), 3)
			if err := progress.Report(ctx, "Finding eigenvalues", int(100*(1-left)), 100); err != nil {
				return tridiagonal{}, err
			}
		}
		if m == 0 {
			return t, nil
		}
		// With zeros from m on, the kernel can run over the edge of the m×m block.
		clear(u[m:])
		v[m], w[m] = 0, 0
		var tau float64
		tau, t.offDiagonal[m-1] = makeReflector(u[:m])
		t.reflectors.taus[m-1] = tau
		y, err := updateAndMultiply(ctx, lower, m, v, w, u, products)
		if err != nil {
			return tridiagonal{}, err
		}
		copy(v, u[:m])
		clear(w[:m])
		Axpy(tau, y, w)
		Axpy(-tau/2*Dot(w[:m], u), u[:m], w)
	}
}

// scaledLowerTriangle copies a symmetric matrix for the kernel: padded to a
// multiple of 4, as a lower triangle with whole 4×4 blocks on its diagonal.
func scaledLowerTriangle(a Dense) (lower Dense, scale float64, err error) {
	n := a.Rows
	var greatest float64
	for i := range n {
		greatest = max(greatest, Norm(a.Row(i)[i:]))
	}
	if !(greatest <= math.MaxFloat64) {
		return Dense{}, 0, ErrNotFinite
	}
	scale = UnitScale(greatest)
	lower = newAligned[float64](roundUp(n, 4), roundUp(n, 4))
	scales := []float64{scale, scale, scale, scale}
	for lo := 0; lo < n; lo += 4 {
		hi := min(lo+4, n)
		Copy(lower.Slice(lo, hi, 0, lo), a.Slice(0, lo, lo, hi).Standardized(nil, scales[:hi-lo]).T())
		for i := lo; i < hi; i++ {
			for j := lo; j < hi; j++ {
				lower.Set(i, j, scale*a.At(min(i, j), max(i, j)))
			}
		}
	}
	return lower, scale, nil
}

// passParts is the number of parts in which a pass over m rows is shared out.
func passParts(m int) int { return min(max(m/512*2, 1), 32) }

// updateAndMultiply subtracts v·wᵀ + w·vᵀ from the leading m×m block of lower,
// and returns the block's product with u. Each part sums in a row of products.
func updateAndMultiply(ctx context.Context, lower Dense, m int, v, w, u []float64, products Dense) ([]float64, error) {
	parts := passParts(m)
	bound := func(part int) int { // cuts the triangle into equal areas
		return roundUp(int(float64(m)*math.Sqrt(float64(part)/float64(parts))), 4)
	}
	err := parallel.For(ctx, parts, 1, func(part, _ int) {
		y, hi := products.Row(part), bound(part+1)
		clear(y[:hi])
		for i := bound(part); i < hi; i += 4 {
			y0, y1 := simd.UpdateAndMultiply(lower.Row(i)[:i+4], lower.Row(i+1), v, w, u, y, i)
			y2, y3 := simd.UpdateAndMultiply(lower.Row(i + 2)[:i+4], lower.Row(i+3), v, w, u, y, i+2)
			// The block on the diagonal is whole, so the inner products already count it.
			y[i], y[i+1], y[i+2], y[i+3] = y0, y1, y2, y3
		}
	})
	y := products.Row(parts - 1)
	for part := range parts - 1 {
		Axpy(1, products.Row(part)[:bound(part+1)], y)
	}
	return y[:m], err
}
