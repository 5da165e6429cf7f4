package simd

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F
)

func nativeDouble() []*Kernels[float64] {
	return native(4, tilesAVX512Double, tilesAVX2Double, copyAVX2Double, transposeAVX2Double)
}

func nativeSingle() []*Kernels[float32] {
	return native(8, tilesAVX512Single, tilesAVX2Single, copyAVX2Single, transposeAVX2Single)
}

// native lists the kernels that can run here, given how many elements fill 256 bits.
func native[T Float](lanes int, avx512, avx2 [3]Tile[T], copy, transpose Mover[T]) (list []*Kernels[T]) {
	if hasAVX512 {
		list = append(list, &Kernels[T]{Name: "AVX-512", Tiles: avx512, Rows: 8, Lanes: 2 * lanes, Copy: copy, Transpose: transpose, CacheBytes: 480 << 10})
	}
	if hasAVX2 {
		list = append(list, &Kernels[T]{Name: "AVX2", Tiles: avx2, Rows: 4, Lanes: lanes, Copy: copy, Transpose: transpose, CacheBytes: 240 << 10})
	}
	return list
}

func dot(x, y []float64) float64 {
	if hasAVX2 {
		return dotAVX2(x, y)
	}
	return dotGo(x, y)
}

func axpy(alpha float64, x, y []float64) {
	if hasAVX2 {
		axpyAVX2(alpha, x, y)
	} else {
		axpyGo(alpha, x, y)
	}
}

func accumulate(x, shift, sum, squares, reach []float64) {
	if hasAVX2 {
		accumulateAVX2(x, shift, sum, squares, reach)
	} else {
		accumulateGo(x, shift, sum, squares, reach)
	}
}

func updateAndMultiply(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64) {
	if hasAVX2 {
		return updateAndMultiplyAVX2(row0, row1, v, w, u, y, i)
	}
	return updateAndMultiplyGo(row0, row1, v, w, u, y, i)
}

func poleSums(poles, weights []float64, x float64) (sum, slope float64) {
	if hasAVX2 {
		return poleSumsAVX2(poles, weights, x)
	}
	return poleSumsGo(poles, weights, x)
}

func narrow(dst []float32, x, shift, scale []float64, ahead int) {
	if hasAVX2 {
		narrowAVX2(dst, x, shift, scale, ahead)
	} else {
		narrowGo(dst, x, shift, scale, ahead)
	}
}

func sparseGram(start []int, index []int32, value, u []float64, shift *[4]float64, x, y []float64, back *[4]float64) {
	if hasAVX2 {
		sparseGramAVX2(start, index, value, u, shift, x, y, back)
	} else {
		sparseGramGo(start, index, value, u, shift, x, y, back)
	}
}

//go:noescape
func sparseGramAVX2(start []int, index []int32, value, u []float64, shift *[4]float64, x, y []float64, back *[4]float64)

//go:noescape
func narrowAVX2(dst []float32, x, shift, scale []float64, ahead int)

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func axpyAVX2(alpha float64, x, y []float64)

//go:noescape
func accumulateAVX2(x, shift, sum, squares, reach []float64)

//go:noescape
func updateAndMultiplyAVX2(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64)

//go:noescape
func poleSumsAVX2(poles, weights []float64, x float64) (sum, slope float64)

func copyAVX2Double(dst *float64, dstRow int, src *float64, srcRow, rows, cols int, shift, scale *float64)
func copyAVX2Single(dst *float32, dstRow int, src *float32, srcRow, rows, cols int, shift, scale *float32)
func transposeAVX2Double(dst *float64, dstRow int, src *float64, srcRow, rows, cols int, shift, scale *float64)
func transposeAVX2Single(dst *float32, dstRow int, src *float32, srcRow, rows, cols int, shift, scale *float32)
