package linalg

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Gram returns the upper triangle of xᵀ·x for a rows×cols matrix x that is never
// stored whole. The function part returns rows [lo, hi) of x, which it may write
// in scratch, and is called on several goroutines at once.
func Gram[T Float](ctx context.Context, rows, cols int, part func(scratch []T, lo, hi int) Operand[T]) (Matrix[T], error) {
	gram := newAligned[T](cols, cols)
	if !splitsByDepth(rows, cols, cols) {
		const together = 1024
		scratch := New[T](min(together, rows), cols).Data
		count := progress.Counter(ctx, parallel.Blocks(rows, together))
		for lo := 0; lo < rows; lo += together {
			if err := Syrk(progress.Inner(ctx), 1, part(scratch, lo, min(lo+together, rows)).view().T(), 1, gram); err != nil {
				return gram, err
			}
			count()
		}
		return gram, nil
	}
	type partial struct {
		scratch []T
		sum     Matrix[T]
	}
	grain := depthGrain(rows, cols, cols)
	count := progress.Counter(ctx, parallel.Blocks(rows, grain))
	return gram, parallel.Fold(ctx, rows, grain, func(p *partial, from, to int) {
		const together = 256
		if p.scratch == nil {
			p.scratch, p.sum = make([]T, together*cols), newAligned[T](cols, cols)
		}
		step := evenStep(to-from, together, 8)
		for lo, beta := from, T(0); lo < to && ctx.Err() == nil; lo, beta = lo+step, 1 {
			SyrkSerial(1, part(p.scratch, lo, min(lo+step, to)).view().T(), beta, p.sum)
		}
		count()
	}, func(p *partial) {
		for i := range cols {
			add(gram.Row(i)[i:], p.sum.Row(i)[i:])
		}
	})
}
