package neighbors

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// probe answers the routed queries of a search from the rows of their cells.
func (c *cells) probe(ctx context.Context, search *sketchedSearch, r routes) error {
	var places, stranded []int32
	for _, at := range slices.Concat(r.byHome(c.count())...) {
		if c.holdMore(r.of(int(at)), search.k) {
			places = append(places, at)
		} else {
			stranded = append(stranded, r.rows[at])
		}
	}
	if len(stranded) > 0 {
		if err := search.sweepQueries(ctx, stranded); err != nil {
			return err
		}
	}

	s, refs := *search, *c.refs
	refs.slack, s.refSketch = c.slack, &refs
	// A large batch brings many visitors to a cell at once, but each holds a sieve.
	batch := min(2048, max(tileRows, 1<<17/s.k), parallel.Blocks(len(places)+1, 8*parallel.Workers()))
	return eachBlock(ctx, len(places), batch, func(lo, hi int) error { return c.probeBatch(ctx, &s, r, places[lo:hi]) })
}

// holdMore says whether the cells hold more than so many rows.
func (c *cells) holdMore(cells []uint16, rows int) bool {
	for _, cell := range cells {
		if rows -= len(c.members[cell]); rows < 0 {
			return true
		}
	}
	return false
}

func (c *cells) probeBatch(ctx context.Context, s *sketchedSearch, r routes, places []int32) (err error) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	queries := make([]int32, len(places))
	for q, at := range places {
		queries[q] = r.rows[at]
	}
	w.visitors = slices.Grow(w.visitors[:0], c.count())
	sieves, visitors := s.newSieves(w, queries), w.visitors[:c.count()]
	// The nearest cells come first, since they tighten the sieves most.
	for _, leg := range [][2]int{{0, 1}, {1, r.nearestFew()}, {r.nearestFew(), r.length}} {
		for cell := range visitors {
			visitors[cell] = visitors[cell][:0]
		}
		for q, at := range places {
			for _, cell := range r.of(int(at))[leg[0]:leg[1]] {
				visitors[cell] = append(visitors[cell], &sieves[q])
			}
		}
		for cell, group := range visitors {
			if len(group) == 0 {
				continue
			}
			if c.codes == nil {
				err = s.compare(ctx, w, group, c.members[cell])
			} else {
				err = s.compareCoded(ctx, w, group, &c.codes[cell])
			}
			if err != nil {
				return err
			}
		}
	}
	return s.finish(ctx, sieves)
}
