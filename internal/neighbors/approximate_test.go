package neighbors

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/ranking"
)

// sheet returns rows that vary along a few hidden axes, as real data does.
func sheet(n, hidden int, seed uint64) *mat.Dense {
	var x mat.Dense
	x.Mul(generate(n, hidden, seed, normal), generate(hidden, 24, 9, normal))
	x.Apply(func(_, _ int, v float64) float64 { return math.Tanh(v / 2) }, &x)
	return &x
}

// prepare returns a search of any size ready for the approximate methods, and its true answer.
func prepare(t *testing.T, ref, query *mat.Dense, metric Metric) (*sketchedSearch, truth) {
	const k = 12
	s := must(must(newNearestSearch(ref, query, k, metric)).sketched(t.Context()))
	return s, truth{ranking.Identity(s.query.n), must(Nearest(t.Context(), ref, query, k, metric))}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestApproximateRecall(t *testing.T) {
	for name, ref := range map[string]*mat.Dense{
		"sheet": sheet(2500, 4, 1), "noise": generate(2500, 24, 1, normal), "copies": generate(2500, 24, 1, awkward["copies"]),
		"apart": generate(900, 24, 1, awkward["apart"]), "outlier": generate(900, 24, 1, awkward["outlier"]),
	} {
		if testing.Short() && name != "sheet" {
			continue
		}
		for metric, query := range map[Metric]*mat.Dense{Euclidean: nil, Manhattan: nil, Cosine: sheet(500, 4, 2)} {
			s, all := prepare(t, ref, query, metric)
			if err := s.approximate(t.Context(), rand.New(rand.NewPCG(1, 1)), rowBudget(s.ref.n)); err != nil {
				t.Fatal(err)
			}
			if recall := all.recall(s.lists); recall < 0.95 {
				t.Errorf("%s, metric %d: the recall is %.3f", name, metric, recall)
			}
		}
	}
}

// The budget here is a quarter of the rows, as the real one is of 120,000.
func TestApproximateOnABudget(t *testing.T) {
	for name, c := range map[string]struct {
		ref         *mat.Dense
		leastRecall float64
	}{"sheet": {sheet(2500, 10, 1), 0.95}, "noise": {generate(2500, 96, 1, normal), 0.5}} {
		s, all := prepare(t, c.ref, nil, Euclidean)
		if err := s.approximate(t.Context(), rand.New(rand.NewPCG(1, 1)), 600); err != nil {
			t.Fatal(err)
		}
		recall, excess := all.recall(s.lists), floats.Sum(s.lists.Value)/floats.Sum(all.Value)-1
		if recall < c.leastRecall || recall == 1 || excess > 0.02 {
			t.Errorf("%s: the recall is %.3f, and the rows are %.1f%% too far", name, recall, 100*excess)
		}
	}
}

func TestApproximateListsAreSoundOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, metric := range []Metric{Euclidean, Cosine, Manhattan} {
		var first *Lists
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			s, _ := prepare(t, sheet(2000, 8, 1), nil, metric)
			if err := s.approximate(t.Context(), rand.New(rand.NewPCG(1, 1)), 100); err != nil {
				t.Fatal(err)
			}
			for i := range s.ref.n {
				seen := map[int32]bool{int32(i): true}
				for _, m := range matchesOf(s.lists, i) {
					if seen[m.index] || m.distance != s.distance(i, int(m.index)) {
						t.Fatalf("row %d has a repeat or a wrong distance in %v", i, matchesOf(s.lists, i))
					}
					seen[m.index] = true
				}
			}
			if first == nil {
				first = s.lists
			} else if !reflect.DeepEqual(first, s.lists) {
				t.Errorf("metric %d: the lists depend on the threads", metric)
			}
		}
	}
}

// Such rows are the hardest to round to bytes.
func TestApproximateRecallOfUnevenColumns(t *testing.T) {
	const n = 1500
	for name, c := range map[string]struct {
		cols  int
		value func(r *rand.Rand, along float64, col int) float64
	}{
		"a curve": {300, func(_ *rand.Rand, along float64, col int) float64 { return math.Sin(along * float64(col) / 50) }},
		"one wide column": {500, func(r *rand.Rand, along float64, col int) float64 {
			return r.NormFloat64() + 3e4*along*float64(1-min(col, 1))
		}},
		"many units":  {60, func(r *rand.Rand, _ float64, col int) float64 { return r.NormFloat64() * math.Pow(0.4, float64(col)) }},
		"heavy tails": {40, func(r *rand.Rand, _ float64, _ int) float64 { return math.Exp(3 * r.NormFloat64()) }},
		"rare ones":   {900, func(r *rand.Rand, _ float64, _ int) float64 { return float64(r.IntN(50) / 49) }},
		"coin tosses": {2000, func(r *rand.Rand, _ float64, _ int) float64 { return float64(r.IntN(2)) }},
	} {
		r, x := rand.New(rand.NewPCG(2, 2)), mat.NewDense(n, c.cols, nil)
		x.Apply(func(i, col int, _ float64) float64 { return c.value(r, float64(i)/n, col) }, x)
		s, all := prepare(t, x, nil, Euclidean)
		if err := s.approximate(t.Context(), r, n); err != nil || all.recall(s.lists) < 0.95 {
			t.Errorf("%s: the recall is %.3f; %v", name, all.recall(s.lists), err)
		}
	}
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
