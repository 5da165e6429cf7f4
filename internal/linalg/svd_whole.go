package linalg

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// wholeSVD returns every singular value of a, falling. The elements of a are near
// 1, and it is no taller than wide. Unlike TopSVD it uses only reflections and
// rotations, so its errors are those of rounding a itself.
//
// The vectors are columns. Of the left ones there are 0 or a.Rows, and of the
// right ones 0, a.Rows or a.Cols.
func wholeSVD(ctx context.Context, a View[float64], lefts, rights int) (values []float64, left, right Dense, err error) {
	n, cols := a.Dims()
	if err := memory.Check(8*(float64(cols)*float64(n+rights)+6*float64(n)*float64(n)), "the SVD"); err != nil {
		return nil, left, right, err
	}
	core := reversed(a)
	var outer reflectors
	if 2*cols >= 3*n {
		if outer, core, err = triangularize(ctx, core); err != nil {
			return nil, left, right, err
		}
	}
	b, err := bidiagonalize(ctx, core)
	if err != nil {
		return nil, left, right, err
	}
	// Without vectors, gonum finds even the least values of B to full precision, and soon.
	values = slices.Clone(b.diagonal)
	if !(gonum.Implementation{}).Dbdsqr(blas.Upper, n, 0, 0, 0, values, slices.Clone(b.offDiagonal), nil, 1, nil, 1, nil, 1, make([]float64, 4*n)) {
		return nil, left, right, ErrNoConvergence
	}
	if lefts+rights == 0 {
		return values, left, right, nil
	}
	t, err := divideBidiagonal(ctx, b.diagonal, b.offDiagonal)
	if err != nil {
		return nil, left, right, err
	}
	if lefts > 0 {
		left = Clone(t.left.T())
		if err := b.left.apply(ctx, left); err != nil {
			return nil, left, right, err
		}
	}
	if rights > 0 {
		right = New[float64](cols, rights)
		for i := range rights - n {
			right.Set(i, i, 1)
		}
		Copy(right.Slice(cols-n, cols, rights-n, rights), t.right.T())
		inner := right.Slice(cols-core.Cols, cols, max(rights-core.Cols, 0), rights)
		if err := b.right.apply(ctx, inner); err != nil {
			return nil, left, right, err
		}
		if err := outer.apply(ctx, right); err != nil {
			return nil, left, right, err
		}
	}
	// This restores the order of the elements, and makes that of the vectors fall.
	slices.Reverse(left.Data)
	slices.Reverse(right.Data)
	return values, left, right, nil
}

// reversed returns a copy of a with its rows and its columns in reverse order. Our
// reflections start from the last row, so on the copy they are the same as LAPACK's.
func reversed(a Operand[float64]) Dense {
	m := Clone(a)
	slices.Reverse(m.Data)
	return m
}
