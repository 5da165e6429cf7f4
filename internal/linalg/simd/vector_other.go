//go:build !amd64

package simd

func dot(x, y []float64) float64 { return dotGo(x, y) }

func axpy(alpha float64, x, y []float64) { axpyGo(alpha, x, y) }

func accumulate(x, shift, sum, squares, reach []float64) { accumulateGo(x, shift, sum, squares, reach) }

func updateAndMultiply(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64) {
	return updateAndMultiplyGo(row0, row1, v, w, u, y, i)
}

func poleSums(poles, weights []float64, x float64) (sum, slope float64) {
	return poleSumsGo(poles, weights, x)
}

func narrow(dst []float32, x, shift, scale []float64, ahead int) {
	narrowGo(dst, x, shift, scale, ahead)
}

func sparseGram(start []int, index []int32, value, u []float64, shift *[4]float64, x, y []float64, back *[4]float64) {
	sparseGramGo(start, index, value, u, shift, x, y, back)
}
