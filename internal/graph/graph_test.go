package graph

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

var algorithms = map[string]Algorithm{"Batched": Batched, "Dijkstra": Dijkstra, "Floyd": Floyd, "BellmanFord": BellmanFord, "SPFA": SPFA}

// randomEdges include loops, repeats, zeros and lengths of very different sizes.
func randomEdges(random *rand.Rand, n, count int) []Edge {
	edges := make([]Edge, count)
	for i := range edges {
		edges[i] = Edge{random.Int32N(int32(n)), random.Int32N(int32(n)), float64(random.IntN(5)) * math.Exp(3*random.NormFloat64())}
	}
	return edges
}

func TestShortestPathsAgreeWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 2, 15, 16, 17, 50, 131} {
		for _, degree := range []int{0, 1, 2, 12} {
			edges := randomEdges(random, n, n*degree)
			peer := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
			for v := range n {
				peer.AddNode(simple.Node(v))
			}
			for _, e := range edges {
				if known, _ := peer.Weight(int64(e.From), int64(e.To)); e.Length < known {
					peer.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(e.From), T: simple.Node(e.To), W: e.Length})
				}
			}
			want := path.DijkstraAllPaths(peer)
			for name, algorithm := range algorithms {
				got, err := New(n, edges).ShortestPaths(t.Context(), algorithm)
				if err != nil {
					t.Fatal(err)
				}
				for i := range n {
					for j := range n {
						g, w := got.At(i, j), want.Weight(int64(min(i, j)), int64(max(i, j)))
						if g != w && (algorithm != Floyd || !(math.Abs(g/w-1) < 1e-14)) || g != got.At(j, i) {
							t.Fatalf("%s, %d vertices of degree %d: %d to %d is %v and back %v, want %v", name, n, degree, i, j, g, got.At(j, i), w)
						}
					}
				}
			}
		}
	}
}

func TestShortestPathsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, algorithm := range algorithms {
		if _, err := New(3, []Edge{{0, 1, 1}}).ShortestPaths(ctx, algorithm); !errors.Is(err, context.Canceled) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestComponents(t *testing.T) {
	c := NewComponents(7)
	for _, edge := range [][2]int{{0, 6}, {1, 2}, {4, 2}, {1, 4}, {5, 5}} {
		c.Join(edge[0], edge[1])
	}
	if c.Count() != 4 || c.Largest() != 3 {
		t.Errorf("got %d components of up to %d, want 4 of up to 3", c.Count(), c.Largest())
	}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	values := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = []float64{0, 1, math.Inf(1), random.Float64()}[random.IntN(4)]
		}
		return x
	}
	for n := range 40 {
		got, via := values(n), values(n)
		want := slices.Clone(got)
		Relax(got, via, 0.25)
		relaxGo(want, via, 0.25)
		if !slices.Equal(got, want) {
			t.Fatalf("Relax of %d: got %v, want %v", n, got, want)
		}

		got, length, to := values((n+1)*lanes), values(n), make([]int32, n)
		for e, u := range random.Perm(n) {
			to[e] = int32(u)
		}
		want = slices.Clone(got)
		gotList, wantList := make([]int32, n), make([]int32, n)
		gotList = gotList[:relaxEdges(got, int32(n), to, length, gotList)]
		wantList = wantList[:relaxEdgesGo(want, int32(n), to, length, wantList)]
		if !slices.Equal(got, want) || !slices.Equal(gotList, wantList) {
			t.Fatalf("relaxEdges of %d: improved %v, want %v", n, gotList, wantList)
		}
	}
}

func BenchmarkShortestPaths(b *testing.B) {
	const n = 1000
	g := New(n, randomEdges(rand.New(rand.NewPCG(3, 3)), n, 10*n))
	for name, algorithm := range algorithms {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := g.ShortestPaths(b.Context(), algorithm); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
