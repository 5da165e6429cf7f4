package neighbors

import (
	"context"
	"sync"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// sweep scores every pair of a query and a reference, tile by tile.
func (s *search) sweep(ctx context.Context) error {
	k, err := s.sketched(ctx)
	if err != nil {
		return err
	}
	return k.sweep(ctx)
}

func (s *sketchedSearch) sweep(ctx context.Context) error {
	// With few columns a product costs less than a second look at the tile.
	if s.self && s.k > 0 && s.ref.d >= 96 {
		return s.sweepHalf(ctx)
	}
	queries, refs := identity(s.query.n), identity(s.ref.n)
	grain := min(tileRows, max(64, parallel.Blocks(s.query.n, 2*parallel.Workers())))
	return eachBlock(ctx, s.query.n, grain, func(lo, hi int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		sieves := s.newSieves(queries[lo:hi])
		for from := 0; from < s.ref.n; from += tileCols {
			if err := ctx.Err(); err != nil {
				return err
			}
			to := min(from+tileCols, s.ref.n)
			tile := s.fillTile(w.tile[:], s.querySketch.rows.RowRange(lo, hi), s.refSketch.rows.RowRange(from, to))
			for i := range sieves {
				s.sift(&sieves[i], tile.Row(i), s.refSketch.bias[from:to], refs[from:to], w.hits[:])
			}
		}
		return s.finish(sieves)
	})
}

// A workspace is one worker's room for a tile.
type workspace struct {
	tile [tileRows * tileCols]float32
	hits [tileCols + lanes]int32
	bias [tileCols]float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// sweepHalf scores each pair of rows once, and offers each row to the other.
// The answers are exact, so the order in which tiles finish does not matter.
func (s *sketchedSearch) sweepHalf(ctx context.Context) error {
	n, sketch := s.ref.n, s.refSketch
	rows := identity(n)
	sieves := s.newSieves(rows)
	blocks := parallel.Blocks(n, tileCols)
	locks := make([]sync.Mutex, blocks)
	locked := func(block int, f func()) {
		locks[block].Lock()
		defer locks[block].Unlock()
		f()
	}
	// Each block meets itself, then the blocks up to half way round the circle.
	err := eachBlock(ctx, blocks*(blocks+1)/2, 1, func(pair, _ int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		a := pair % blocks
		b := (a + pair/blocks) % blocks
		lo, hi := a*tileCols, min((a+1)*tileCols, n)
		from, to := b*tileCols, min((b+1)*tileCols, n)
		tile := s.fillTile(w.tile[:], sketch.rows.RowRange(lo, hi), sketch.rows.RowRange(from, to))
		locked(a, func() {
			for i := range hi - lo {
				s.sift(&sieves[lo+i], tile.Row(i), sketch.bias[from:to], rows[from:to], w.hits[:])
			}
		})
		if a != b {
			locked(b, func() { s.siftColumns(sieves[from:to], tile, lo, w) })
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, n, 64, func(lo, hi int) {
		_ = s.finish(sieves[lo:hi]) // only a search by radius can fail
	})
}

// siftColumns offers the tile's rows, numbered from first, to its columns' sieves.
func (s *sketchedSearch) siftColumns(sieves []sieve, tile linalg.Matrix[float32], first int, w *workspace) {
	bias := s.refSketch.bias
	for j := range sieves {
		w.bias[j] = bias[sieves[j].query] - sieves[j].limit
	}
	for i := range tile.Rows {
		row, own := tile.Row(i), bias[first+i]
		for _, j := range w.hits[:below(w.hits[:], row, w.bias[:], -own)] {
			v := &sieves[j]
			s.offer(v, row[j]+bias[v.query]+own, int32(first+i))
			w.bias[j] = bias[v.query] - v.limit
		}
	}
}
