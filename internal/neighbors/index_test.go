package neighbors

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

func TestIndexAnswersEachRowAlone(t *testing.T) {
	const fitted, fresh, cols, k = 9000, 1000, 260, 10
	random := rand.New(rand.NewPCG(1, 1))
	all := linalg.New[float64](fitted+fresh, cols)
	for i := range all.Rows {
		for j := range 12 {
			all.Set(i, j, random.NormFloat64()+float64(3*(i>>(j%4)&1)))
		}
	}
	all.Set(fitted+1, 20, 1e200) // too far for the sketch
	ref, query := all.RowRange(0, fitted), all.RowRange(fitted, all.Rows)
	index := NewIndex(linalg.Samples{Dense: ref}, Euclidean, 0)
	together, err := index.Nearest(t.Context(), linalg.Samples{Dense: query}, k)
	if err != nil || index.cells == nil {
		t.Fatalf("the search failed with %v, or was exact", err)
	}
	for i := range 200 {
		alone, err := index.Nearest(t.Context(), linalg.Samples{Dense: query.RowRange(i, i+1)}, k)
		if among, _ := together.Row(i); err != nil || !slices.Equal(alone.Index, among) {
			t.Fatalf("row %d has other neighbours alone; %v", i, err)
		}
	}
	exact, err := Nearest(t.Context(), linalg.ToMat(ref), linalg.ToMat(query), k, Euclidean)
	if recall := (truth{ranking.Identity(fresh), exact}).recall(together); err != nil || recall < 0.95 {
		t.Errorf("the recall is %v; %v", recall, err)
	}
}

// One query is scanned without tiles, or walks the tree that the index keeps.
func TestOneRowGetsItsExactNeighbors(t *testing.T) {
	for name, draw := range awkward {
		for _, cols := range []int{2, 21} {
			all := linalg.FromMat(generate(410, cols, 1, draw))
			ref, query := all.RowRange(10, 410), all.RowRange(0, 10)
			for _, metric := range []Metric{Euclidean, Cosine, Manhattan} {
				index := NewIndex(linalg.Samples{Dense: ref}, metric, 0)
				for i := range query.Rows {
					want := make([]match, ref.Rows)
					for j := range want {
						want[j] = match{metric.Distance(query.Row(i), ref.Row(j)), int32(j)}
					}
					sortMatches(want)
					want = want[:7]
					got := must(index.Nearest(t.Context(), linalg.Samples{Dense: query.RowRange(i, i+1)}, 7))
					if !slices.Equal(matchesOf(got, 0), want) {
						t.Fatalf("%s, %d columns, %v: got %v, want %v", name, cols, metric, matchesOf(got, 0), want)
					}
				}
			}
		}
	}
}

// Small whole numbers give exact sums, and many ties, copies and rows of zeros.
func TestSparseRowsHaveTheSameNeighbors(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	draw := func(rows int, offset float64) (dense, sparse linalg.Samples) {
		dense.Dense = linalg.New[float64](rows, 12)
		for i := range dense.Data {
			if dense.Data[i] = offset; random.IntN(5) == 0 {
				dense.Data[i] += float64(random.IntN(7) - 3)
			}
		}
		compressed, _ := dense.Compress()
		return dense, compressed.Samples()
	}
	for _, offset := range []float64{0, 1e9} {
		ref, sparseRef := draw(90, offset)
		query, sparseQuery := draw(200, offset)
		for _, metric := range []Metric{Euclidean, Manhattan, Cosine} {
			for _, c := range []struct {
				ref          linalg.Samples
				query, dense *linalg.Samples
			}{{sparseRef, nil, nil}, {sparseRef, &query, &query}, {sparseRef, &sparseQuery, &query}, {ref, &sparseQuery, &query}} {
				got, err := NearestOf(t.Context(), c.ref, c.query, 7, metric)
				want, _ := NearestOf(t.Context(), ref, c.dense, 7, metric)
				if err != nil || !floats.EqualApprox(got.Value, want.Value, 1e-14) || metric != Cosine && !slices.Equal(got.Index, want.Index) {
					t.Errorf("%v at %g: the lists differ; %v", metric, offset, err)
				}
			}
		}
	}
}
