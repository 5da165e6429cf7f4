package affinity

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Memberships returns UMAP's weights exp(−max(0, d − ρᵢ)/σᵢ), with each σᵢ chosen
// so that its row sums to log₂ of the neighbourhood's size. The graph takes over
// the lists' indices.
//
// For fitted rows the size counts the row itself, and ρᵢ is the least distance
// that is not zero. For new rows ρᵢ is the least distance.
func Memberships(ctx context.Context, lists *neighbors.Lists, fitted bool) (g *Graph, rho, sigma []float64, err error) {
	n, size := lists.Len(), lists.Start[1]
	if fitted {
		size++
	}
	g, rho, sigma = over(lists), make([]float64, n), make([]float64, n)
	return g, rho, sigma, parallel.For(ctx, n, parallel.Grain(50*size), func(lo, hi int) {
		var d decay
		for i := lo; i < hi; i++ {
			_, distances := lists.Row(i)
			_, out := g.Row(i)
			rho[i] = distances[0]
			if copies := countUpTo(distances, 0); fitted && copies < len(distances) {
				rho[i] = distances[copies]
			}
			sigma[i] = d.memberships(out, distances, rho[i], float64(size))
		}
	})
}

func (d *decay) memberships(out []float32, distances []float64, rho, size float64) (sigma float64) {
	// As in umap-learn, σ is at least a thousandth of the mean distance.
	for _, distance := range distances {
		sigma += distance / size / 1000
	}
	if target := math.Log2(size); float64(countUpTo(distances, rho)) < target {
		unit := distances[min(int(target), len(distances)-1)] - rho
		d.resize(len(distances))
		for j, distance := range distances {
			d.gaps[j] = min(max(0, distance-rho)/unit, farthestGap)
		}
		if unit > 0 {
			sigma = max(sigma, unit/solve(func(beta float64) (value, slope float64) {
				sum, mean, _ := d.weigh(beta)
				return math.Log(sum / target), -beta * mean
			}))
		}
	}
	for j, distance := range distances {
		if out[j] = 1; distance > rho {
			out[j] = float32(math.Exp((rho - distance) / sigma))
		}
	}
	return sigma
}

// Union returns the symmetric graph of a + b − ab: the chance that an edge
// exists in either direction. It sorts the rows of g by column.
func Union(ctx context.Context, g *Graph) (*Graph, error) {
	return symmetrize(ctx, g, func(a, b float32) float32 { return a + b - a*b })
}

// Supervise weakens the edges of g between different classes, and less so those
// that touch a row of unknown (negative) class. Each row then gets its strongest
// edge back at full weight. It overwrites g. The factors are umap-learn's.
func Supervise(ctx context.Context, g *Graph, classes []int) (*Graph, error) {
	different, unknown := float32(math.Exp(-5)), float32(math.Exp(-1))
	for i, class := range classes {
		index, weight := g.Row(i)
		for e, j := range index {
			if class < 0 || classes[j] < 0 {
				weight[e] *= unknown
			} else if class != classes[j] {
				weight[e] *= different
			}
		}
		strongest := slices.Max(weight)
		for e := range weight {
			weight[e] /= strongest
		}
	}
	return Union(ctx, g)
}
