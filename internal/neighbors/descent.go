package neighbors

import (
	"context"
	"slices"
	"sync"
)

// descend improves the lists by NN-descent (Dong, Charikar and Li, 2011): a
// neighbour's neighbour is likely to be a neighbour. It stops when the recall
// is as wanted, or progress stalls.
//
// Each row reads the last round's links and writes only its own list, so the
// result does not depend on the threads.
func (s *sketchedSearch) descend(ctx context.Context, order []int32, t truth) error {
	var earlier []int32
	for recall := t.recall(s.lists); recall < wantedRecall; {
		links := s.link(ctx, earlier)
		earlier = append(earlier[:0], s.lists.Index...)
		if err := s.join(ctx, order, links); err != nil {
			return err
		}
		before := recall
		// Gains shrink from round to round, so after a small one little is left to win.
		const smallGain = 0.05
		if recall = t.recall(s.lists); recall-before < min(smallGain, (wantedRecall-recall)/2) {
			break
		}
	}
	return nil
}

// A link leads to a neighbour in either direction. Its lowest bit says that it
// is fresh: a path of two stale links was tried in an earlier round.
type link uint32

func (l link) row() int32  { return int32(l >> 1) }
func (l link) fresh() bool { return l&1 == 1 }

// link returns each row's nearest neighbours and some of the rows that list it.
// earlier holds the indices of the round before, if there was one.
func (s *sketchedSearch) link(ctx context.Context, earlier []int32) [][]link {
	fan := min(s.k, 24)
	room := 3 * fan
	links, space := make([][]link, s.ref.n), make([]link, s.ref.n*room)
	for i := range links {
		links[i] = space[i*room : i*room+fan : (i+1)*room]
	}
	// Nearest first, so that a full row drops the far ones.
	for rank := 0; rank < fan && ctx.Err() == nil; rank++ {
		for i := range links {
			j, fresh := s.lists.Index[i*s.k+rank], link(1)
			if earlier != nil && slices.Contains(earlier[i*s.k:][:fan], j) {
				fresh = 0
			}
			links[i][rank] = link(j)<<1 | fresh
			if len(links[j]) < room {
				links[j] = append(links[j], link(i)<<1|fresh)
			}
		}
	}
	return links
}

// A joiner is one worker's scratch space.
type joiner struct {
	seenBy []int32 // one more than the last row to meet each row
	rows   []int32
	gaps   []float32
}

// join offers each row the rows that are up to two links away.
func (s *sketchedSearch) join(ctx context.Context, order []int32, links [][]link) error {
	joiners := sync.Pool{New: func() any { return &joiner{seenBy: make([]int32, s.ref.n)} }}
	return s.eachQuery(ctx, order, func(i int, best *shortlist) {
		w := joiners.Get().(*joiner)
		defer joiners.Put(w)
		index, distance := s.lists.Row(i)
		for at, j := range index {
			best.add(match{distance[at], j})
		}
		w.meet(int32(i), index, links)
		w.gaps = slices.Grow(w.gaps[:0], len(w.rows))[:len(w.rows)]
		s.scan(w.gaps, int32(i), best, w.rows)
	})
}

// meet lists the rows, other than i and those known, to which a fresh path leads.
func (w *joiner) meet(i int32, known []int32, links [][]link) {
	w.rows, w.seenBy[i] = w.rows[:0], i+1
	for _, j := range known {
		w.seenBy[j] = i + 1
	}
	note := func(j int32) {
		if w.seenBy[j] != i+1 {
			w.rows, w.seenBy[j] = append(w.rows, j), i+1
		}
	}
	for _, first := range links[i] {
		note(first.row())
		for _, second := range links[first.row()] {
			if first.fresh() || second.fresh() {
				note(second.row())
			}
		}
	}
}
