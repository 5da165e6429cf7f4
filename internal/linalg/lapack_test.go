package linalg

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	gonumblas "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// beneathGonum runs f as a cell would.
func beneathGonum(ctx context.Context, f func()) {
	defer blas64.Use(gonumblas.Implementation{})
	defer lapack64.Use(gonum.Implementation{})
	blas64.Use(BLAS)
	lapack64.Use(LAPACK(func() context.Context { return ctx }))
	f()
}

func tabulate(rows, cols int, element func(i, j int) float64) Dense {
	m := New[float64](rows, cols)
	for i := range m.Data {
		m.Data[i] = element(i/cols, i%cols)
	}
	return m
}

// checkFactors checks that f is an SVD of a, and returns its values.
func checkFactors(t *testing.T, a Dense, f *mat.SVD) []float64 {
	t.Helper()
	var u, v mat.Dense
	f.UTo(&u)
	f.VTo(&v)
	values := f.Values(nil)
	left, right := FromMat(&u), FromMat(&v)
	checkOrthonormalColumns(t, left, float64(left.Rows)*epsilon)
	checkOrthonormalColumns(t, right, float64(right.Rows)*epsilon)
	product := times(left.ColRange(0, len(values)).Standardized(nil, values), right.ColRange(0, len(values)).T())
	if d := difference(product, a); !(d <= 1e-14*values[0]) {
		t.Errorf("U·Σ·Vᵀ is off by %g, beside %g", d, values[0])
	}
	return values
}

func TestSVDOfKnownSpectra(t *testing.T) {
	for _, shape := range [][2]int{{201, 201}, {230, 197}, {130, 500}} {
		r, k := newRandom(1), min(shape[0], shape[1])
		u, v := randomOrthonormal(r, shape[0], k), randomOrthonormal(r, shape[1], k)
		for name, spectrum := range spectra {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				want := tabulate(1, k, func(_, i int) float64 { return math.Abs(spectrum(float64(i), float64(k))) }).Data
				a := times(u.Standardized(nil, want), v.T())
				slices.Sort(want)
				slices.Reverse(want)
				var f mat.SVD
				beneathGonum(t.Context(), func() { f.Factorize(ToMat(a), mat.SVDThin) })
				if d := floats.Distance(checkFactors(t, a, &f), want, math.Inf(1)); !(d <= 1e-14*want[0]) {
					t.Errorf("the values are off by %g, beside %g", d, want[0])
				}
			})
		}
	}
}

func TestSVDOfPatterns(t *testing.T) {
	r := newRandom(2)
	when := func(condition bool, v float64) float64 {
		if condition {
			return v
		}
		return 0
	}
	for name, element := range map[string]func(i, j int) float64{
		"ones":       func(_, _ int) float64 { return 1 },
		"identity":   func(i, j int) float64 { return when(i == j, 1) },
		"shift":      func(i, j int) float64 { return when(i+1 == j, 1) },
		"difference": func(i, j int) float64 { return when(i == j, 1) - when(i == j+1, 1) },
		"glued": func(i, j int) float64 {
			return when(i == j, math.Abs(float64(i%21-10))) + when(i+1 == j, 1e-9+when(j%21 > 0, 1))
		},
		"wild":    func(i, j int) float64 { return when(i == j || i+1 == j, math.Exp(-80*r.Float64())) },
		"Hilbert": func(i, j int) float64 { return 1 / float64(i+j+1) },
		"sparse":  func(_, _ int) float64 { return when(r.IntN(200) == 0, 1) },
		"graded":  func(_, j int) float64 { return r.NormFloat64() * math.Pow(0.03, float64(j)) },
	} {
		t.Run(name, func(t *testing.T) {
			a := tabulate(210, 210, element)
			var f, plain mat.SVD
			beneathGonum(t.Context(), func() { f.Factorize(ToMat(a), mat.SVDThin) })
			plain.Factorize(ToMat(a), mat.SVDNone)
			got := checkFactors(t, a, &f)
			for i, want := range plain.Values(nil) {
				tolerance := 2e-14 * got[0]
				if name == "graded" && want > 1e-100 {
					tolerance = 1e-11 * want
				}
				if !(math.Abs(got[i]-want) <= tolerance) {
					t.Fatalf("value %d is %g, want %g", i, got[i], want)
				}
			}
		})
	}
}

