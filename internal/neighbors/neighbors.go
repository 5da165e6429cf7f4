// Package neighbors finds each row's nearest rows.
//
// Nearest and Within are exact at any offset and scale of the data: float32
// products only rule out rows that are provably too far, and the rest are
// ranked by Metric.Distance. Equal distances go to the lower index, so results
// do not depend on the number of threads. Inputs must be finite.
package neighbors

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// stage names the search in progress reports.
const stage = "neighbours"

// Lists has a row for each query: its neighbours, nearest first, and their distances.
type Lists = csr.Matrix[float64]

// Nearest returns the k rows of ref nearest to each row of query. With a nil
// query it returns the neighbours of ref's own rows, and leaves each row out of
// its own list (its copies stay in).
//
// With Precomputed, ref is a square table of distances, and query holds each new
// point's distances to the same points; only ref's row count is then used.
func Nearest(ctx context.Context, ref, query *mat.Dense, k int, metric Metric) (*Lists, error) {
	s, err := newNearestSearch(ref, query, k, metric)
	if err != nil {
		return nil, err
	}
	return s.exact(ctx)
}

// Within is like Nearest, but returns all rows no farther than radius.
func Within(ctx context.Context, ref, query *mat.Dense, radius float64, metric Metric) (*Lists, error) {
	s, err := newSearch(ref, query, metric)
	if err != nil {
		return nil, err
	}
	if err := s.wantWithin(radius); err != nil {
		return nil, err
	}
	return s.exact(ctx)
}

// A search is one request, and the place where its answers collect.
type search struct {
	ref, query *points
	self       bool
	metric     Metric
	k          int // zero in a search by radius
	radius     float64

	lists  *Lists
	ragged [][]match // the answers of a search by radius, whose sizes are unknown
	found  tally
}

func newSearch(ref, query *mat.Dense, metric Metric) (*search, error) {
	if err := metric.Check(); err != nil {
		return nil, err
	}
	s := &search{ref: newPoints(ref, metric), self: query == nil, metric: metric, radius: math.Inf(1)}
	s.query = s.ref
	if !s.self {
		s.query = newPoints(query, metric)
	}
	switch {
	case s.ref.n > math.MaxInt32:
		return nil, fmt.Errorf("%d rows are too many; the limit is %d", s.ref.n, math.MaxInt32)
	case metric == Precomputed && s.query.d != s.ref.n:
		return nil, fmt.Errorf("the distance table has %d columns; it needs one for each of the %d points", s.query.d, s.ref.n)
	case metric != Precomputed && s.query.d != s.ref.d:
		return nil, fmt.Errorf("the new rows have %d columns; the reference rows have %d", s.query.d, s.ref.d)
	}
	return s, nil
}

func newNearestSearch(ref, query *mat.Dense, k int, metric Metric) (*search, error) {
	s, err := newSearch(ref, query, metric)
	if err != nil {
		return nil, err
	}
	return s, s.wantNearest(k)
}

func (s *search) wantWithin(radius float64) error {
	if !(radius >= 0) {
		return fmt.Errorf("the radius is %v; it must be zero or more", radius)
	}
	s.radius, s.ragged = radius, make([][]match, s.query.n)
	return nil
}

func (s *search) wantNearest(k int) error {
	most := s.ref.n
	if s.self {
		most--
	}
	if k < 1 || k > most {
		return fmt.Errorf("cannot find %d neighbours among %d rows; ask for 1 to %d", k, s.ref.n, most)
	}
	n := s.query.n
	if err := memory.Check(bytesPerMatch*float64(n)*float64(k), fmt.Sprintf("finding %d neighbours of %d rows", k, n)); err != nil {
		return err
	}
	s.k = k
	s.lists = &Lists{Start: make([]int, n+1), Index: memory.Make[int32](n * k), Value: memory.Make[float64](n * k)}
	for i := range s.lists.Start {
		s.lists.Start[i] = i * k
	}
	return nil
}

// exact answers every query by the fastest exact method for the data's shape.
func (s *search) exact(ctx context.Context) (*Lists, error) {
	var err error
	switch {
	case s.metric == Precomputed:
		err = s.readTable(ctx)
	case s.ref.n <= fewReferences:
		err = s.measureAll(ctx)
	case s.suitsTree():
		err = s.walkTree(ctx)
	default:
		err = s.sweep(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.result()
}

// readTable answers from a table of distances.
func (s *search) readTable(ctx context.Context) error {
	return s.eachQuery(ctx, nil, func(i int, best *shortlist) { s.offerAll(best, i, s.query.row(i)) })
}

// fewReferences are measured sooner than they are sketched.
const fewReferences = 16

func (s *search) measureAll(ctx context.Context) error {
	return s.eachQuery(ctx, nil, func(i int, best *shortlist) {
		var distances [fewReferences]float64
		for j := range s.ref.n {
			distances[j] = s.distance(i, j)
		}
		s.offerAll(best, i, distances[:s.ref.n])
	})
}

// offerAll offers query i's list its distances to all references.
func (s *search) offerAll(best *shortlist, i int, distances []float64) {
	for j, distance := range distances {
		if distance <= best.bound && (!s.self || j != i) {
			best.add(match{distance, int32(j)})
		}
	}
}

// store records the nearest of the matches as query i's answer.
func (s *search) store(i int, matches []match) error {
	sortMatches(matches)
	if s.k == 0 {
		s.ragged[i] = append([]match(nil), matches...)
		return s.found.add(len(matches))
	}
	setRow(s.lists, i, matches[:s.k])
	return nil
}

func setRow(l *Lists, i int, matches []match) {
	index, distance := l.Row(i)
	for j, m := range matches {
		index[j], distance[j] = m.index, m.distance
	}
}

func (s *search) result() (*Lists, error) {
	if s.k == 0 {
		start := make([]int, len(s.ragged)+1)
		for i, matches := range s.ragged {
			start[i+1] = start[i] + len(matches)
		}
		s.lists = csr.New[float64](start)
		for i, matches := range s.ragged {
			setRow(s.lists, i, matches)
		}
	}
	for _, distance := range s.lists.Value {
		if !(distance <= math.MaxFloat64) {
			return nil, ErrOverflow
		}
	}
	return s.lists, nil
}
