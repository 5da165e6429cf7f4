package affinity

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Gaussian returns the conditional probabilities p(j|i) ∝ exp(−d²/2σᵢ²), with
// each σᵢ chosen so that its row has the given perplexity. A row with at least
// that many neighbours tied for nearest shares itself among them, with σᵢ = 0.
// The graph takes over the lists' indices.
func Gaussian(ctx context.Context, lists *neighbors.Lists, perplexity float64) (p *Graph, sigma []float64, err error) {
	p, sigma = over(lists), make([]float64, lists.Len())
	return p, sigma, parallel.For(ctx, lists.Len(), parallel.Grain(50*lists.Start[1]), func(lo, hi int) {
		var d decay
		for i := lo; i < hi; i++ {
			_, distances := lists.Row(i)
			_, out := p.Row(i)
			sigma[i] = d.gaussian(out, distances, perplexity)
		}
	})
}

func (d *decay) gaussian(out []float32, distances []float64, perplexity float64) (sigma float64) {
	nearest := distances[0]
	if ties := countUpTo(distances, nearest); float64(ties) >= min(perplexity, float64(len(out))) {
		for j := range ties {
			out[j] = 1 / float32(ties)
		}
		return 0
	}
	unit := distances[min(int(perplexity), len(distances)-1)]
	spread := (unit - nearest) / unit * (1 + nearest/unit) // (unit² − nearest²)/unit²
	d.resize(len(distances))
	for j, distance := range distances {
		d.gaps[j] = min((distance-nearest)/unit*(distance/unit+nearest/unit)/spread, farthestGap)
	}
	var sum float64
	entropy := math.Log(perplexity)
	beta := solve(func(beta float64) (value, slope float64) {
		var mean, variance float64
		sum, mean, variance = d.weigh(beta)
		return math.Log(sum) + beta*mean - entropy, -beta * beta * variance
	})
	for j, w := range d.weights {
		out[j] = float32(w / sum)
	}
	return min(unit*math.Sqrt(spread/(2*beta)), math.MaxFloat64)
}

// Joint returns the symmetric probabilities (p(j|i) + p(i|j))/2n, which sum to
// one. It sorts the rows of conditional by column.
func Joint(ctx context.Context, conditional *Graph) (*Graph, error) {
	share := 1 / float32(2*conditional.Len())
	return symmetrize(ctx, conditional, func(a, b float32) float32 { return (a + b) * share })
}
