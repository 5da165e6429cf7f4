package linalg

import (
	"context"
	"math/rand/v2"
)

// Track finds the k leading eigenpairs of an operator that has changed little
// since the last call. op.Start holds that call's vectors as rows, and the
// result has op.Block pairs: those after the first k are rough, but give the
// next call a start whose convergence no close (k+1)th value can slow.
//
// op.Tolerance bounds each residual over its gap to the block's end. op.Block must
// exceed k and be at most an eighth of op.Size.
func Track(ctx context.Context, op Operator, k int) (Eigen, error) {
	const depth, mostRestarts = 4, 500
	b := op.Block
	l := &lanczos{
		op: op, k: k, random: rand.New(rand.NewPCG(1, 2)),
		basis: New[float64]((depth+2)*b, op.Size), projected: New[float64]((depth+1)*b, (depth+1)*b), coupling: New[float64](b, b),
	}
	for i := range op.Start.Rows {
		copy(l.basis.Row(i), op.Start.Row(i))
	}
	if _, err := l.orthonormalizeNext(ctx); err != nil {
		return Eigen{}, err
	}
	residuals := New[float64](k, b)
	for range depth * mostRestarts {
		if err := l.extend(ctx); err != nil {
			return Eigen{}, err
		}
		if l.size == b { // a first block only rotates the start
			continue
		}
		ritz, err := directEigen(ctx, l.projected.Slice(0, l.size, 0, l.size), min(2*b, l.size))
		if err != nil {
			return Eigen{}, err
		}
		GemmSerial(1, ritz.Vectors.Slice(l.size-b, l.size, 0, k).T(), l.coupling, 0, residuals)
		converged := true
		for i, v := range ritz.Values[:k] {
			converged = converged && Norm(residuals.Row(i)) <= max(op.Tolerance*(v-ritz.Values[b]), 64*epsilon*Norm(ritz.Values))
		}
		if converged {
			vectors, err := Mul(ctx, l.basis.RowRange(0, l.size).T(), ritz.Vectors.ColRange(0, b))
			return Eigen{Values: ritz.Values[:b], Vectors: vectors}, err
		}
		if l.size+b > l.projected.Rows {
			if err := l.restart(ctx, ritz); err != nil {
				return Eigen{}, err
			}
		}
	}
	return Eigen{}, ErrNoConvergence
}
