package simd

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 { return dot(x, y[:len(x)]) }

// Axpy adds alpha·x to the start of y.
func Axpy(alpha float64, x, y []float64) { axpy(alpha, x, y[:len(x)]) }

// Accumulate takes each difference x[j] - shift[j], adds it to sum[j] and its
// square to squares[j], and raises reach[j] to its magnitude.
func Accumulate(x, shift, sum, squares, reach []float64) {
	n := len(x)
	accumulate(x, shift[:n], sum[:n], squares[:n], reach[:n])
}

// UpdateAndMultiply is the one pass over a symmetric matrix A that a step of
// tridiagonalisation needs. Given the first 4n elements of rows i and i+1, it
// subtracts v·wᵀ + w·vᵀ from them, then adds u[i]·row0 + u[i+1]·row1 to y and
// returns the rows' inner products with u.
func UpdateAndMultiply(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64) {
	n := len(row0)
	if n%4 != 0 || i < 0 || i+1 >= n {
		panic("simd: the rows must hold a multiple of 4 elements, and their diagonal")
	}
	return updateAndMultiply(row0, row1[:n], v[:n], w[:n], u[:n], y[:n], i)
}

// PoleSums returns Σ weights[i]² / (poles[i] - x), and its derivative in x.
func PoleSums(poles, weights []float64, x float64) (sum, slope float64) {
	return poleSums(poles, weights[:len(poles)], x)
}

// Narrow sets dst[j] to (x[j] - shift[j]) * scale[j], in single precision.
// It asks the cache for the memory that lies ahead elements further on than x.
func Narrow(dst []float32, x, shift, scale []float64, ahead int) {
	n := len(x)
	narrow(dst[:n], x, shift[:n], scale[:n], ahead)
}
