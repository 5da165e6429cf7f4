package linalg

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Operator is a symmetric matrix known only by its products with vectors.
type Operator struct {
	// Size is the number of rows and of columns.
	Size int
	// Apply sets each row of dst to the matrix times that row of src.
	Apply func(dst, src Dense) error
	// Block is how many vectors Apply should get at once; 0 means 8. Large
	// blocks suit a dense matrix, which is then read from memory less often;
	// 2 suits an operator whose cost is the same for each vector.
	Block int
	// Tolerance bounds the error of each eigenvector, as estimated by its
	// residual over the gap to the nearest other value; 0 means 1e-8.
	Tolerance float64
	// Patience is the number of vectors to apply the matrix to before giving up
	// with ErrNoConvergence; 0 means enough for a thousand restarts.
	Patience int
	// Start may hold guesses at the eigenvectors, one in each row. The first
	// block begins with them, and is otherwise random.
	Start Dense

	// removed is the largest eigenvalue that was projected out of an operator
	// aᵀ·a. Its rounding errors remain, and limit the accuracy.
	removed float64
}

// TopEigenOf returns the k eigenpairs of op with the largest (most positive)
// values, by block Lanczos iteration with thick restarts.
func TopEigenOf(ctx context.Context, op Operator, k int) (Eigen, error) {
	op.Block = cmp.Or(op.Block, 8)
	op.Tolerance = cmp.Or(op.Tolerance, 1e-8)
	op.Patience = cmp.Or(op.Patience, 1000*basisSize(k, op.Block))
	for {
		if basisSize(k, op.Block)+op.Block > op.Size {
			return smallOperatorEigen(ctx, op, k)
		}
		top, err := newLanczos(op, k).run(ctx)
		// A block finds no more copies of a repeated value than it has vectors.
		if err != nil || op.Block >= k || longestTie(top.Values) < op.Block {
			return top, err
		}
		op.Block *= 2
	}
}

// basisSize is the number of vectors at which the iteration restarts.
func basisSize(k, block int) int { return max(3*k+8*block, 20*block, 60) }

// smallOperatorEigen writes the operator out as a matrix, and solves that.
func smallOperatorEigen(ctx context.Context, op Operator, k int) (Eigen, error) {
	n := op.Size
	a := New[float64](n, n)
	for lo := 0; lo < n; lo += op.Block {
		units := New[float64](min(op.Block, n-lo), n)
		for i := range units.Rows {
			units.Set(i, lo+i, 1)
		}
		if err := cmp.Or(op.Apply(a.RowRange(lo, lo+units.Rows), units), ctx.Err()); err != nil {
			return Eigen{}, err
		}
	}
	return directEigen(ctx, a, k)
}

// longestTie is the greatest number of sorted values that are equal but for
// rounding, and followed by a lower one whose place another copy would take.
func longestTie(values []float64) int {
	slack := 1e-9 * floats.Norm(values, math.Inf(1))
	longest, start := 0, 0
	for i, v := range values {
		if values[start]-v > slack {
			longest, start = max(longest, i-start), i
		}
	}
	return longest
}

type lanczos struct {
	op        Operator
	k         int
	basis     Dense // orthonormal rows
	projected Dense // basis · op · basisᵀ
	size      int   // rows of basis to which op has been applied; the next block follows them
	coupling  Dense // op · (last block) = (its part in the basis) + coupling · (next block)
	kept      int   // rows of basis that the last restart left
	random    *rand.Rand
}

func newLanczos(op Operator, k int) *lanczos {
	m := basisSize(k, op.Block)
	return &lanczos{
		op: op, k: k,
		basis:     New[float64](m+op.Block, op.Size),
		projected: New[float64](m, m),
		coupling:  New[float64](op.Block, op.Block),
		random:    rand.New(rand.NewPCG(1, 2)),
	}
}

func (l *lanczos) run(ctx context.Context) (Eigen, error) {
	b, sinceCheck, unsettled := l.op.Block, 0, 0
	for i := range min(b, l.op.Start.Rows) {
		copy(l.basis.Row(i), l.op.Start.Row(i))
	}
	if _, err := l.orthonormalizeNext(ctx); err != nil { // a block of zeros becomes a random one
		return Eigen{}, err
	}
	for applied := 0; applied < l.op.Patience; applied += b {
		if err := l.extend(ctx); err != nil {
			return Eigen{}, err
		}
		wanted, full := l.k+1, l.size+b > l.projected.Rows
		// A check costs about as much as adding 50·size/Size vectors, and
		// each pair that failed the last one needs a vector or two more.
		if sinceCheck += b; !full && (l.size <= l.k || 2*sinceCheck < 3*unsettled || sinceCheck*l.op.Size < 50*l.size) {
			continue
		}
		sinceCheck = 0
		if full {
			wanted = l.k + (l.size-l.k)/3
		}
		ritz, err := directEigen(ctx, l.projected.Slice(0, l.size, 0, l.size), wanted)
		if err != nil {
			return Eigen{}, err
		}
		if unsettled = l.countUnsettled(ritz); unsettled == 0 {
			vectors, err := Mul(ctx, l.basis.RowRange(0, l.size).T(), ritz.Vectors.ColRange(0, l.k))
			return Eigen{Values: ritz.Values[:l.k:l.k], Vectors: vectors}, err
		}
		if full {
			if err := l.restart(ctx, ritz); err != nil {
				return Eigen{}, err
			}
		}
	}
	return Eigen{}, ErrNoConvergence
}

