package neighbors

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// A match is a reference row and its exact distance from a query.
type match struct {
	distance float64
	index    int32
}

func (m match) before(o match) bool {
	return m.distance < o.distance || m.distance == o.distance && m.index < o.index
}

// A shortlist keeps one query's k best matches, or with k = 0 all matches
// within the bound.
type shortlist struct {
	k       int
	bound   float64 // no match beyond this can enter
	matches []match // once there are k, a heap with the worst first
}

func (s *search) newShortlist() shortlist { return shortlist{k: s.k, bound: s.radius} }

func (l *shortlist) reset(bound float64) { l.bound, l.matches = bound, l.matches[:0] }

func (l *shortlist) add(m match) {
	switch {
	case m.distance > l.bound:
	case l.k == 0 || len(l.matches) < l.k:
		l.matches = append(l.matches, m)
		if len(l.matches) == l.k {
			for i := l.k/2 - 1; i >= 0; i-- {
				l.sink(i, l.matches[i])
			}
			l.bound = l.matches[0].distance
		}
	case m.before(l.matches[0]):
		l.sink(0, m)
		l.bound = l.matches[0].distance
	}
}

// sink puts m at or below place i of the heap.
func (l *shortlist) sink(i int, m match) {
	heap := l.matches
	for child := 2*i + 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child].before(heap[child+1]) {
			child++
		}
		if !m.before(heap[child]) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = m
}

// closedTo reports whether the list is full of exact copies of the query that
// all precede the given row. It keeps data with many copies from costing a
// distance for every pair.
func (l *shortlist) closedTo(index int32) bool {
	return l.bound == 0 && l.k > 0 && l.matches[0].index < index
}

// sortMatches puts the nearest first. It is quickest if they nearly are.
func sortMatches(matches []match) {
	moves := 0
	for i := 1; i < len(matches) && moves <= 8*len(matches); i++ {
		m, j := matches[i], i
		for ; j > 0 && m.before(matches[j-1]); j-- {
			matches[j] = matches[j-1]
		}
		matches[j], moves = m, moves+i-j
	}
	if moves > 8*len(matches) {
		slices.SortFunc(matches, func(a, b match) int {
			if a.before(b) {
				return -1
			}
			return 1
		})
	}
}

// bytesPerMatch covers a match in the result and while it is being collected.
const bytesPerMatch = 32

// A tally counts the matches of a search by radius, to stop one that would fill
// the memory.
type tally struct{ matches atomic.Int64 }

func (t *tally) add(n int) error {
	const checkEvery = 1 << 20
	total := t.matches.Add(int64(n))
	if total/checkEvery == (total-int64(n))/checkEvery {
		return nil
	}
	if err := memory.Check(bytesPerMatch*float64(total), "listing the rows within the radius"); err != nil {
		return fmt.Errorf("%w; use a smaller radius", err)
	}
	return nil
}
