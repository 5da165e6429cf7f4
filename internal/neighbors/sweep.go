package neighbors

import (
	"context"
	"slices"
	"sync"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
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
	return s.sweepQueries(ctx, s.querySketch.every)
}

// sweepQueries answers the given queries from all references.
func (s *sketchedSearch) sweepQueries(ctx context.Context, queries []int32) error {
	grain := min(tileRows, max(64, parallel.Blocks(len(queries), 2*parallel.Workers())))
	return eachBlock(ctx, len(queries), grain, func(lo, hi int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		sieves, group := s.newSieves(w, queries[lo:hi]), make([]*sieve, hi-lo)
		for i := range group {
			group[i] = &sieves[i]
		}
		if err := s.compare(ctx, w, group, s.refSketch.every); err != nil {
			return err
		}
		return s.finish(ctx, sieves)
	})
}

// compare offers each of the references to each of the sieves.
func (s *sketchedSearch) compare(ctx context.Context, w *workspace, sieves []*sieve, refs []int32) error {
	const fewestInTile = 3 // for fewer, packing the references costs more than it saves
	if len(sieves) < fewestInTile {
		for _, v := range sieves {
			s.scan(w.tile[:], v.query, &v.best, refs)
			v.limit = min(v.limit, s.score(v.best.bound))
		}
		return ctx.Err()
	}
	for group := range slices.Chunk(sieves, tileRows) {
		for i, v := range group {
			w.rows[i] = v.query
		}
		queries := s.querySketch.gather(&w.queries, w.rows[:len(group)])
		for part := range slices.Chunk(refs, tileCols) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for j, ref := range part {
				w.bias[j] = s.refSketch.bias[ref]
			}
			tile := s.fillTile(w.tile[:], queries, s.refSketch.gather(&w.refs, part))
			for i, v := range group {
				s.sift(v, s.querySketch.bias[v.query], tile.Row(i), w.bias[:], part, w.hits[:])
			}
		}
	}
	return nil
}

// scan offers the references to query i's list, reading each where it lies.
func (s *sketchedSearch) scan(scratch []float32, i int32, best *shortlist, refs []int32) {
	gaps, toScore := squaredGaps, float32(0.5)
	if s.metric == Manhattan {
		gaps, toScore = absoluteGaps, 1
	}
	own, limit := s.querySketch.slack[i], s.score(best.bound)
	for part := range slices.Chunk(refs, max(1, len(scratch))) {
		gaps(scratch[:len(part)], s.querySketch.padded(int(i)), s.refSketch.rows.Data, part)
		for at, j := range part {
			least := scratch[at]*toScore - own - s.refSketch.slack[j]
			if least <= limit && (!s.self || j != i) && !best.closedTo(j) {
				best.add(match{s.distance(int(i), int(j)), j})
				limit = s.score(best.bound)
			}
		}
	}
}

// A workspace is one worker's room for a tile.
type workspace struct {
	tile [tileRows * tileCols]float32
	hits [tileCols + lanes]int32
	bias [tileCols]float32
	rows [tileRows]int32

	queries, refs []float32 // gathered rows
	encoded       []uint8
	sieves        []sieve
	candidates    []ranking.Key
	visitors      [][]*sieve // by cell
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// sweepHalf scores each pair of rows once, and offers each row to the other.
// The answers are exact, so the order in which tiles finish does not matter.
func (s *sketchedSearch) sweepHalf(ctx context.Context) error {
	n, sketch := s.ref.n, s.refSketch
	rows := sketch.every
	sieves := s.newSieves(new(workspace), rows)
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
				s.sift(&sieves[lo+i], sketch.bias[lo+i], tile.Row(i), sketch.bias[from:to], rows[from:to], w.hits[:])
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
		_ = s.finish(ctx, sieves[lo:hi]) // with k fixed it fails only with ctx, which For reports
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