func TestSVDKinds(t *testing.T) {
	for _, shape := range [][2]int{{200, 200}, {220, 195}, {195, 220}, {420, 140}, {140, 420}} {
		a := random[float64](newRandom(3), shape[0], shape[1])
		beneathGonum(t.Context(), func() {
			var full, f mat.SVD
			var wholeU, wholeV mat.Dense
			full.Factorize(ToMat(a), mat.SVDFull)
			values := checkFactors(t, a, &full)
			full.UTo(&wholeU)
			full.VTo(&wholeV)
			for _, kind := range []mat.SVDKind{mat.SVDNone, mat.SVDThinU, mat.SVDThinV, mat.SVDFullU, mat.SVDFullV, mat.SVDThinU | mat.SVDFullV} {
				var u, v mat.Dense
				f.Factorize(ToMat(a), kind)
				if kind&(mat.SVDThinU|mat.SVDFullU) != 0 {
					f.UTo(&u)
				}
				if kind&(mat.SVDThinV|mat.SVDFullV) != 0 {
					f.VTo(&v)
				}
				if !slices.Equal(f.Values(nil), values) || !(difference(FromMat(&u), FromMat(&wholeU))+difference(FromMat(&v), FromMat(&wholeV)) < 1e-14) {
					t.Errorf("%v: kind %d differs from the full SVD", shape, kind)
				}
			}
		})
	}
}

func TestDsyevReadsOneTriangle(t *testing.T) {
	const n = 203
	a := FromMat(positiveDefinite(n))
	want, got, work := make([]float64, n), make([]float64, n), make([]float64, 3*n)
	gonum.Implementation{}.Dsyev(lapack.EVNone, blas.Upper, n, Clone(a).Data, n, want, work, len(work))
	for ul, half := range map[blas.Uplo]View[float64]{blas.Upper: upperOnly(a).view(), blas.Lower: upperOnly(a).T()} {
		for _, job := range []lapack.EVJob{lapack.EVNone, lapack.EVCompute} {
			z := Clone(half)
			if !LAPACK(t.Context).Dsyev(job, ul, n, z.Data, n, got, work, len(work)) || !floats.EqualApprox(got, want, 1e-13*want[n-1]) {
				t.Errorf("%c, %c: wrong values", ul, job)
			}
			if job == lapack.EVCompute {
				checkEigen(t, a, Eigen{got, z}, want, 1e-13)
			}
		}
	}
}

// factorize runs both decompositions that can fail, and returns their vectors.
func factorize(a Dense) (eigenvectors, u mat.Dense, failures int) {
	var e mat.EigenSym
	var s mat.SVD
	failures = 2
	if e.Factorize(mat.NewSymDense(a.Rows, a.Data), true) {
		e.VectorsTo(&eigenvectors)
		failures--
	}
	if s.Factorize(ToMat(a), mat.SVDThin) {
		s.UTo(&u)
		failures--
	}
	return eigenvectors, u, failures
}

func TestSmallMatricesKeepGonumsSigns(t *testing.T) {
	for n, tolerance := range map[int]float64{12: 0, 60: 1e-9} {
		a := Clone(random[float64](newRandom(4), n, n))
		wantE, wantU, _ := factorize(a)
		beneathGonum(t.Context(), func() {
			if e, u, _ := factorize(a); !mat.EqualApprox(&e, &wantE, tolerance) || !mat.EqualApprox(&u, &wantU, tolerance) {
				t.Errorf("size %d: the vectors are not gonum's", n)
			}
		})
	}
}

func TestLAPACKFailures(t *testing.T) {
	const n = 200
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for element, ctx := range map[float64]context.Context{1: cancelled, math.NaN(): t.Context(), math.Inf(-1): t.Context()} {
		a := identity(n)
		a.Set(3, 77, element)
		beneathGonum(ctx, func() {
			if _, _, failures := factorize(a); failures != 2 {
				t.Errorf("with %g, %d of 2 failed", element, failures)
			}
		})
	}

	a, short := identity(n).Data, make([]float64, n-1)
	for i, call := range []func(l lapack.Float64){
		func(l lapack.Float64) { l.Dsyev('?', blas.Upper, n, a, n, a, a, len(a)) },
		func(l lapack.Float64) { l.Dsyev(lapack.EVNone, blas.Upper, n, a, n, short, a, len(a)) },
		func(l lapack.Float64) {
			l.Dgesvd(lapack.SVDAll, lapack.SVDNone, n, n, a, n, a, short, n, nil, 1, a, len(a))
		},
		func(l lapack.Float64) {
			l.Dgesvd(lapack.SVDOverwrite, lapack.SVDNone, n, n, a, n, a, a, n, nil, 1, a, len(a))
		},
		func(l lapack.Float64) { l.Dgeqrf(n, n, a, n-1, a[:n], a, len(a)) },
	} {
		message := func(l lapack.Float64) (problem any) {
			defer func() { problem = recover() }()
			call(l)
			return nil
		}
		if got, want := message(LAPACK(t.Context)), message(gonum.Implementation{}); got != want || want == nil {
			t.Errorf("call %d panics with %v, want %v", i, got, want)
		}
	}
}

func TestGonumOverLAPACK(t *testing.T) {
	a := positiveDefinite(203)
	for name, call := range gonumCalls {
		want := call(a)
		beneathGonum(t.Context(), func() {
			if !mat.EqualApprox(call(a), want, 1e-10) {
				t.Errorf("%s gives another result", name)
			}
		})
	}
}

