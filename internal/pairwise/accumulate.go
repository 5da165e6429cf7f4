package pairwise

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// accumulate runs a pass in which every tile adds to the sums of its rows' points
// and of its columns' points. Each point owns width columns of sums. The pass
// gets zeroed places for the two parts, which are added up in a fixed order.
func (t *Table) accumulate(ctx context.Context, sums linalg.Dense, width int, pass func(part tile, down, across linalg.Dense)) error {
	type partial struct {
		tile
		sums linalg.Dense // down, then across
	}
	span := tileSide(t.n) * width
	compute := func(p *partial, index, _ int) {
		if p.sums.Data == nil {
			p.sums = linalg.New[float64](sums.Rows, 2*span)
		}
		clear(p.sums.Data)
		p.tile = t.tiles[index]
		pass(p.tile, p.sums.ColRange(0, span), p.sums.ColRange(span, 2*span))
	}
	return parallel.Fold(ctx, len(t.tiles), 1, compute, func(p *partial) {
		for r := range sums.Rows {
			from, to := p.sums.Row(r), sums.Row(r)
			linalg.Axpy(1, from[:p.Rows*width], to[p.i*width:][:p.Rows*width])
			linalg.Axpy(1, from[span:][:p.Cols*width], to[p.j*width:][:p.Cols*width])
		}
	})
}
