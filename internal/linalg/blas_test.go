package linalg

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// oneOf picks a value at random.
func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// Every routine must do to its output, and to the memory around it, what gonum's
// does; and where the arguments are bad, panic as gonum's does.
func TestBLASMatchesGonum(t *testing.T) {
	r := newRandom(13)
	const size, ld = 100, 103
	a, b, output := Clone(random[float64](r, size, ld)).Data, Clone(random[float64](r, size, ld)).Data, Clone(random[float64](r, size, ld)).Data
	floats.Scale(0.05, a)
	for i := range size {
		a[i*ld+i] += 1 // so that triangles can be solved
	}
	for trial := range 150 {
		m, n, k := r.IntN(size), r.IntN(size), r.IntN(size)
		alpha, beta := oneOf(r, 1, -0.7, 0.3, 0), oneOf(r, 0, 1, 0.4)
		tA, tB := oneOf(r, blas.NoTrans, blas.Trans), oneOf(r, blas.NoTrans, blas.Trans, blas.ConjTrans)
		ul, side, diag := oneOf(r, blas.Upper, blas.Lower), oneOf(r, blas.Left, blas.Right), oneOf(r, blas.Unit, blas.NonUnit)
		incX, incY, length := oneOf(r, 1, 1, 3, -2), oneOf(r, 1, 1, 2), len(output)
		switch trial % 30 {
		case 0:
			length = 50
		case 1:
			tA, ul = '?', '?'
		case 2:
			n = -1
		}
		for name, call := range map[string]func(with blas.Float64, c []float64){
			"dot":   func(with blas.Float64, c []float64) { c[0] = with.Ddot(n, a, incX, c, incY) },
			"axpy":  func(with blas.Float64, c []float64) { with.Daxpy(n, alpha, a, incX, c, incY) },
			"gemv":  func(with blas.Float64, c []float64) { with.Dgemv(tA, m, n, alpha, a, ld, b, incX, beta, c, incY) },
			"symv":  func(with blas.Float64, c []float64) { with.Dsymv(ul, n, alpha, a, ld, b, incX, beta, c, incY) },
			"ger":   func(with blas.Float64, c []float64) { with.Dger(m, n, alpha, a, max(incX, 1), b, incY, c, ld) },
			"gemm":  func(with blas.Float64, c []float64) { with.Dgemm(tA, tB, m, n, k, alpha, a, ld, b, ld, beta, c, ld) },
			"symm":  func(with blas.Float64, c []float64) { with.Dsymm(side, ul, m, n, alpha, a, ld, b, ld, beta, c, ld) },
			"syrk":  func(with blas.Float64, c []float64) { with.Dsyrk(ul, tA, n, k, alpha, a, ld, beta, c, ld) },
			"syr2k": func(with blas.Float64, c []float64) { with.Dsyr2k(ul, tA, n, k, alpha, a, ld, b, ld, beta, c, ld) },
			"trmm":  func(with blas.Float64, c []float64) { with.Dtrmm(side, ul, tA, diag, m, n, alpha, a, ld, c, ld) },
			"trsm":  func(with blas.Float64, c []float64) { with.Dtrsm(side, ul, tA, diag, m, n, alpha, a, ld, c, ld) },
		} {
			run := func(with blas.Float64) (c []float64, failure string) {
				defer func() { failure = fmt.Sprint(recover()) }()
				c = slices.Clone(output[:length])
				call(with, c)
				return c, ""
			}
			got, gotFailure := run(BLAS)
			want, wantFailure := run(gonum.Implementation{})
			if gotFailure != wantFailure || !floats.EqualApprox(got, want, 1e-12) {
				t.Fatalf("%s, trial %d, sizes %d %d %d: the results differ; panics %q and %q", name, trial, m, n, k, gotFailure, wantFailure)
			}
		}
	}
}

// gonumCalls are what a user might run in a cell, on a positive definite matrix.
var gonumCalls = map[string]func(a *mat.Dense) mat.Matrix{
	"Mul": func(a *mat.Dense) mat.Matrix {
		var product mat.Dense
		product.Mul(a, a)
		return &product
	},
	"Inverse": func(a *mat.Dense) mat.Matrix {
		var inverse mat.Dense
		return must(&inverse, inverse.Inverse(a))
	},
	"Cholesky": func(a *mat.Dense) mat.Matrix {
		var c mat.Cholesky
		c.Factorize(mat.NewSymDense(a.RawMatrix().Rows, a.RawMatrix().Data))
		return c.RawU()
	},
	"QR": func(a *mat.Dense) mat.Matrix {
		var qr mat.QR
		var q mat.Dense
		qr.Factorize(a)
		qr.QTo(&q)
		return &q
	},
	"EigenSym": func(a *mat.Dense) mat.Matrix {
		var e mat.EigenSym
		e.Factorize(mat.NewSymDense(a.RawMatrix().Rows, a.RawMatrix().Data), false)
		return mat.NewVecDense(len(e.RawValues()), e.RawValues())
	},
	"SVD": func(a *mat.Dense) mat.Matrix {
		var s mat.SVD
		s.Factorize(a, mat.SVDNone)
		return mat.NewVecDense(a.RawMatrix().Rows, s.Values(nil))
	},
}

func positiveDefinite(n int) *mat.Dense {
	a := gram(n)
	Axpy(1, identity(n).Data, a.Data)
	return ToMat(a)
}

func TestGonumOverBLAS(t *testing.T) {
	a := positiveDefinite(203)
	for name, call := range gonumCalls {
		want := call(a)
		blas64.Use(BLAS)
		got := call(a)
		blas64.Use(gonum.Implementation{})
		if !mat.EqualApprox(got, want, 1e-10) {
			t.Errorf("%s gives another result", name)
		}
	}
}

func BenchmarkGonumOverBLAS(b *testing.B) {
	a := positiveDefinite(800)
	defer blas64.Use(gonum.Implementation{})
	for name, call := range gonumCalls {
		for _, with := range []blas.Float64{gonum.Implementation{}, BLAS} {
			b.Run(fmt.Sprintf("%s/%T", name, with), func(b *testing.B) {
				blas64.Use(with)
				for b.Loop() {
					call(a)
				}
			})
		}
	}
}
