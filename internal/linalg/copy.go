package linalg

import (
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// Clone returns the elements of src in a new matrix with no gap between rows.
func Clone[T Float](src Operand[T]) Matrix[T] {
	dst := New[T](src.view().Dims())
	Copy(dst, src)
	return dst
}

// Copy writes the elements of src to dst, which has the same shape. The two may
// be the same matrix unless src is transposed.
func Copy[T Float](dst Matrix[T], src Operand[T]) {
	v := src.view()
	if rows, cols := v.Dims(); rows != dst.Rows || cols != dst.Cols {
		panic(errShape)
	}
	v.copyTo(simd.Best[T](), dst)
}

const errShape = "linalg: the shapes do not match"

// longestRun is the most columns that one call of a kernel moves.
const longestRun = 1024

var (
	neutralDouble = slices.Concat(make([]float64, longestRun), slices.Repeat([]float64{1}, longestRun))
	neutralSingle = slices.Concat(make([]float32, longestRun), slices.Repeat([]float32{1}, longestRun))
)

// adjustments returns the shifts and scales of stored columns from j on: at
// least longestRun of each, or all that are left.
func (v *View[T]) adjustments(j int) (shift, scale []T) {
	neutral, ok := any(&neutralDouble).(*[]T)
	if !ok {
		neutral = any(&neutralSingle).(*[]T)
	}
	shift, scale = (*neutral)[:longestRun], (*neutral)[longestRun:]
	if v.shift != nil {
		shift = v.shift[j:]
	}
	if v.scale != nil {
		scale = v.scale[j:]
	}
	return shift, scale
}

func (v *View[T]) copyTo(kernels *simd.Kernels[T], dst Matrix[T]) {
	src := v.stored
	if src.Rows == 0 || src.Cols == 0 {
		return
	}
	src.mustFit()
	dst.mustFit()
	if !v.transposed {
		for j := 0; j < src.Cols; j += longestRun {
			shift, scale := v.adjustments(j)
			kernels.Copy(&dst.Data[j], dst.Stride, &src.Data[j], src.Stride, src.Rows, min(longestRun, src.Cols-j), &shift[0], &scale[0])
		}
		return
	}
	run := 256 // the rows of dst that are being written stay in cache
	if dst.Stride > 64 {
		run = 32
	}
	for j0 := 0; j0 < src.Cols; j0 += run {
		shift, scale := v.adjustments(j0)
		cols := min(run, src.Cols-j0)
		wholeRows, wholeCols := roundDown(src.Rows, simd.Square), roundDown(cols, simd.Square)
		if wholeRows > 0 && wholeCols > 0 {
			kernels.Transpose(&dst.Data[j0*dst.Stride], dst.Stride, &src.Data[j0], src.Stride, wholeRows, wholeCols, &shift[0], &scale[0])
		}
		for j := range cols {
			first := wholeRows
			if j >= wholeCols {
				first = 0
			}
			for i := first; i < src.Rows; i++ {
				dst.Set(j0+j, i, (src.At(i, j0+j)-shift[j])*scale[j])
			}
		}
	}
}

// mustFit panics unless Data holds the whole matrix, which the kernels take on trust.
func (m Matrix[T]) mustFit() {
	if m.Rows > 0 && m.Cols > 0 && (m.Stride < 0 || len(m.Data) < (m.Rows-1)*m.Stride+m.Cols) {
		panic("linalg: the matrix is larger than its data")
	}
}

func roundDown(n, step int) int { return n - n%step }
func roundUp(n, step int) int   { return ceilDiv(n, step) * step }
func ceilDiv(n, d int) int      { return (n + d - 1) / d }

// evenStep cuts n into the fewest parts of at most about limit, and returns
// their common length, rounded up to a multiple of unit.
func evenStep(n, limit, unit int) int { return roundUp(ceilDiv(n, ceilDiv(n, limit)), unit) }
