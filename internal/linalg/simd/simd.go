// Package simd holds the innermost loops of package linalg: in assembly for
// AVX2, AVX-512 and NEON, each with a twin in Go that defines what it does.
//
// The assembly checks no bounds. GODEBUG=cpu.avx512f=off or cpu.avx2=off makes
// a process use the next best kernels.
package simd

//go:generate go run ./gen

// Float is an element type.
type Float interface{ float32 | float64 }

// Tile sets a block of c, whose rows are cRow apart, to alpha·a·b + beta·c.
// Element (i, p) of a lies at i*aRow + p*aDepth. The factor b is a panel:
// depth rows, Kernels.Panel elements apart. With beta 0, c is not read.
type Tile[T Float] func(depth int, a *T, aRow, aDepth int, b, c *T, cRow int, alpha, beta T, ahead *Prefetch)

// Prefetch is a walk along the rows of some memory, which a Tile asks the cache
// for as it computes, so that the next operand arrives in time. The addresses are
// never read, so the walk may overshoot. All lengths are in bytes.
type Prefetch struct {
	At, RowEnd  uintptr
	Step        int // for each step of a tile's depth
	Row, Stride int
}

// Mover writes (src[i][j] - shift[j]) * scale[j] for a rows×cols block of src.
// The rows of dst and src are dstRow and srcRow apart. No size may be 0.
type Mover[T Float] func(dst *T, dstRow int, src *T, srcRow, rows, cols int, shift, scale *T)

// Kernels are the loops of a matrix product for one instruction set.
type Kernels[T Float] struct {
	Name string
	// Tiles[w] computes Rows rows of (w+1)*Lanes columns. Lanes is a power of two, and a multiple of Rows.
	Tiles       [3]Tile[T]
	Rows, Lanes int
	// Copy writes to dst[i][j].
	Copy Mover[T]
	// Transpose writes to dst[j][i]. Its rows and cols are multiples of Square.
	Transpose Mover[T]
	// CacheBytes is how much of the second-level cache a packed block should fill.
	CacheBytes int
}

// Square is the side of the blocks that Kernels.Transpose moves.
const Square = 4

// Panel is the number of columns in the widest tile.
func (k *Kernels[T]) Panel() int { return len(k.Tiles) * k.Lanes }

// Double and Single list the kernels that this processor can run, fastest
// first and the portable ones last.
var (
	Double = append(nativeDouble(), portable[float64](4))
	Single = append(nativeSingle(), portable[float32](8))
)

// Best returns the fastest kernels for T.
func Best[T Float]() *Kernels[T] {
	if k, ok := any(Double[0]).(*Kernels[T]); ok {
		return k
	}
	return any(Single[0]).(*Kernels[T])
}
