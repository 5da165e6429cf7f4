package linalg

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Gemm sets c to alpha·a·b + beta·c on all cores. With beta 0, c is not read.
func Gemm[T Float](ctx context.Context, alpha T, a, b Operand[T], beta T, c Matrix[T]) error {
	return newProduct(alpha, a.view(), b.view(), beta, c).runParallel(ctx)
}

// GemmSerial is Gemm on the calling goroutine, for use inside a parallel loop.
func GemmSerial[T Float](alpha T, a, b Operand[T], beta T, c Matrix[T]) {
	p := newProduct(alpha, a.view(), b.view(), beta, c)
	p.run(context.Background())
}

// Mul returns the product a·b in a new matrix.
func Mul[T Float](ctx context.Context, a, b Operand[T]) (Matrix[T], error) {
	rows, _ := a.view().Dims()
	_, cols := b.view().Dims()
	c := New[T](rows, cols)
	return c, Gemm(ctx, 1, a, b, 0, c)
}

// MulRows is Mul in which a row of the result has the same bits whatever other
// rows a has. That can leave cores idle if they are few and long.
func MulRows[T Float](ctx context.Context, a, b Operand[T]) (Matrix[T], error) {
	rows, _ := a.view().Dims()
	_, cols := b.view().Dims()
	p := newProduct(1, a.view(), b.view(), 0, New[T](rows, cols))
	p.wholeSums = true
	return p.c, p.runParallel(ctx)
}

// Syrk sets the upper triangle of c to alpha·a·aᵀ + beta·c, in half the time
// of Gemm. Pass x.T() for xᵀx.
func Syrk[T Float](ctx context.Context, alpha T, a Operand[T], beta T, c Matrix[T]) error {
	return newSymmetricProduct(alpha, a.view(), beta, c).runParallel(ctx)
}

// SyrkSerial is Syrk on the calling goroutine, for use inside a parallel loop.
func SyrkSerial[T Float](alpha T, a Operand[T], beta T, c Matrix[T]) {
	p := newSymmetricProduct(alpha, a.view(), beta, c)
	p.run(context.Background())
}

// worthSharing is the number of multiplications that repays waking another core.
const worthSharing = 1 << 21

func (p product[T]) runParallel(ctx context.Context) error {
	rows, cols, depth := p.c.Rows, p.c.Cols, p.depth()
	work := float64(rows) * float64(cols) * float64(depth)
	switch {
	case work < worthSharing:
		p.run(ctx)
		return ctx.Err()
	case !p.wholeSums && splitsByDepth(depth, rows, cols):
		return p.splitDepth(ctx)
	default:
		workers := float64(parallel.Workers())
		return p.splitResult(ctx, int(min(max(work/(1<<28), 2*workers), 16*workers, 2*work/worthSharing)))
	}
}

// splitsByDepth says whether a product is a long sum with a small result.
func splitsByDepth(depth, rows, cols int) bool {
	longest := max(rows, cols)
	return longest <= widestTriangle && depth >= 4*max(longest, 256)
}

// depthGrain is the length of the parts of such a sum. It depends on the shape
// alone, and their number is a power of two so as to suit most numbers of cores.
func depthGrain(depth, rows, cols int) int {
	parts := 64
	for parts > 2 && depth/parts < max(rows, cols, 256, worthSharing/(2*rows*cols)) {
		parts /= 2
	}
	return ceilDiv(depth, parts)
}

// splitDepth shares out the sum, so that each core reads its own part of the operands, once.
func (p product[T]) splitDepth(ctx context.Context) error {
	p.scaleResult()
	grain := depthGrain(p.depth(), p.c.Rows, p.c.Cols)
	count := progress.Counter(ctx, parallel.Blocks(p.depth(), grain))
	return parallel.Fold(ctx, p.depth(), grain, func(sum *Matrix[T], lo, hi int) {
		if sum.Data == nil {
			*sum = newAligned[T](p.c.Rows, p.c.Cols)
		}
		part := p
		part.a, part.b = p.a.Slice(0, p.c.Rows, lo, hi), p.b.Slice(lo, hi, 0, p.c.Cols)
		part.beta, part.c = 0, *sum
		part.run(ctx)
		count()
	}, func(sum *Matrix[T]) {
		for i := range p.c.Rows {
			add(p.c.Row(i)[p.firstColumn(i):], sum.Row(i)[p.firstColumn(i):])
		}
	})
}

// splitResult shares out about the given number of blocks of the result. Where
// the cuts fall changes no element, so they may depend on the number of cores.
func (p product[T]) splitResult(ctx context.Context, blocks int) error {
	rows, cols, panel := p.c.Rows, p.c.Cols, p.kernels.Panel()
	// Square blocks need the least packing.
	across := min(max(int(math.Round(math.Sqrt(float64(blocks*cols)/float64(rows)))), 1), blocks)
	height, width := roundUp(ceilDiv(rows, ceilDiv(blocks, across)), panel), roundUp(ceilDiv(cols, across), panel)
	if p.symmetric {
		width = min(roundUp(ceilDiv(cols, across+1), panel), roundDown(widestTriangle, panel))
		height = width
	}
	across = ceilDiv(cols, width)
	blocks = ceilDiv(rows, height) * across
	count := progress.Counter(ctx, blocks)
	return parallel.For(ctx, blocks, 1, func(block, _ int) {
		i, j := block/across*height, block%across*width
		if !p.symmetric || i <= j {
			part := p.block(i, min(i+height, rows), j, min(j+width, cols))
			part.run(ctx)
		}
		count()
	})
}

// newAligned returns a matrix of zeros in which each row starts a cache line.
func newAligned[T Float](rows, cols int) Matrix[T] {
	return New[T](rows, roundUp(cols, cacheLine/sizeOf[T]())).ColRange(0, cols)
}
