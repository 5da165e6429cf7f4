package layout

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

func TestNudgesFollowTheCrossEntropy(t *testing.T) {
	s := &Sampler{A: 1.577, B: 0.895}
	w := s.newSwarm(pathGraph(3), linalg.New[float64](3, 1))
	w.pull.rate, w.push.rate = 1, 1
	q := func(d float64) float64 { return 1 / (1 + s.A*math.Pow(d, 2*s.B)) }
	for _, d := range []float64{0.8, 1.5, 4} {
		for f, gain := range map[*force]func(float64) float64{
			&w.pull: func(d float64) float64 { return math.Log(q(d)) },
			&w.push: func(d float64) float64 { return math.Log(1 - q(d)) },
		} {
			own := [lanes]float32{float32(d)}
			nudge(own[:], make([]float32, lanes), lanes, lanes, 1, 1, f)
			// The push is softened by a thousandth of a squared unit.
			if got, want := float64(own[0])-d, fd.Derivative(gain, d, nil); math.Abs(got/want-1) > 2e-3 {
				t.Errorf("at distance %v the step is %v, want %v", d, got, want)
			}
		}
	}
}

func pathGraph(n int) *affinity.Graph {
	g := &affinity.Graph{Start: []int{0}}
	for i := range int32(n) {
		for _, j := range []int32{i - 1, i + 1} {
			if j >= 0 && j < int32(n) {
				g.Index, g.Value = append(g.Index, j), append(g.Value, 1)
			}
		}
		g.Start = append(g.Start, len(g.Index))
	}
	return g
}

func TestSpectralStartOfAPathIsCosines(t *testing.T) {
	const n = 300
	y := must(Spectral(t.Context(), pathGraph(n), scatter(1, n, 2, 1), 0))
	for c := range y.Cols {
		want := make([]float64, n)
		for i := range want {
			want[i] = math.Cos(math.Pi * float64((c+1)*i) / (n - 1))
		}
		if r := stat.Correlation(linalg.Clone(y.T()).Row(c), want, nil); !(math.Abs(r) > 0.99) {
			t.Errorf("axis %d correlates %v with its cosine", c, r)
		}
	}
}

func TestToursVisitEdgesByWeight(t *testing.T) {
	const rounds = 40000
	g := &affinity.Graph{Start: []int{0, 4}, Index: []int32{0, 1, 2, 3}, Value: []float32{1, 0.01, 0.69, 0.3}}
	tours, random, shares := newTours(g), rand.New(rand.NewPCG(1, 1)), make([]float64, 4)
	for range rounds {
		for _, stop := range must(tours.next(t.Context(), random)) {
			shares[stop[0]] += 1.0 / rounds // two stops a round, and the weights sum to two
		}
	}
	for j, weight := range g.Value {
		if math.Abs(shares[j]-float64(weight)) > 0.003 {
			t.Errorf("the edges were visited %v, want %v", shares, g.Value)
		}
	}
}
