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
	const descentCost = 32_000 // of its two rounds or so, in rows probed
	if err := sketched.approximate(ctx, rand.New(rand.NewPCG(seed, 0)), descentCost); err != nil {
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

// Both leave room for the sample's error above a true recall of 0.95.
const (
	wantedRecall   = 0.975
	adequateRecall = 0.965 // not worth starting again for
)

// approximate turns to NN-descent if probing would compare each query with more
// than descentCost rows.
func (s *sketchedSearch) approximate(ctx context.Context, random *rand.Rand, descentCost int) error {
	cells, truth, err := s.calibratedCells(ctx, random)
	if err != nil {
		return err
	}
	probes := cells.probesFor(truth)
	const shortestList = 10 // NN-descent needs lists long enough to lead somewhere
	if s.self && s.k >= shortestList && probes*s.ref.n/cells.count() > descentCost {
		if err := cells.probe(ctx, max(2, probes/3)); err != nil {
			return err
		}
		if good, err := s.descend(ctx, cells.queries, truth); good || err != nil {
			return err
		}
	}
	if probes > cells.count()/3 {
		return s.sweep(ctx)
	}
	return cells.probe(ctx, probes)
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
