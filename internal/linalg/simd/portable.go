package simd

import (
	"math"
	"unsafe"
)

func portable[T Float](lanes int) *Kernels[T] {
	k := &Kernels[T]{Name: "Go", Rows: 4, Lanes: lanes, Copy: copyGo[T], Transpose: transposeGo[T], CacheBytes: 240 << 10}
	for w := range k.Tiles {
		k.Tiles[w] = tileGo[T](k.Rows, (w+1)*lanes, k.Panel())
	}
	return k
}

// tileGo works in blocks of 2×4, whose sums fit in any processor's registers.
func tileGo[T Float](rows, cols, panel int) Tile[T] {
	return func(depth int, aFirst *T, aRow, aDepth int, bFirst, cFirst *T, cRow int, alpha, beta T, _ *Prefetch) {
		a := unsafe.Slice(aFirst, (rows-1)*aRow+(depth-1)*aDepth+1)
		b := unsafe.Slice(bFirst, (depth-1)*panel+cols)
		c := unsafe.Slice(cFirst, (rows-1)*cRow+cols)
		store := func(c []T, sums [4]T) {
			for j, sum := range sums {
				if beta == 0 {
					c[j] = alpha * sum
				} else {
					c[j] = alpha*sum + beta*c[j]
				}
			}
		}
		for i := 0; i < rows; i += 2 {
			for j := 0; j < cols; j += 4 {
				var s0, s1, s2, s3, t0, t1, t2, t3 T
				for p := range depth {
					x, y := a[i*aRow+p*aDepth], a[(i+1)*aRow+p*aDepth]
					row := (*[4]T)(b[p*panel+j:])
					s0, t0 = s0+x*row[0], t0+y*row[0]
					s1, t1 = s1+x*row[1], t1+y*row[1]
					s2, t2 = s2+x*row[2], t2+y*row[2]
					s3, t3 = s3+x*row[3], t3+y*row[3]
				}
				store(c[i*cRow+j:], [4]T{s0, s1, s2, s3})
				store(c[(i+1)*cRow+j:], [4]T{t0, t1, t2, t3})
			}
		}
	}
}

func copyGo[T Float](dst *T, dstRow int, src *T, srcRow, rows, cols int, shift, scale *T) {
	moveGo(dst, dstRow, 1, src, srcRow, rows, cols, shift, scale)
}

func transposeGo[T Float](dst *T, dstRow int, src *T, srcRow, rows, cols int, shift, scale *T) {
	moveGo(dst, 1, dstRow, src, srcRow, rows, cols, shift, scale)
}

func moveGo[T Float](dstFirst *T, iStep, jStep int, srcFirst *T, srcRow, rows, cols int, shiftFirst, scaleFirst *T) {
	dst := unsafe.Slice(dstFirst, (rows-1)*iStep+(cols-1)*jStep+1)
	src := unsafe.Slice(srcFirst, (rows-1)*srcRow+cols)
	shift, scale := unsafe.Slice(shiftFirst, cols), unsafe.Slice(scaleFirst, cols)
	for i := range rows {
		for j, v := range src[i*srcRow:][:cols] {
			dst[i*iStep+j*jStep] = (v - shift[j]) * scale[j]
		}
	}
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

func accumulateGo(x, shift, sum, squares, reach []float64) {
	for j, v := range x {
		d := v - shift[j]
		sum[j] += d
		squares[j] += d * d
		if math.Abs(d) > reach[j] {
			reach[j] = math.Abs(d)
		}
	}
}

func updateAndMultiplyGo(row0, row1, v, w, u, y []float64, i int) (dot0, dot1 float64) {
	n := len(row0)
	v0, v1, w0, w1, u0, u1 := v[i], v[i+1], w[i], w[i+1], u[i], u[i+1]
	row1, v, w, u, y = row1[:n], v[:n], w[:n], u[:n], y[:n]
	for j := range row0 {
		a0 := row0[j] - v0*w[j] - w0*v[j]
		a1 := row1[j] - v1*w[j] - w1*v[j]
		row0[j], row1[j] = a0, a1
		dot0 += a0 * u[j]
		dot1 += a1 * u[j]
		y[j] += u0*a0 + u1*a1
	}
	return dot0, dot1
}

func poleSumsGo(poles, weights []float64, x float64) (sum, slope float64) {
	for i, pole := range poles {
		term := weights[i] / (pole - x)
		sum += term * weights[i]
		slope += term * term
	}
	return sum, slope
}

func narrowGo(dst []float32, x, shift, scale []float64, _ int) {
	for j, v := range x {
		dst[j] = float32((v - shift[j]) * scale[j])
	}
}
