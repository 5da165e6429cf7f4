package layout

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// Jitter centres y, scales it to a standard deviation of about spread along its
// widest axis, and adds a little noise, which parts equal rows and fills axes
// that the data does not use. A matrix of zeros becomes pure noise.
func Jitter(y linalg.Dense, spread float64, seed uint64) {
	noise := spread / 100
	if !standardize(y, spread) {
		noise = spread
	}
	random := rand.New(rand.NewPCG(seed, 2))
	for i := range y.Rows {
		for c := range y.Row(i) {
			y.Row(i)[c] += noise * random.NormFloat64()
		}
	}
}

// standardize is Jitter without the noise. It reports whether the rows differ.
func standardize(y linalg.Dense, spread float64) bool {
	means, scales := make([]float64, y.Cols), make([]float64, y.Cols)
	var widest float64
	for c := range means {
		var deviation float64
		means[c], deviation = columnMoments(y, c)
		widest = max(widest, deviation)
	}
	if !(widest > 1e-150 && widest < 1e150) {
		clear(y.Data)
		return false
	}
	for c := range scales {
		scales[c] = spread / widest
	}
	linalg.Copy(y, y.Standardized(means, scales))
	return true
}

// Stretch scales each column of y to span the given width. None may be constant.
func Stretch(y linalg.Dense, width float64) {
	axes, scales := linalg.Clone(y.T()), make([]float64, y.Cols)
	for c := range scales {
		scales[c] = width / (floats.Max(axes.Row(c)) - floats.Min(axes.Row(c)))
	}
	linalg.Copy(y, y.Standardized(nil, scales))
}

// Spectral returns a start for a symmetric graph: the smoothest eigenvectors of
// its normalised Laplacian. guide is a rough layout, such as principal
// components. It seeds the eigenvectors, and since they cannot relate the parts
// of a split graph, it says where each part goes.
func Spectral(ctx context.Context, g *affinity.Graph, guide linalg.Dense, seed uint64) (linalg.Dense, error) {
	parts, place := components(g)
	y, centers := linalg.New[float64](guide.Rows, guide.Cols), linalg.New[float64](len(parts), guide.Cols)
	for p, rows := range parts {
		for _, i := range rows {
			linalg.Axpy(1/float64(len(rows)), guide.Row(int(i)), centers.Row(p))
		}
	}
	radii, err := spaceOut(ctx, centers, parts, seed)
	if err != nil {
		return y, err
	}
	for p, rows := range parts {
		local := linalg.New[float64](len(rows), guide.Cols)
		for at, i := range rows {
			copy(local.Row(at), guide.Row(int(i)))
		}
		Jitter(local, 1, seed)
		part, err := affinity.Renumber(ctx, g, rows, place)
		if err != nil {
			return y, err
		}
		if err := smooth(ctx, part, local, seed); err != nil {
			return y, err
		}
		standardize(local, radii[p]/2)
		for at, i := range rows {
			copy(y.Row(int(i)), centers.Row(p))
			linalg.Axpy(1, local.Row(at), y.Row(int(i)))
		}
	}
	return y, nil
}

// spaceOut scales the parts' centres, and returns for each a radius: half the
// way to the next, but no less than its share of the rows deserves.
func spaceOut(ctx context.Context, centers linalg.Dense, parts [][]int32, seed uint64) ([]float64, error) {
	if len(parts) == 1 {
		return []float64{1}, nil
	}
	Jitter(centers, 1, seed)
	next, err := neighbors.Nearest(ctx, linalg.ToMat(centers), nil, 1, neighbors.Euclidean)
	if err != nil {
		return nil, err
	}
	var rows float64
	for _, part := range parts {
		rows += float64(len(part))
	}
	for p, part := range parts {
		next.Value[p] = max(next.Value[p], math.Pow(float64(len(part))/rows, 1/float64(centers.Cols))) / 2
	}
	return next.Value, nil
}

// components returns the rows of each connected part, and each row's place in
// its part. Rows are listed breadth first, which keeps neighbours close in memory.
func components(g *affinity.Graph) (parts [][]int32, place []int32) {
	place = make([]int32, g.Len())
	seen := make([]bool, g.Len())
	for root := range g.Len() {
		if seen[root] {
			continue
		}
		seen[root] = true
		rows := []int32{int32(root)}
		for at := 0; at < len(rows); at++ {
			index, _ := g.Row(int(rows[at]))
			for _, j := range index {
				if !seen[j] {
					seen[j], place[j], rows = true, int32(len(rows)), append(rows, j)
				}
			}
		}
		parts = append(parts, rows)
	}
	return parts, place
}
