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
// nearest cells. Where that would take many cells, it takes fewer and improves the
// lists by NN-descent. The exact neighbours of a sample of queries measure the
// recall throughout, and the search goes on until that reaches wantedRecall.
// Rows without structure would need all pairs for that, so the work for each query
// is bounded, and they get rows nearly as near as their nearest.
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
	if err := sketched.approximate(ctx, rand.New(rand.NewPCG(seed, 0)), mostRowsProbed); err != nil {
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

// calibratedCells returns the cells, and the truth to judge them by.
func (s *sketchedSearch) calibratedCells(ctx context.Context, random *rand.Rand) (*cells, truth, error) {
	cells, err := s.newCells(ctx, random)
	if err != nil {
		return nil, truth{}, err
	}
	truth, err := s.sampleTruth(ctx, random)
	return cells, truth, err
}

const (
	// wantedRecall leaves room for the sample's error above a true recall of 0.95.
	wantedRecall = 0.975
	// mostRowsProbed is about the cost of two rounds of NN-descent.
	mostRowsProbed = 32_000
)

// approximate compares each query with about budget rows at most. If that is too
// few, it spends most of the budget on NN-descent instead.
func (s *sketchedSearch) approximate(ctx context.Context, random *rand.Rand, budget int) error {
	cells, truth, err := s.calibratedCells(ctx, random)
	if err != nil {
		return err
	}
	const shortestList = 10 // NN-descent needs lists long enough to lead somewhere
	switch probes, needed := cells.plan(truth, budget); {
	case probes == 0:
		return s.sweep(ctx)
	case probes == needed || !s.self || s.k < shortestList:
		return cells.probe(ctx, probes)
	default:
		if err := cells.probe(ctx, max(2, probes/4)); err != nil {
			return err
		}
		return s.descend(ctx, cells.queries, truth)
	}
}

// plan returns how many cells to probe within a budget of rows, or 0 if a sweep
// is as cheap, and how many would give the wanted recall.
func (c *cells) plan(t truth, budget int) (probes, needed int) {
	needed = c.probesFor(t)
	if needed > c.count()/3 && c.ref.n <= 2*budget { // a sweep gathers no rows
		return 0, needed
	}
	return min(needed, max(2, budget/(c.ref.n/c.count()))), needed
}

// A truth holds the exact neighbours of a few queries.
type truth struct {
	queries []int32
	*Lists
}

func (s *sketchedSearch) sampleTruth(ctx context.Context, random *rand.Rand) (truth, error) {
	const size = 384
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

// recall returns the share of the sampled queries' found neighbours that are as
// near as their true ones.
func (t truth) recall(found *Lists) float64 {
	hits := 0
	for at, i := range t.queries {
		_, exact := t.Row(at)
		_, distances := found.Row(int(i))
		for _, distance := range distances {
			if distance <= exact[len(exact)-1] {
				hits++
			}
		}
	}
	return float64(hits) / float64(len(t.Index))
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