func TestLUMatchesGonum(t *testing.T) {
	for _, shape := range [][2]int{{203, 203}, {333, 170}} {
		for _, singular := range []bool{false, true} {
			m, n := shape[0], shape[1]
			got := random[float64](newRandom(5), m, n)
			for i := 0; i < m && singular; i++ {
				got.Set(i, 150, 0)
			}
			want, gotPivots, wantPivots, ours := Clone(got), make([]int, n), make([]int, n), LAPACK(t.Context)
			gonum.Implementation{}.Dgetrf(m, n, want.Data, n, wantPivots)
			if ours.Dgetrf(m, n, got.Data, got.Stride, gotPivots) == singular || !slices.Equal(gotPivots, wantPivots) || !(difference(got, want) < 1e-10) {
				t.Fatalf("%v, singular %t: the factors differ", shape, singular)
			}
			if work := make([]float64, n); m == n {
				gonum.Implementation{}.Dgetri(n, want.Data, n, wantPivots, work, n)
				if ours.Dgetri(n, got.Data, got.Stride, gotPivots, work, n) == singular || !(difference(got, want) < 1e-9) {
					t.Errorf("singular %t: the inverses differ", singular)
				}
			}
		}
	}
}

// A matrix can be large by its length alone, so the solver must take the thinnest too.
func TestWholeSVDOfThinMatrices(t *testing.T) {
	r := newRandom(6)
	for rows := 1; rows <= 12; rows++ {
		for _, cols := range []int{rows, rows + 1, 40} {
			a := random[float64](r, rows, cols)
			values, left, right, err := wholeSVD(t.Context(), a.view(), rows, cols)
			if err != nil {
				t.Fatal(err)
			}
			checkOrthonormalColumns(t, right, 1e-14)
			if d := difference(times(left.Standardized(nil, values), right.ColRange(0, rows).T()), a); !(d < 1e-13) {
				t.Errorf("%d×%d: U·Σ·Vᵀ is off by %g", rows, cols, d)
			}
		}
	}
}

func TestConditionsMatchGonum(t *testing.T) {
	const n = 203
	ours, work, iwork := LAPACK(t.Context), make([]float64, 4*n), make([]int, n)
	for name, diagonal := range map[string]float64{"usual": 9, "poor": 1, "overflowing": 1e-3, "singular": 0} {
		factors := random[float64](newRandom(5), n, n)
		for i := range n {
			factors.Set(i, i, diagonal)
		}
		for _, condition := range []func(l lapack.Float64) float64{
			func(l lapack.Float64) float64 {
				return l.Dgecon(lapack.MaxColumnSum, n, factors.Data, factors.Stride, 7, work, iwork)
			},
			func(l lapack.Float64) float64 {
				return l.Dgecon(lapack.MaxRowSum, n, factors.Data, factors.Stride, 7, work, iwork)
			},
			func(l lapack.Float64) float64 {
				return l.Dpocon(blas.Upper, n, factors.Data, factors.Stride, 7, work, iwork)
			},
		} {
			if got, want := condition(ours), condition(gonum.Implementation{}); !(math.Abs(got-want) <= 1e-9*want) {
				t.Errorf("%s: got %g, want %g", name, got, want)
			}
		}
	}
}

func TestManyRightHandSidesMatchGonum(t *testing.T) {
	const size, sides = 190, 401
	a := random[float64](newRandom(6), size, size)
	for i := range size {
		a.Set(i, i, size)
	}
	for side, shape := range map[blas.Side][2]int{blas.Left: {size, sides}, blas.Right: {sides, size}} {
		for _, transpose := range []blas.Transpose{blas.NoTrans, blas.Trans} {
			got := random[float64](newRandom(7), shape[0], shape[1])
			want := Clone(got)
			BLAS.Dtrsm(side, blas.Upper, transpose, blas.NonUnit, got.Rows, got.Cols, 2, a.Data, a.Stride, got.Data, got.Stride)
			gonumblas.Implementation{}.Dtrsm(side, blas.Upper, transpose, blas.NonUnit, got.Rows, got.Cols, 2, a.Data, a.Stride, want.Data, want.Stride)
			if d := difference(got, want); !(d < 1e-14) {
				t.Errorf("side %c, transpose %c: off by %g", side, transpose, d)
			}
		}
	}
}

func TestInvert(t *testing.T) {
	for _, n := range []int{1, 5, 40, 230} {
		a := Clone(random[float64](newRandom(8), n, n))
		if inverse, ok := Invert(Clone(a)); !ok || !(difference(times(a, inverse), identity(n)) < 1e-9) {
			t.Errorf("%d×%d: the product with its inverse is not the identity", n, n)
		}
	}
	if _, ok := Invert(New[float64](3, 3)); ok {
		t.Error("zeros have an inverse")
	}
}
