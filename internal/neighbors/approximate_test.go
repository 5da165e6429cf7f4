package neighbors

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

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
			for _, descentCost := range []int{math.MaxInt, 0} {
				if err := s.approximate(t.Context(), rand.New(rand.NewPCG(1, 1)), descentCost); err != nil {
					t.Fatal(err)
				}
				if recall := all.recall(s.lists); recall < 0.95 {
					t.Errorf("%s, metric %d, descent at %d: the recall is %.3f", name, metric, descentCost, recall)
				}
			}
		}
	}
}

func TestDescentRepairsPoorLists(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, metric := range []Metric{Euclidean, Cosine, Manhattan} {
		var first *Lists
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			s, all := prepare(t, sheet(2000, 8, 1), nil, metric)
			cells := must(s.newCells(t.Context(), rand.New(rand.NewPCG(1, 1))))
			if err := cells.probe(t.Context(), 2); err != nil {
				t.Fatal(err)
			}
			before := all.recall(s.lists)
			if good := must(s.descend(t.Context(), cells.queries, all)); !good || before > 0.8 {
				t.Errorf("metric %d: the recall went from %.3f to %.3f", metric, before, all.recall(s.lists))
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
