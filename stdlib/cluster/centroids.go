package cluster

import (
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// centroids finds Ward's gaps from the means and sizes of the clusters alone.
// The live ones are packed at the front.
type centroids struct {
	means   linalg.Dense // by place, in units
	size    []float64    // by place
	cluster []int        // at each place
	place   []int        // of each cluster
}

func newCentroids(x linalg.Dense, scale float64) *centroids {
	c := &centroids{
		means: linalg.Clone(x.Standardized(nil, slices.Repeat([]float64{scale}, x.Cols))),
		size:  slices.Repeat([]float64{1}, x.Rows), cluster: identity(x.Rows), place: identity(x.Rows),
	}
	return c
}

func (c *centroids) nearest(a int) (nearest int, gap float64) {
	own := c.place[a]
	mean, size := c.means.Row(own), c.size[own]
	gap, limit := math.Inf(1), math.Inf(1)
	for place, b := range c.cluster {
		square := squareUpTo(mean, c.means.Data[place*len(mean):], limit)
		if square > limit || place == own {
			continue
		}
		other := c.size[place]
		if g := square * (2 * size * other / (size + other)); g < gap || g == gap && b < nearest {
			// No cluster weighs less than a single row.
			nearest, gap, limit = b, g, g*(size+1)/(2*size)*(1+1e-15)
		}
	}
	return nearest, gap
}

// squareUpTo returns the squared distance from a to the start of b, or any part
// of it that is above limit.
func squareUpTo(a, b []float64, limit float64) (square float64) {
	j := 0
	for ; j+4 <= len(a); j += 4 {
		x, y := (*[4]float64)(a[j:]), (*[4]float64)(b[j:])
		d0, d1, d2, d3 := x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
		if square += (d0*d0 + d1*d1) + (d2*d2 + d3*d3); square > limit {
			return square
		}
	}
	for ; j < len(a); j++ {
		square += (a[j] - b[j]) * (a[j] - b[j])
	}
	return square
}

func (c *centroids) merge(a, b int) {
	from, to, last := c.place[a], c.place[b], len(c.cluster)-1
	c.size[to] += c.size[from]
	mean, share := c.means.Row(to), c.size[from]/c.size[to]
	for j, v := range c.means.Row(from) {
		mean[j] += share * (v - mean[j])
	}
	copy(c.means.Row(from), c.means.Row(last))
	c.size[from], c.cluster[from], c.place[c.cluster[last]] = c.size[last], c.cluster[last], from
	c.cluster = c.cluster[:last]
}
