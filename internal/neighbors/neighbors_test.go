package neighbors

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func generate(n, d int, seed uint64, value func(r *rand.Rand, i int) float64) *mat.Dense {
	r := rand.New(rand.NewPCG(seed, 0))
	x := mat.NewDense(n, d+1, nil)
	x.Apply(func(i, _ int, _ float64) float64 { return value(r, i) }, x)
	return x.Slice(0, n, 0, d).(*mat.Dense) // a view, with gaps between rows
}

func normal(r *rand.Rand, _ int) float64 { return r.NormFloat64() }

var awkward = map[string]func(r *rand.Rand, i int) float64{
	"normal": normal,
	"offset": func(r *rand.Rand, _ int) float64 { return 1e9 + r.NormFloat64() },
	"huge":   func(r *rand.Rand, _ int) float64 { return 1e200 * r.NormFloat64() },
	"tiny":   func(r *rand.Rand, _ int) float64 { return 1e-200 * r.NormFloat64() },
	"ties":   func(r *rand.Rand, _ int) float64 { return float64(r.IntN(2)) },
	"copies": func(r *rand.Rand, i int) float64 { return float64(i%3/2) * r.NormFloat64() },
	"apart":  func(r *rand.Rand, i int) float64 { return 1e7*float64(i%2) + r.NormFloat64() },
	"outlier": func(r *rand.Rand, i int) float64 {
		if i == 7 {
			return 1e150
		}
		return r.NormFloat64()
	},
}

// ranked sorts every reference by its distance from query i.
func ranked(ref, query *mat.Dense, i int, metric Metric) (all []match) {
	self := query == nil
	if self {
		query = ref
	}
	for j := range ref.RawMatrix().Rows {
		if !self || j != i {
			all = append(all, match{metric.Distance(query.RawRowView(i), ref.RawRowView(j)), int32(j)})
		}
	}
	sort.SliceStable(all, func(a, b int) bool { return all[a].distance < all[b].distance })
	return all
}

func matchesOf(l *Lists, i int) (matches []match) {
	index, distance := l.Row(i)
	for j := range index {
		matches = append(matches, match{distance[j], index[j]})
	}
	return matches
}

func TestSearchesEqualSortingAllDistances(t *testing.T) {
	// The shapes reach the tree, the sweep and the half sweep.
	for _, shape := range [][3]int{{9, 1, 8}, {600, 2, 5}, {431, 13, 40}, {790, 99, 7}} {
		n, d, k := shape[0], shape[1], shape[2]
		for name, value := range awkward {
			for _, metric := range []Metric{Euclidean, Cosine, Manhattan} {
				if testing.Short() && name != "apart" && (d > 50 || metric != Euclidean) {
					continue
				}
				t.Run(fmt.Sprint(shape, name, metric), func(t *testing.T) {
					ref := generate(n, d, 1, value)
					for _, query := range []*mat.Dense{nil, generate(70, d, 2, value)} {
						radius := ranked(ref, query, 2, metric)[k-1].distance
						nearest, err := Nearest(t.Context(), ref, query, k, metric)
						within, err2 := Within(t.Context(), ref, query, radius, metric)
						if err := errors.Join(err, err2); err != nil {
							t.Fatal(err)
						}
						for i := 0; i < nearest.Len(); i += 1 + i/20 {
							want := ranked(ref, query, i, metric)
							if got := matchesOf(nearest, i); !slices.Equal(got, want[:k]) {
								t.Fatalf("nearest to %d: got %v, want %v", i, got, want[:k])
							}
							want = slices.DeleteFunc(want, func(m match) bool { return m.distance > radius })
							if got := matchesOf(within, i); !slices.Equal(got, want) {
								t.Fatalf("within %v of %d: got %v, want %v", radius, i, got, want)
							}
						}
					}
				})
			}
		}
	}
}

func TestDistance(t *testing.T) {
	for _, scale := range []float64{1, 1e-200, 1e200} {
		a, b, zero := []float64{3 * scale, 0}, []float64{0, 4 * scale}, []float64{0, 0}
		got := []float64{
			Euclidean.Distance(a, b) / scale, Manhattan.Distance(a, b) / scale,
			Cosine.Distance(a, b), Cosine.Distance(a, a), Cosine.Distance(a, zero), Cosine.Distance(zero, zero),
		}
		if want := []float64{5, 7, 1, 0, 1, 0}; !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("scale %v: got %v, want %v", scale, got, want)
		}
	}
}

func TestPrecomputed(t *testing.T) {
	table := mat.NewDense(3, 3, []float64{0, 3, 4, 3, 0, 3, 4, 3, 0})
	own, err := Nearest(t.Context(), table, nil, 1, Precomputed)
	if err != nil || !slices.Equal(own.Index, []int32{1, 0, 1}) {
		t.Errorf("got %v, %v", own, err)
	}
	other, err := Within(t.Context(), table, mat.NewDense(1, 3, []float64{2, 9, 1}), 2, Precomputed)
	if err != nil || !slices.Equal(other.Index, []int32{2, 0}) {
		t.Errorf("got %v, %v", other, err)
	}
}

func TestRefusals(t *testing.T) {
	x := generate(5, 2, 1, normal)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	failure := func(_ *Lists, err error) error { return err }
	for want, err := range map[string]error{
		"ask for 1 to 4":   failure(Nearest(t.Context(), x, nil, 5, Euclidean)),
		"have 3 columns":   failure(Nearest(t.Context(), x, generate(5, 3, 1, normal), 1, Euclidean)),
		"each of the 5":    failure(Nearest(t.Context(), x, nil, 1, Precomputed)),
		"Metric(9)":        failure(Nearest(t.Context(), x, nil, 1, 9)),
		"zero or more":     failure(Within(t.Context(), x, nil, math.NaN(), Euclidean)),
		"overflow":         failure(Nearest(t.Context(), mat.NewDense(2, 1, []float64{-1e308, 1e308}), nil, 1, Euclidean)),
		"context canceled": failure(Nearest(cancelled, x, nil, 1, Euclidean)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
