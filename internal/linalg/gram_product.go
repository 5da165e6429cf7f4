package linalg

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// bandRows is how many rows are used twice while they are in the cache.
const bandRows = 48

// mulGram replaces the few columns of x by aᵀ·a·x, reading a twice.
func mulGram(ctx context.Context, a View[float64], x Dense) error {
	image, err := Mul(ctx, a, x)
	if err != nil {
		return err
	}
	return Gemm(ctx, 1, a.T(), image, 0, x)
}

// suitsOnePass says whether mulGramInOnePass is as good as mulGram. It subtracts
// the shift from products, not from elements, so a great one would cancel digits.
func suitsOnePass(a View[float64]) bool {
	const greatestShift = 30 // beside a usual row
	rows, cols := a.Dims()
	if a.transposed || slices.ContainsFunc(a.scale, func(s float64) bool { return s < 1e-100 || s > 1e100 }) {
		return false
	}
	if a.shift == nil {
		return true
	}
	shift := Clone(Wrap(1, cols, a.shift).Standardized(nil, a.scale))
	lengths := columnLengths(a.Slice(0, min(bandRows, rows), 0, cols).T())
	slices.Sort(lengths)
	return Norm(shift.Data) <= greatestShift*lengths[len(lengths)/2]
}

// mulGramInOnePass is mulGram for an a that is stored by rows. It fetches each
// band of them from memory once, and the kernels read it where it lies.
func mulGramInOnePass(ctx context.Context, a View[float64], x Dense) error {
	m, width := a.stored, x.Cols
	scaled := Clone(x)
	scaleRows(scaled, a.scale)
	// With the shift s, a·x is m·x less s·x in every row.
	shift, offset := New[float64](1, m.Cols), New[float64](1, width)
	copy(shift.Data, a.shift)
	GemmSerial(1, shift, scaled, 0, offset)

	type part struct{ image, sum, total Dense }
	sum, total := New[float64](m.Cols, width), New[float64](1, width)
	grain := roundUp(max(m.Rows/32, 2*bandRows), bandRows)
	err := parallel.Fold(ctx, m.Rows, grain, func(p *part, from, to int) {
		if p.sum.Data == nil {
			*p = part{New[float64](bandRows, width), New[float64](m.Cols, width), New[float64](1, width)}
		}
		clear(p.total.Data)
		for lo, beta := from, 0.0; lo < to && ctx.Err() == nil; lo, beta = lo+bandRows, 1 {
			band := m.RowRange(lo, min(lo+bandRows, to))
			image := p.image.RowRange(0, band.Rows)
			GemmSerial(1, band, scaled, 0, image)
			for i := range image.Rows {
				Axpy(-1, offset.Data, image.Row(i))
				add(p.total.Data, image.Row(i))
			}
			GemmSerial(1, band.T(), image, beta, p.sum)
		}
	}, func(p *part) {
		add(sum.Data, p.sum.Data)
		add(total.Data, p.total.Data)
	})
	GemmSerial(-1, shift.T(), total, 1, sum)
	scaleRows(sum, a.scale)
	Copy(x, sum)
	return err
}

// scaleRows multiplies each row by its factor. With nil, it does nothing.
func scaleRows(m Dense, factors []float64) {
	for i, factor := range factors {
		floats.Scale(factor, m.Row(i))
	}
}
