package linalg

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// The ways in which a solver can fail.
var (
	ErrNoConvergence = errors.New("the eigensolver did not converge")
	ErrNotFinite     = errors.New("the numbers are too large to compute with; rescale the data")
)

// Eigen holds eigenpairs of a symmetric matrix, largest value first.
type Eigen struct {
	Values []float64
	// Vectors has one unit column for each value. Signs are arbitrary.
	Vectors Dense
}

// TopEigen returns the k eigenpairs with the largest (most positive) values of
// the symmetric matrix in the upper triangle of a, which it leaves unchanged.
// It chooses the solver by size; k may be anything from 1 to a.Rows.
func TopEigen(ctx context.Context, a Dense, k int) (Eigen, error) {
	return topEigenAs(ctx, a, k, Operator{})
}

// topEigenAs is TopEigen with the settings of op, should it iterate.
func topEigenAs(ctx context.Context, a Dense, k int, op Operator) (Eigen, error) {
	if n := a.Rows; iterationPays(n, k) {
		op.Size, op.Apply = n, func(dst, src Dense) error { return MulSymmetric(ctx, dst, src, a) }
		op.Patience = n / 2 // beyond that, the direct solver would have been quicker
		top, err := TopEigenOf(ctx, op, k)
		if !errors.Is(err, ErrNoConvergence) {
			return top, err
		}
	}
	return directEigen(ctx, a, k)
}

// iterationPays says whether k eigenpairs of n are, as a rule, found sooner by Lanczos iteration.
func iterationPays(n, k int) bool { return n >= 300 && 25*k <= n }

// directEigen reduces a to tridiagonal form, solves that by divide and
// conquer, and carries the k wanted vectors back.
func directEigen(ctx context.Context, a Dense, k int) (Eigen, error) {
	n := float64(a.Rows)
	if err := memory.Check(8*n*(3*n+2*float64(k)), "solving the whole eigenproblem"); err != nil {
		return Eigen{}, err
	}
	t, err := tridiagonalize(ctx, a)
	if err != nil {
		return Eigen{}, err
	}
	top, err := tridiagonalEigen(ctx, t.diagonal, t.offDiagonal, k)
	if err != nil {
		return Eigen{}, err
	}
	if err := t.unscale(top.Values); err != nil {
		return Eigen{}, err
	}
	return top, t.reflectors.apply(ctx, top.Vectors)
}

// Eigenvalues returns all those of the symmetric matrix in the upper triangle of a, falling.
func Eigenvalues(ctx context.Context, a Dense) ([]float64, error) {
	t, err := tridiagonalize(ctx, a)
	if err != nil {
		return nil, err
	}
	if !(gonum.Implementation{}).Dsterf(a.Rows, t.diagonal, t.offDiagonal) {
		return nil, ErrNoConvergence
	}
	slices.Reverse(t.diagonal)
	return t.diagonal, t.unscale(t.diagonal)
}

// MulSymmetric sets dst to src·a, for a few rows src and the symmetric matrix
// in the upper triangle of a. Memory is the limit here, so each tile of a is
// fetched once, and used both as it stands and transposed.
func MulSymmetric(ctx context.Context, dst, src, a Dense) error {
	const tileRows, tileCols = 48, 1008
	n := a.Rows
	x, y := Clone(src.T()), New[float64](n, src.Rows)
	type part struct {
		first       int // the rows above it are not used
		y, diagonal Dense
	}
	grain := roundUp(max(n/48, parallel.Grain(n)), tileRows)
	err := parallel.Fold(ctx, n, grain, func(p *part, lo, hi int) {
		if p.y.Data == nil {
			p.y, p.diagonal = New[float64](n, x.Cols), New[float64](tileRows, tileRows)
		}
		p.first = lo
		clear(p.y.Data[lo*x.Cols:])
		for i0 := lo; i0 < hi; i0 += tileRows {
			i1 := min(i0+tileRows, hi)
			xRows, yRows := x.RowRange(i0, i1), p.y.RowRange(i0, i1)
			diagonal := p.diagonal.Slice(0, i1-i0, 0, i1-i0)
			Copy(diagonal, a.Slice(i0, i1, i0, i1))
			diagonal.Mirror()
			GemmSerial(1, diagonal, xRows, 1, yRows)
			for j0 := i1; j0 < n; j0 += tileCols {
				j1 := min(j0+tileCols, n)
				tile := a.Slice(i0, i1, j0, j1)
				GemmSerial(1, tile, x.RowRange(j0, j1), 1, yRows)
				GemmSerial(1, tile.T(), xRows, 1, p.y.RowRange(j0, j1))
			}
		}
	}, func(p *part) { add(y.Data[p.first*x.Cols:], p.y.Data[p.first*x.Cols:]) })
	Copy(dst, y.T())
	return err
}
