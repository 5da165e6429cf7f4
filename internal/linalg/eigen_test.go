package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// randomOrthonormal returns columns made by gonum's QR factorisation.
func randomOrthonormal(r *rand.Rand, rows, cols int) Dense {
	var qr mat.QR
	qr.Factorize(ToMat(random[float64](r, rows, cols)))
	var q mat.Dense
	qr.QTo(&q)
	return FromMat(&q).ColRange(0, cols)
}

// spectra give the i-th of n eigenvalues.
var spectra = map[string]func(i, n float64) float64{
	"even":       func(i, n float64) float64 { return 1 - 2*i/n },
	"harmonic":   func(i, _ float64) float64 { return 1 / (i + 1) },
	"graded":     func(i, _ float64) float64 { return math.Pow(0.3, i) },
	"repeated":   func(i, _ float64) float64 { return 1 / (1 + math.Floor(i/10)) },
	"clustered":  func(i, _ float64) float64 { return 1 - 1e-13*i },
	"rank three": func(i, _ float64) float64 { return max(3-i, 0) },
	"negative":   func(i, _ float64) float64 { return -1 - i*i },
	"zero":       func(_, _ float64) float64 { return 0 },
	"huge":       func(i, _ float64) float64 { return 1e300 / (i + 1) },
	"tiny":       func(i, _ float64) float64 { return 1e-280 / (i + 1) },
}

// checkEigen compares with the known values, and checks a·v = λ·v.
func checkEigen(t *testing.T, a Dense, got Eigen, want []float64, tolerance float64) {
	t.Helper()
	size := floats.Norm(want, math.Inf(1))
	if d := floats.Distance(got.Values, want[:len(got.Values)], math.Inf(1)); !(d <= 1e-13*size+tolerance*tolerance*size) {
		t.Errorf("the values are %g off", d/size)
	}
	checkOrthonormalColumns(t, got.Vectors, 1e-13)
	if d := difference(times(a, got.Vectors), Clone(got.Vectors.Standardized(nil, got.Values))); !(d <= tolerance*size) {
		t.Errorf("the residual is %g", d/size)
	}
}

// upperOnly returns a copy with NaN below the diagonal.
func upperOnly(a Dense) Dense {
	a = Clone(a)
	for i := range a.Rows {
		floats.AddConst(math.NaN(), a.Row(i)[:i])
	}
	return a
}

func TestKnownSpectra(t *testing.T) {
	for _, n := range []int{1, 2, 3, 5, 16, 17, 70, 311} {
		q := randomOrthonormal(newRandom(uint64(n)), n, n)
		for name, spectrum := range spectra {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				values := make([]float64, n)
				for i := range values {
					values[i] = spectrum(float64(i), float64(n))
				}
				a := times(q.Standardized(nil, values), q.T())
				k := min(n, 12)
				checkEigen(t, a, must(TopEigen(t.Context(), upperOnly(a), n)), values, 1e-13)
				checkEigen(t, a, must(directEigen(t.Context(), upperOnly(a), k)), values, 1e-13)
				checkEigen(t, a, must(TopEigen(t.Context(), upperOnly(a), k)), values, 1e-8)
				op := Operator{Size: n, Block: 2, Apply: func(dst, src Dense) error { return Gemm(t.Context(), 1, src, a, 0, dst) }}
				checkEigen(t, a, must(TopEigenOf(t.Context(), op, k)), values, 1e-8)
			})
		}
	}
}

// These tridiagonal matrices have close pairs and tiny couplings, which are
// hard for divide and conquer. The values are gonum's, by QR iteration.
func TestHardTridiagonals(t *testing.T) {
	r := newRandom(5)
	for name, element := range map[string]func(i int) (diagonal, next float64){
		"Wilkinson":          func(i int) (float64, float64) { return math.Abs(float64(i - 105)), 1 },
		"glued Wilkinson":    func(i int) (float64, float64) { return math.Abs(float64(i%21 - 10)), []float64{1, 1e-9}[i%21/20] },
		"second differences": func(int) (float64, float64) { return 2, -1 },
		"diagonal":           func(i int) (float64, float64) { return float64(i % 7), 0 },
		"wild scales": func(int) (float64, float64) {
			return r.NormFloat64() * math.Pow(10, -20*r.Float64()), r.NormFloat64() * math.Pow(10, -20*r.Float64())
		},
	} {
		t.Run(name, func(t *testing.T) {
			const n = 211
			whole := New[float64](n+1, n+1)
			for i := range n {
				whole.Row(i)[i], whole.Row(i)[i+1] = element(i)
			}
			a := Clone(whole.Slice(0, n, 0, n))
			a.Mirror()
			var reference mat.EigenSym
			if !reference.Factorize(mat.NewSymDense(n, a.Data), false) {
				t.Fatal("gonum failed")
			}
			want := reference.Values(nil)
			slices.Reverse(want)
			checkEigen(t, a, must(TopEigen(t.Context(), a, n)), want, 1e-13)
		})
	}
}

