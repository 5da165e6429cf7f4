package linalg

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// product is the job c = alpha·a·b + beta·c, as one core does it.
//
// The sum is cut into slabs of depth. Within a slab, a block of b is packed
// into panels that stay in the second-level cache, and each strip of a few rows
// of a passes over them, one tile of c at a time. An element of c depends on
// the slabs, but not on which tile or block it falls in.
type product[T Float] struct {
	kernels     *simd.Kernels[T]
	alpha, beta T
	a, b        View[T]
	c           Matrix[T]
	symmetric   bool // b is aᵀ, and only the upper triangle of c is wanted
	wholeSums   bool // no sum may be shared out among cores
	slab        int  // the most depth that a tile sums at once
}

// widestTriangle is the largest symmetric result that is packed whole.
const widestTriangle = 1536

func newProduct[T Float](alpha T, a, b View[T], beta T, c Matrix[T]) product[T] {
	rows, depth := a.Dims()
	bRows, cols := b.Dims()
	if rows != c.Rows || cols != c.Cols || depth != bRows {
		panic(errShape)
	}
	a.stored.mustFit()
	c.mustFit()
	p := product[T]{kernels: simd.Best[T](), alpha: alpha, a: a, b: b, beta: beta, c: c, slab: 256}
	if !a.transposed && cols > 0 {
		// With few columns, there is room to read long runs of each row of a.
		p.slab = min(max(p.cacheElements()/roundUp(cols, p.kernels.Lanes), p.slab), longestRun)
	}
	return p
}

func newSymmetricProduct[T Float](alpha T, a View[T], beta T, c Matrix[T]) product[T] {
	p := newProduct(alpha, a, a.T(), beta, c)
	p.symmetric, p.slab = true, 256
	return p
}

func (p *product[T]) depth() int {
	_, depth := p.a.Dims()
	return depth
}

func (p *product[T]) cacheElements() int { return p.kernels.CacheBytes / sizeOf[T]() }

// firstColumn is where the wanted part of row i of c starts.
func (p *product[T]) firstColumn(i int) int {
	if p.symmetric {
		return i
	}
	return 0
}

// block returns the job for a part of c.
func (p product[T]) block(i0, i1, j0, j1 int) product[T] {
	depth := p.depth()
	p.a, p.b, p.c = p.a.Slice(i0, i1, 0, depth), p.b.Slice(0, depth, j0, j1), p.c.Slice(i0, i1, j0, j1)
	p.symmetric = p.symmetric && i0 == j0
	return p
}

// scaleResult multiplies c by beta.
func (p *product[T]) scaleResult() {
	for i := 0; i < p.c.Rows && p.beta != 1; i++ {
		row := p.c.Row(i)[p.firstColumn(i):]
		if p.beta == 0 {
			clear(row)
			continue
		}
		for j := range row {
			row[j] *= p.beta
		}
	}
}

// run does the job, or stops early if ctx is cancelled.
func (p *product[T]) run(ctx context.Context) {
	rows, cols, depth := p.c.Rows, p.c.Cols, p.depth()
	if rows == 0 || cols == 0 || depth == 0 || p.alpha == 0 {
		p.scaleResult()
		return
	}
	space := takeWorkspace[T]()
	defer space.release()
	step := evenStep(depth, p.slab, simd.Square)
	for lo := 0; lo < depth && ctx.Err() == nil; lo += step {
		hi := min(lo+step, depth)
		s := slab[T]{product: *p, next: p.a.Slice(0, rows, hi, min(hi+step, depth)), space: space}
		s.a, s.b = p.a.Slice(0, rows, lo, hi), p.b.Slice(lo, hi, 0, cols)
		if lo > 0 {
			s.beta = 1
		}
		if p.symmetric {
			s.multiplySymmetric()
		} else {
			s.multiply(ctx)
		}
	}
}