// extend applies the operator to the next block, and makes the one after it.
func (l *lanczos) extend(ctx context.Context) error {
	lo, hi := l.size, l.size+l.op.Block
	if err := l.op.Apply(l.basis.RowRange(hi, hi+l.op.Block), l.basis.RowRange(lo, hi)); err != nil {
		return err
	}
	l.size = hi
	overlap, err := l.orthonormalizeNext(ctx)
	Copy(l.projected.Slice(0, hi, lo, hi), overlap.T())
	return err
}

// orthonormalizeNext makes the next block orthonormal to the basis and within
// itself, sets the coupling, and returns the block's overlap with the basis.
func (l *lanczos) orthonormalizeNext(ctx context.Context) (Dense, error) {
	b := l.op.Block
	known, next := l.basis.RowRange(0, l.size), l.basis.RowRange(l.size, l.size+b)
	first := New[float64](b, l.size)
	// But for rounding, the block overlaps only the two before it, or right after
	// a restart all that were kept. The first pass need look no further.
	from := 0
	if l.size > l.kept+b {
		from = l.size - 2*b
	}
	overlap, factor, against := first.ColRange(from, l.size), l.coupling, known.RowRange(from, l.size)
	// One pass leaves an error in proportion to what it removed, so passes
	// go on until one removes little from vectors that began with length 1.
	for pass := 0; pass < 8; pass++ {
		if err := Gemm(ctx, 1, next, against.T(), 0, overlap); err != nil {
			return first, err
		}
		if err := Gemm(ctx, -1, overlap, against, 1, next); err != nil {
			return first, err
		}
		shortest := l.gramSchmidt(next, factor)
		if math.IsNaN(shortest) {
			return first, ErrNotFinite
		}
		if pass > 0 && shortest > 0.5 {
			return first, nil
		}
		overlap, factor, against = New[float64](b, l.size), New[float64](b, b), known
	}
	return first, ErrNoConvergence
}

// gramSchmidt replaces w by orthonormal rows q with w = factor·q, and returns
// the least length that a row had left. A row with none becomes random.
func (l *lanczos) gramSchmidt(w, factor Dense) float64 {
	shortest := math.Inf(1)
	for i := range w.Rows {
		row := w.Row(i)
		for j := range i {
			factor.Set(i, j, Dot(row, w.Row(j)))
			Axpy(-factor.At(i, j), w.Row(j), row)
		}
		length := Norm(row)
		factor.Set(i, i, length)
		shortest = min(shortest, length)
		if length < tiny {
			for j := range row {
				row[j] = l.random.Float64() - 0.5
			}
			length = Norm(row)
		}
		floats.Scale(1/length, row)
	}
	return shortest
}

// countUnsettled returns how many of the first k Ritz pairs are not yet as good
// as was asked, or as rounding allows.
func (l *lanczos) countUnsettled(ritz Eigen) (count int) {
	b := l.op.Block
	residuals := New[float64](l.k, b)
	GemmSerial(1, ritz.Vectors.Slice(l.size-b, l.size, 0, l.k).T(), l.coupling, 0, residuals)
	var norm float64
	for i := range l.size {
		norm = max(norm, math.Abs(l.projected.At(i, i)), ritz.Values[0])
	}
	norm = math.Sqrt(norm) * math.Sqrt(max(norm, l.op.removed))
	for i := range l.k {
		gap := ritz.Values[i] - ritz.Values[i+1]
		if i > 0 {
			gap = min(gap, ritz.Values[i-1]-ritz.Values[i])
		}
		if Norm(residuals.Row(i)) > max(l.op.Tolerance*gap, 16*epsilon*norm) {
			count++
		}
	}
	return count
}

// restart shrinks the basis to the given Ritz vectors and the next block.
func (l *lanczos) restart(ctx context.Context, ritz Eigen) error {
	kept, err := Mul(ctx, ritz.Vectors.T(), l.basis.RowRange(0, l.size))
	if err != nil {
		return err
	}
	Copy(l.basis.RowRange(0, kept.Rows), kept)
	Copy(l.basis.RowRange(kept.Rows, kept.Rows+l.op.Block), l.basis.RowRange(l.size, l.size+l.op.Block))
	l.size, l.kept = kept.Rows, kept.Rows
	clear(l.projected.Data)
	for i, v := range ritz.Values {
		l.projected.Set(i, i, v)
	}
	return nil
}
