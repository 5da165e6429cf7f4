package layout

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// smooth turns the columns of y into the leading eigenvectors, after the trivial
// one, of a connected graph's D^-½·W·D^-½. It overwrites the graph's weights, and
// leaves y alone if the graph is too small for that to help.
//
// It uses subspace iteration with a Chebyshev filter rather than Lanczos: a long
// thin graph has gaps too small for either to resolve quickly, and this can stop
// at any time with a smoother version of y, which is all that a start needs.
func smooth(ctx context.Context, g *affinity.Graph, y linalg.Dense, seed uint64) error {
	const spare = 2
	n, width := y.Rows, (y.Cols+spare+3)&^3
	if n < 4*width {
		return nil
	}
	// On a huge graph the start must not cost more than the layout.
	mostProducts := int(clamp(1e10/float64(len(g.Index))/float64(width), 100, 1000))
	root := normalizeAdjacency(g)
	floats.Scale(1/linalg.Norm(root), root) // the trivial eigenvector

	v, space := linalg.New[float64](n, width), linalg.New[float32](n, width)
	random := rand.New(rand.NewPCG(seed, 3))
	for i := range n {
		row := v.Row(i)
		for c := copy(row, y.Row(i)); c < width; c++ {
			row[c] = random.NormFloat64()
		}
	}
	for pass, products := 0, 0; ; pass++ {
		if err := orthonormalize(ctx, v, root); err != nil {
			return err
		}
		single := convert[float32](v, width)
		if err := multiply(ctx, g, space, single, 1, 0, 0); err != nil {
			return err
		}
		image := convert[float64](space, width)
		projected, err := linalg.Mul(ctx, v.T(), image)
		if err != nil {
			return err
		}
		ritz, err := linalg.TopEigen(ctx, projected, width)
		if err != nil {
			return err
		}
		wanted := ritz.Vectors.ColRange(0, y.Cols)
		images, err := linalg.Mul(ctx, wanted.T(), image.T())
		if err != nil {
			return err
		}
		if products >= mostProducts || pass > 1 && converged(images, ritz.Values) {
			return linalg.Gemm(ctx, 1, v, wanted, 0, y)
		}
		// This degree favours the top of the spectrum about thirtyfold.
		cut := clamp(ritz.Values[width-1], 0.5, 0.9999)
		degree := min(int(3/math.Sqrt(1-cut)), mostProducts-products)
		if single, space, err = filter(ctx, g, single, space, float32(cut), degree); err != nil {
			return err
		}
		v = convert[float64](single, width)
		products += degree
		if err := progress.Report(ctx, "spectral start", products, mostProducts); err != nil {
			return err
		}
	}
}

// normalizeAdjacency divides each weight by the roots of its ends' degrees, and
// returns those roots.
func normalizeAdjacency(g *affinity.Graph) []float64 {
	root := g.RowSums()
	for i, degree := range root {
		root[i] = math.Sqrt(degree)
	}
	for i := range root {
		index, weight := g.Row(i)
		for e, j := range index {
			weight[e] /= float32(root[i] * root[j])
		}
	}
	return root
}

// orthonormalize makes the columns of v orthonormal, and orthogonal to trivial.
func orthonormalize(ctx context.Context, v linalg.Dense, trivial []float64) error {
	columns := linalg.Clone(v.T())
	for c := 0; c < columns.Rows && ctx.Err() == nil; c++ {
		column := columns.Row(c)
		linalg.Axpy(-linalg.Dot(trivial, column), trivial, column)
		for earlier := range c {
			linalg.Axpy(-linalg.Dot(columns.Row(earlier), column), columns.Row(earlier), column)
		}
		floats.Scale(1/max(linalg.Norm(column), 1e-300), column)
	}
	linalg.Copy(v, columns.T())
	return ctx.Err()
}

// converged reports whether each wanted Ritz vector's residual is small beside
// its gaps to the trivial value and to the last Ritz value.
// The rows of images are the matrix times the vectors.
func converged(images linalg.Dense, values []float64) bool {
	for c := range images.Rows {
		allowed := 0.1 * min(values[c]-values[len(values)-1], max(1-values[c], 1e-5))
		if linalg.Dot(images.Row(c), images.Row(c))-values[c]*values[c] > allowed*allowed {
			return false
		}
	}
	return true
}

// filter applies a Chebyshev polynomial that is small for eigenvalues below cut
// and grows quickly above it. It returns the result and the other matrix.
func filter(ctx context.Context, g *affinity.Graph, v, space linalg.Matrix[float32], cut float32, degree int) (_, _ linalg.Matrix[float32], err error) {
	scale, shift := 2/(cut+1), (1-cut)/(cut+1) // map [-1, cut] to [-1, 1]
	err = multiply(ctx, g, space, v, scale, shift, 0)
	for d := 1; d < degree && err == nil; d++ {
		v, space = space, v
		err = multiply(ctx, g, space, v, 2*scale, 2*shift, -1)
	}
	return space, v, err
}

// multiply sets dst to scale·g·v + shift·v + keep·dst, four columns at a time.
// Fetching the rows of v takes the time, so they are in single precision.
func multiply(ctx context.Context, g *affinity.Graph, dst, v linalg.Matrix[float32], scale, shift, keep float32) error {
	return parallel.For(ctx, v.Rows, 1024, func(lo, hi int) {
		for c := 0; c < v.Cols; c += 4 {
			data, stride := v.Data[c:], v.Stride
			for i := lo; i < hi; i++ {
				index, weight := g.Row(i)
				s := weightedSum(data, stride, index, weight)
				own, out := (*[4]float32)(data[i*stride:]), (*[4]float32)(dst.Data[i*dst.Stride+c:])
				for at := range out {
					out[at] = scale*s[at] + shift*own[at] + keep*out[at]
				}
			}
		}
	})
}
