package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
)

// randomView is transposed, shifted and scaled, or not, at random.
func randomView[T Float](r *rand.Rand, rows, cols int) View[T] {
	transposed := r.IntN(2) == 0
	if transposed {
		rows, cols = cols, rows
	}
	var adjustments [2][]T
	for i := range adjustments {
		if r.IntN(3) == 0 {
			adjustments[i] = random[T](r, 1, cols).Row(0)
		}
	}
	v := random[T](r, rows, cols).Standardized(adjustments[0], adjustments[1])
	v.transposed = transposed
	return v
}

// productShapes are ragged, and reach every way of cutting a product.
func productShapes(r *rand.Rand) [][3]int {
	shapes := [][3]int{{0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {1, 1, 1}, {37, 41, 1500}, {150, 150, 130}}
	if !testing.Short() {
		shapes = append(shapes, [][3]int{{1100, 5, 1030}, {5, 1100, 300}, {1030, 530, 270}, {37, 41, 5000}}...)
	}
	for range 150 {
		shapes = append(shapes, [3]int{1 + r.IntN(60), 1 + r.IntN(110), 1 + r.IntN(40)})
	}
	return shapes
}

func testProducts[T Float](t *testing.T) {
	r := newRandom(1)
	roundoff := map[int]float64{4: 1e-5, 8: 1e-13}[sizeOf[T]()]
	for _, shape := range productShapes(r) {
		for _, symmetric := range []bool{false, true} {
			rows, cols, depth := shape[0], shape[1], shape[2]
			a, b := randomView[T](r, rows, depth), randomView[T](r, depth, cols)
			if symmetric {
				rows, a = cols, b.T()
			}
			alpha, beta := []T{1, -0.5}[r.IntN(2)], []T{0, 1, 2}[r.IntN(3)]
			before := random[T](r, rows+1, cols+1)
			if beta == 0 && rows > 0 && cols > 0 {
				before.Set(0, 0, T(math.NaN()))
			}
			after := Clone(before)
			var err error
			if c := after.Slice(0, rows, 0, cols); symmetric {
				err = Syrk(t.Context(), alpha, a, beta, c)
			} else {
				err = Gemm(t.Context(), alpha, a, b, beta, c)
			}
			if err != nil {
				t.Fatal(err)
			}
			for n := 0; n < len(after.Data); n += 1 + r.IntN(1+len(after.Data)/2000) {
				i, j := n/after.Cols, n%after.Cols
				want, size := float64(before.At(i, j)), 0.0
				if i < rows && j < cols && (!symmetric || i <= j) {
					if want *= float64(beta); beta == 0 {
						want = 0
					}
					size = math.Abs(want)
					for p := range depth {
						term := float64(alpha) * at(a, i, p) * at(b, p, j)
						want, size = want+term, size+math.Abs(term)
					}
				}
				if got := float64(after.At(i, j)); !(math.Abs(got-want) <= roundoff*size) {
					t.Fatalf("shape %v, symmetric %t: element (%d, %d) is %g, want %g", shape, symmetric, i, j, got, want)
				}
			}
		}
	}
}

func TestProducts(t *testing.T) {
	t.Run("float64", func(t *testing.T) { withEachKernel(t, simd.Double, testProducts[float64]) })
	t.Run("float32", func(t *testing.T) { withEachKernel(t, simd.Single, testProducts[float32]) })
}

func testCopy[T Float](t *testing.T) {
	r := newRandom(2)
	for _, shape := range productShapes(r) {
		v := randomView[T](r, shape[0], shape[1])
		got := Clone(v)
		for i := range got.Rows {
			for j := range got.Cols {
				if float64(got.At(i, j)) != at(v, i, j) {
					t.Fatalf("shape %v: element (%d, %d) is wrong", shape, i, j)
				}
			}
		}
	}
}

func TestCopy(t *testing.T) {
	withEachKernel(t, simd.Double, testCopy[float64])
	withEachKernel(t, simd.Single, testCopy[float32])
}

func TestProductsIgnoreWorkerCount(t *testing.T) {
	r := newRandom(3)
	for _, shape := range [][3]int{{411, 333, 600}, {50, 61, 9001}, {3001, 7, 1300}} {
		a, b := randomView[float64](r, shape[0], shape[2]), randomView[float64](r, shape[2], shape[1])
		var first []float64
		for _, workers := range []int{1, 2, 7} {
			withWorkers(workers, func() {
				gram := New[float64](shape[1], shape[1])
				if err := Syrk(t.Context(), 0.3, b.T(), 0, gram); err != nil {
					t.Fatal(err)
				}
				all := append(must(Mul(t.Context(), a, b)).Data, gram.Data...)
				if first == nil {
					first = all
				} else if !slices.Equal(all, first) {
					t.Errorf("shape %v: %d workers give other bits", shape, workers)
				}
			})
		}
	}
}

func TestCancelledProduct(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a := New[float64](300, 300)
	if _, err := Mul(ctx, a, a); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func benchmarkProduct[T Float](b *testing.B, name string, x, y Operand[T]) {
	rows, depth := x.view().Dims()
	cols, flops := rows, float64(rows)*float64(rows)*float64(depth)
	if y != nil {
		_, cols = y.view().Dims()
		flops = 2 * float64(rows) * float64(cols) * float64(depth)
	}
	c := New[T](rows, cols)
	b.Run(fmt.Sprintf("%s_%dx%dx%d", name, rows, cols, depth), func(b *testing.B) {
		for b.Loop() {
			if y == nil {
				_ = Syrk(b.Context(), 1, x, 0, c)
			} else {
				_ = Gemm(b.Context(), 1, x, y, 0, c)
			}
		}
		b.ReportMetric(flops*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
	})
}

func BenchmarkProducts(b *testing.B) {
	r := newRandom(4)
	square, single := random[float64](r, 1000, 1000), random[float32](r, 1000, 1000)
	tall := Clone(random[float64](r, 25000, 784))
	wide := Wrap(1000, 19600, tall.Data).Standardized(make([]float64, 19600), nil)
	centered := tall.Standardized(make([]float64, 784), nil)
	benchmarkProduct(b, "double", square, square)
	benchmarkProduct(b, "single", single, single.T())
	benchmarkProduct(b, "small", square.Slice(0, 50, 0, 50), square.Slice(0, 50, 0, 50))
	benchmarkProduct(b, "tallGram", centered.T(), nil)
	benchmarkProduct(b, "wideGram", wide, nil)
	benchmarkProduct(b, "largeGram", tall.RowRange(0, 4000), nil)
	benchmarkProduct(b, "project", centered, square.Slice(0, 784, 0, 50))
	benchmarkProduct(b, "project", centered, square.Slice(0, 784, 0, 2))
	benchmarkProduct(b, "projectPlain", tall, square.Slice(0, 784, 0, 8))
	benchmarkProduct(b, "projectWide", wide.T(), square.ColRange(0, 20))
	benchmarkProduct(b, "projectBack", centered.T(), tall.ColRange(0, 16))
}
