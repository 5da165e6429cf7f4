package neighbors

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/ranking"
)

// Approximate is Nearest for large inputs, where it may miss a few neighbours;
// the distances that it returns are exact. Small inputs get the exact answer.
//
// It groups the rows into cells, and compares each query with the rows of its
// nearest cells. The exact neighbours of a sample of queries show how many cells
// give wantedRecall. Rows without structure would need all pairs for that, so the
// work for each query is bounded, and they get rows nearly as near as their nearest.
func Approximate(ctx context.Context, ref, query *mat.Dense, k int, metric Metric, seed uint64) (*Lists, error) {
	s, err := newNearestSearch(ref, query, k, metric)
	if err != nil {
		return nil, err
	}
	if metric == Precomputed || !s.repaysCells(s.query.n) || k > s.ref.n/32 {
		return s.exact(ctx)
	}
	sketched, err := s.sketched(ctx)
	if err != nil {
		return nil, err
	}
	if err := sketched.approximate(ctx, rand.New(rand.NewPCG(seed, 0)), rowBudget(s.ref.n)); err != nil {
		return nil, err
	}
	return s.result()
}

const fewRows = 4000

// repaysCells says whether an exact search is slow for so many queries.
func (s *search) repaysCells(queries int) bool {
	const cheapSweep = 1e10
	work := float64(queries) * float64(s.ref.n) * float64(s.ref.d+32)
	return !s.suitsTree() && work >= cheapSweep && min(queries, s.ref.n) >= fewRows
}

// wantedRecall leaves room for the sample's error, and the codes', above a true recall of 0.95.
const wantedRecall = 0.978

// rowBudget is about the most of n references that a query is compared with.
// Up to 60,000 it is all of them.
func rowBudget(n int) int { return max(8000, int(3.6e9/float64(n))) }

func (s *sketchedSearch) approximate(ctx context.Context, random *rand.Rand, budget int) error {
	cells, err := s.newCells(ctx, random, budget)
	if err != nil {
		return err
	}
	routes, err := cells.route(ctx, s.querySketch, s.querySketch.every, cells.probes)
	if err != nil {
		return err
	}
	if s.self {
		err = cells.fill(ctx, routes)
	} else {
		err = cells.fillAnew(ctx)
	}
	if err != nil {
		return err
	}
	return cells.probe(ctx, s, routes)
}

// A truth holds the exact neighbours of a few queries.
type truth struct {
	queries []int32
	*Lists
}

func (s *sketchedSearch) sampleTruth(ctx context.Context, random *rand.Rand) (truth, error) {
	const size = 192
	t := truth{queries: sample(random, s.query.n, min(size, s.query.n))}
	if err := s.sweepQueries(ctx, t.queries); err != nil {
		return t, err
	}
	t.Lists = &Lists{Start: []int{0}}
	for _, i := range t.queries {
		t.Append(s.lists.Row(int(i)))
	}
	return t, nil
}

// sample returns count distinct numbers below n.
func sample(random *rand.Rand, n, count int) []int32 {
	all := ranking.Identity(n)
	for i := range count {
		j := i + random.IntN(n-i)
		all[i], all[j] = all[j], all[i]
	}
	return all[:count]
}
