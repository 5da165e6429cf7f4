package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// tridiagonalEigen returns the top k eigenpairs of a tridiagonal matrix whose
// elements are near 1, by Cuppen's divide and conquer. It spoils its arguments.
func tridiagonalEigen(ctx context.Context, diagonal, offDiagonal []float64, k int) (Eigen, error) {
	root, err := divide(ctx, diagonal, offDiagonal, k, k)
	if err != nil {
		return Eigen{}, err
	}
	vectors := Clone(root.mix.T())
	return Eigen{Values: root.values, Vectors: vectors}, root.expand(ctx, vectors, root.mix)
}

// piece holds the eigenpairs of a stretch of the diagonal. Its eigenvectors need
// not be written out: joining two pieces takes only their ends, and afterwards
// just the wanted ones can be expanded.
type piece struct {
	values []float64 // falling
	// Each row of mix is an eigenvector: as a combination of the eigenvectors of
	// the halves, or if there are none as it stands.
	mix         Dense
	halves      []*piece
	first, last []float64 // the end elements of each eigenvector
}

// divide returns a piece with k eigenpairs, of a matrix of which so many are wanted.
func divide(ctx context.Context, diagonal, offDiagonal []float64, k, wanted int) (*piece, error) {
	const leafSize = 16
	n := len(diagonal)
	if n <= leafSize {
		return solveLeaf(diagonal, offDiagonal, k)
	}
	// The matrix is its two halves plus |link|·v·vᵀ, where v is 1 and ±1 at the cut.
	cut, link := n/2, offDiagonal[n/2-1]
	diagonal[cut-1] -= math.Abs(link)
	diagonal[cut] -= math.Abs(link)
	halves, errs, bounds := make([]*piece, 2), [2]error{}, [3]int{0, cut, n}
	err := parallel.For(ctx, 2, halvesGrain(n), func(from, to int) {
		for i := from; i < to; i++ {
			lo, hi := bounds[i], bounds[i+1]
			halves[i], errs[i] = divide(ctx, diagonal[lo:hi], offDiagonal[lo:hi-1], hi-lo, wanted)
		}
	})
	if err := cmp.Or(err, errs[0], errs[1]); err != nil {
		return nil, err
	}
	v := slices.Concat(halves[0].last, halves[1].first)
	floats.Scale(math.Copysign(1, link), v[cut:])
	values, mix, err := rankOneEigen(ctx, slices.Concat(halves[0].values, halves[1].values), v, math.Abs(link), k)
	if err != nil {
		return nil, err
	}
	p := &piece{values: values, mix: mix, halves: halves, first: make([]float64, k), last: make([]float64, k)}
	for i := range k {
		p.first[i], p.last[i] = Dot(halves[0].first, mix.Row(i)), Dot(halves[1].last, mix.Row(i)[cut:])
	}
	if n > wanted {
		return p, nil
	}
	// Its own vectors are no more than the wanted ones, so they are the cheaper to expand.
	p.halves = nil
	return p, rotateHalves(ctx, mix, halves[0].mix, halves[1].mix)
}

// rotateHalves turns the first columns of m by one square matrix, and the last by another.
func rotateHalves(ctx context.Context, m, first, last Dense) error {
	if err := rotate(ctx, m.ColRange(0, first.Rows), first); err != nil {
		return err
	}
	return rotate(ctx, m.ColRange(m.Cols-last.Rows, m.Cols), last)
}

// halvesGrain shares out the two halves of a matrix only if that repays waking a core.
func halvesGrain(n int) int {
	if n < 128 {
		return 2
	}
	return 1
}

func solveLeaf(diagonal, offDiagonal []float64, k int) (*piece, error) {
	n := len(diagonal)
	columns := New[float64](n, n)
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, diagonal, offDiagonal, columns.Data, n, make([]float64, 2*n)) {
		return nil, ErrNoConvergence
	}
	for i := range n { // they come in rising order
		slices.Reverse(columns.Row(i))
	}
	slices.Reverse(diagonal)
	return &piece{values: diagonal[:k:k], mix: Clone(columns.ColRange(0, k).T()), first: columns.Row(0), last: columns.Row(n - 1)}, nil
}

// expand replaces each column of z, a combination of the eigenvectors of the
// halves, by the vector that it stands for. It overwrites scratch, which has as
// many elements as z.
func (p *piece) expand(ctx context.Context, z, scratch Dense) error {
	lo := 0
	for _, half := range p.halves {
		part := z.RowRange(lo, lo+half.mix.Rows)
		lo += part.Rows
		amounts := Wrap(part.Rows, part.Cols, scratch.Data)
		Copy(amounts, part)
		if err := Gemm(ctx, 1, half.mix.T(), amounts, 0, part); err != nil {
			return err
		}
		if err := half.expand(ctx, part, scratch); err != nil {
			return err
		}
	}
	return nil
}
