package spanning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// primReaches returns the sorted reaches of the shortest tree, which all such trees share.
func primReaches(table linalg.Dense, coreRank int) (reaches []float64) {
	n := table.Rows
	core, gap, inside := make([]float64, n), slices.Repeat([]float64{math.Inf(1)}, n), make([]bool, n)
	for i := range n {
		core[i] = slices.Sorted(slices.Values(table.Row(i)))[coreRank]
	}
	for last := 0; len(reaches) < n-1; {
		inside[last], gap[last] = true, math.Inf(1)
		for j, distance := range table.Row(last) {
			if !inside[j] {
				gap[j] = min(gap[j], max(distance, core[last], core[j]))
			}
		}
		last = floats.MinIdx(gap)
		reaches = append(reaches, gap[last])
	}
	slices.Sort(reaches)
	return reaches
}

func TestTreeIsAsShortAsPrims(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 120 {
		n, cols, metric := 2+random.IntN(300), 1+random.IntN(24), neighbors.Metric(trial%3)
		x, table := linalg.New[float64](n, cols), linalg.New[float64](n, n)
		for e := range x.Data {
			if x.Data[e] = random.NormFloat64() + float64(e/cols%5*(e%cols%3)*6); trial%4 == 0 {
				x.Data[e] = math.Round(x.Data[e] / 3) // ties and copies
			}
		}
		for e := range table.Data {
			table.Data[e] = metric.Distance(x.Row(e/n), x.Row(e%n))
		}
		if trial%5 == 0 {
			x, metric = table, neighbors.Precomputed
		}
		coreRank := random.IntN(min(n, 12))
		links, err := Tree(t.Context(), x, metric, coreRank)
		if err != nil {
			t.Fatal(err)
		}
		joined := graph.NewComponents(n)
		var got []float64
		for _, link := range links {
			joined.Join(int(link.From), int(link.To))
			got = append(got, link.Reach)
		}
		if joined.Count() != 1 || !floats.EqualApprox(got, primReaches(table, coreRank), 1e-12) {
			t.Errorf("trial %d (%d×%d, metric %d, core rank %d): not a shortest tree", trial, n, cols, metric, coreRank)
		}
	}
}