// gram returns a covariance matrix whose eigenvalues fall as those of images do.
func gram(n int) Dense {
	x := random[float64](newRandom(6), n, n)
	scale := make([]float64, n)
	for j := range scale {
		scale[j] = math.Pow(float64(j+1), -0.6)
	}
	return times(x.Standardized(nil, scale), x.Standardized(nil, scale).T())
}

func TestEigenIgnoresWorkerCount(t *testing.T) {
	a := gram(601)
	for _, k := range []int{5, 100} {
		var one, many Eigen
		withWorkers(1, func() { one = must(TopEigen(t.Context(), a, k)) })
		withWorkers(5, func() { many = must(TopEigen(t.Context(), a, k)) })
		if !slices.Equal(one.Values, many.Values) || difference(one.Vectors, many.Vectors) != 0 {
			t.Errorf("k = %d: the bits differ", k)
		}
		checkEigen(t, a, many, must(TopEigen(t.Context(), a, a.Rows)).Values, 1e-8)
	}
}

func TestEigenFailures(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, k := range []int{2, 400} {
		a := gram(400)
		if _, err := TopEigen(cancelled, a, k); !errors.Is(err, context.Canceled) {
			t.Errorf("k = %d, cancelled: got %v", k, err)
		}
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			a.Set(3, 7, bad)
			if _, err := TopEigen(t.Context(), a, k); !errors.Is(err, ErrNotFinite) {
				t.Errorf("k = %d, %v: got %v", k, bad, err)
			}
		}
	}
}

func TestMulSymmetric(t *testing.T) {
	r := newRandom(7)
	for _, n := range []int{1, 47, 49, 1111} {
		a, src := random[float64](r, n, n), random[float64](r, 1+r.IntN(11), n)
		a.Mirror()
		got := New[float64](src.Rows, n)
		if err := MulSymmetric(t.Context(), got, src, upperOnly(a)); err != nil {
			t.Fatal(err)
		}
		if d := difference(got, times(src, a)); !(d < 1e-11) {
			t.Errorf("n = %d: off by %g", n, d)
		}
	}
}

func TestComplete(t *testing.T) {
	for _, shape := range [][3]int{{1, 1, 0}, {9, 4, 0}, {9, 4, 4}, {70, 70, 69}, {150, 90, 55}} {
		q := randomOrthonormal(newRandom(8), shape[0], shape[1])
		known := Clone(q.ColRange(0, shape[2]))
		if err := Complete(t.Context(), q, known.Cols); err != nil {
			t.Fatal(err)
		}
		checkOrthonormalColumns(t, q, 1e-14)
		if difference(known, q) != 0 {
			t.Errorf("shape %v: the known columns changed", shape)
		}
	}
}

func BenchmarkTopEigen(b *testing.B) {
	for _, size := range [][2]int{{13, 13}, {64, 64}, {300, 10}, {300, 13}, {784, 10}, {784, 30}, {784, 50}, {784, 784}, {1000, 20}, {2000, 80}, {2000, 81}, {2000, 2000}} {
		b.Run(fmt.Sprintf("%d_of_%d", size[1], size[0]), func(b *testing.B) {
			a := gram(size[0])
			for b.Loop() {
				must(TopEigen(b.Context(), a, size[1]))
			}
		})
	}
}

func BenchmarkMulSymmetric(b *testing.B) {
	const n = 7000
	a, src, dst := random[float64](newRandom(9), n, n), random[float64](newRandom(9), 8, n), New[float64](8, n)
	b.SetBytes(4 * n * n)
	for b.Loop() {
		_ = MulSymmetric(b.Context(), dst, src, a)
	}
}
