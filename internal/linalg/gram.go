package linalg

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Gram returns the upper triangle of xᵀ·x for a rows×cols matrix x that is never
// stored whole. The function part returns rows [lo, hi) of x, which it may write
// in scratch, and is called on several goroutines at once.
func Gram(ctx context.Context, rows, cols int, part func(scratch []float64, lo, hi int) Operand[float64]) (Dense, error) {
	return weightedGram(ctx, rows, cols, func(scratch []float64, lo, hi int) (Operand[float64], float64) {
		return part(scratch, lo, hi), 1
	})
}

// weightedGram is Gram in either precision, with a weight for each part's product.
func weightedGram[T Float](ctx context.Context, rows, cols int, part func(scratch []T, lo, hi int) (Operand[T], T)) (Dense, error) {
	gram := newAligned[float64](cols, cols)
	merge := func(sum Matrix[T]) {
		for i := range cols {
			row := gram.Row(i)[i:]
			for j, v := range sum.Row(i)[i:] {
				row[j] += float64(v)
			}
		}
	}
	if !splitsByDepth(rows, cols, cols) {
		const together = 1024
		sum, inPlace := any(gram).(Matrix[T])
		if !inPlace {
			sum = newAligned[T](cols, cols)
		}
		scratch := New[T](min(together, rows), cols).Data
		count := progress.Counter(ctx, parallel.Blocks(rows, together))
		for lo := 0; lo < rows; lo += together {
			x, weight := part(scratch, lo, min(lo+together, rows))
			if err := Syrk(progress.Inner(ctx), weight, x.view().T(), 1, sum); err != nil {
				return gram, err
			}
			count()
		}
		if !inPlace {
			merge(sum)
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
			x, weight := part(p.scratch, lo, min(lo+step, to))
			SyrkSerial(weight, x.view().T(), beta, p.sum)
		}
		count()
	}, func(p *partial) { merge(p.sum) })
}
