package linalg

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// random returns normal numbers in a window on a larger matrix of NaN, so that
// reading outside the window shows.
func random[T Float](r *rand.Rand, rows, cols int) Matrix[T] {
	whole := New[T](rows, cols+r.IntN(4))
	for i := range whole.Data {
		whole.Data[i] = T(math.NaN())
	}
	m := whole.ColRange(whole.Cols-cols, whole.Cols)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, T(r.NormFloat64()))
		}
	}
	return m
}

// at reads a view by its definition.
func at[T Float](v View[T], i, j int) float64 {
	if v.transposed {
		i, j = j, i
	}
	x := v.stored.At(i, j)
	if v.shift != nil {
		x -= v.shift[j]
	}
	if v.scale != nil {
		x *= v.scale[j]
	}
	return float64(x)
}

// difference is the greatest difference between elements, or NaN.
func difference[T Float](a, b Matrix[T]) (worst float64) {
	for i := range a.Rows {
		for j := range a.Cols {
			worst = max(worst, math.Abs(float64(a.At(i, j)-b.At(i, j))))
		}
	}
	return worst
}

// times multiplies by GemmSerial, which the tests of products vouch for.
func times(a, b Operand[float64]) Dense {
	rows, _ := a.view().Dims()
	_, cols := b.view().Dims()
	c := New[float64](rows, cols)
	GemmSerial(1, a, b, 0, c)
	return c
}

func checkOrthonormalColumns(t *testing.T, m Dense, tolerance float64) {
	t.Helper()
	if d := difference(times(m.T(), m), identity(m.Cols)); !(d <= tolerance) {
		t.Errorf("the columns are %g from orthonormal", d)
	}
}

// withEachKernel runs a test on every instruction set that this processor has.
func withEachKernel[T Float](t *testing.T, list []*simd.Kernels[T], test func(t *testing.T)) {
	best := list[0]
	defer func() { list[0] = best }()
	for _, kernels := range list {
		list[0] = kernels
		t.Run(kernels.Name, test)
	}
}

func withWorkers(n int, f func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
	f()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
