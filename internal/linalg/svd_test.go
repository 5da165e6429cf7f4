package linalg

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

var singularSpectra = map[string]func(i float64) float64{
	"harmonic":     func(i float64) float64 { return 1 / (i + 1) },
	"graded":       func(i float64) float64 { return math.Pow(0.2, i) },
	"one dominant": func(i float64) float64 { return 1e-7/(i+1) + max(1-i, 0) },
	"rank three":   func(i float64) float64 { return max(3-i, 0) / 3 },
	"repeated":     func(i float64) float64 { return math.Pow(1e-3, math.Floor(i/3)) },
	"zero":         func(float64) float64 { return 0 },
}

// checkSVD compares with the known values, the largest of which is at most 1,
// and checks that a·V = U·Σ with orthonormal U and V.
func checkSVD(t *testing.T, a Dense, s SVD, want []float64, tolerance float64) {
	t.Helper()
	for i, v := range s.Values {
		if !(math.Abs(v-want[i]) <= 1e-9*want[i]+tolerance/100) || want[i] == 0 && v > 1e-15 {
			t.Errorf("value %d is %g, want %g", i, v, want[i])
		}
	}
	if d := difference(times(a, s.Axes), s.Scores); !(d <= tolerance) {
		t.Errorf("a·V is %g from the scores", d)
	}
	u := Clone(s.Scores)
	if err := Normalize(t.Context(), u, s.Values); err != nil {
		t.Fatal(err)
	}
	checkOrthonormalColumns(t, u, 1e-9)
	checkOrthonormalColumns(t, s.Axes, 1e-9)
}

func TestKnownSingularValues(t *testing.T) {
	r := newRandom(10)
	for _, shape := range [][2]int{{1, 1}, {7, 1}, {9, 9}, {130, 23}, {330, 301}} {
		rows, cols := shape[0], shape[1]
		u, v := randomOrthonormal(r, rows, cols), randomOrthonormal(r, cols, cols)
		for name, spectrum := range singularSpectra {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				values := make([]float64, cols)
				for i := range values {
					values[i] = spectrum(float64(i))
				}
				tall := times(u.Standardized(nil, values), v.T())
				for _, a := range []Dense{tall, Clone(tall.T())} {
					whole := must(TopSVD(t.Context(), a.view(), Rank{Count: cols}))
					checkSVD(t, a, whole, values, 1e-12)
					if d := difference(times(whole.Scores, whole.Axes.T()), a); !(d <= 1e-12) {
						t.Errorf("U·Σ·Vᵀ is %g from a", d)
					}
					checkSVD(t, a, must(TopSVD(t.Context(), a.view(), Rank{Count: min(cols, 8)})), values, 1e-12)
				}
				checkSVD(t, tall, must(iterativeSVD(t.Context(), tall.view(), min(cols, 8), 100, 0)), values, 1e-12)
			})
		}
	}
}

// With orthogonal columns, the singular values are the columns' lengths, and
// each should come out right relative to itself.
func TestColumnsInDifferentUnits(t *testing.T) {
	for _, ratio := range []float64{0.3, 1e-3} {
		lengths := make([]float64, 8)
		for j := range lengths {
			lengths[j] = math.Pow(ratio, float64(j))
		}
		a := randomOrthonormal(newRandom(11), 100, len(lengths))
		shuffled := slices.Concat(lengths[5:], lengths[:5])
		for i, v := range must(TopSVD(t.Context(), a.Standardized(nil, shuffled), Rank{Count: 8})).Values {
			if math.Abs(v/lengths[i]-1) > 1e-10 {
				t.Errorf("value %d is %g, want %g", i, v, lengths[i])
			}
		}
	}
}

func TestRankByShare(t *testing.T) {
	for share, want := range map[float64]int{0.1: 1, 0.5: 1, 0.51: 2, 0.8: 2, 1: 3} {
		if got := (Rank{Share: share}).of([]float64{5, 3, 2, 0}); got != want {
			t.Errorf("a share of %g takes %d, want %d", share, got, want)
		}
	}
}

func TestFactor(t *testing.T) {
	r := newRandom(12)
	for _, shape := range [][2]int{{1, 1}, {5, 9}, {200, 131}, {60, 131}} {
		scales := make([]float64, shape[1])
		for j := range scales {
			scales[j] = math.Pow(10, 20*r.Float64())
		}
		x := random[float64](r, shape[0], shape[1])
		scaled := x.Standardized(nil, scales)
		factor := must(Factor(t.Context(), upperOnly(times(scaled.T(), scaled))))
		if factor.Rows != min(shape[0], shape[1]) {
			t.Errorf("shape %v: the rank is %d", shape, factor.Rows)
		}
		for i := range factor.Rows {
			floats.Div(factor.Row(i), scales)
		}
		if d := difference(times(factor.T(), factor), times(x.T(), x)); !(d < 1e-11) {
			t.Errorf("shape %v: off by %g", shape, d)
		}
	}
}

func TestDescribe(t *testing.T) {
	// Rows alternate between the groups, and within each between center ± spread.
	const rows = 4000
	centers, spreads := []float64{0.1, 1e9, 0, 0, 1e-200, 0}, []float64{0, 0.25, 3, 1e308, 1e-201, 0}
	for _, cols := range []int{3, 6} { // the first three need no rescaling
		m, group := New[float64](rows, cols), make([]int, rows)
		for i := range rows {
			group[i] = i % 2
			for j := range cols {
				m.Set(i, j, centers[j]*float64(1+i%2)+spreads[j]*float64(i&2-1))
			}
		}
		for g, s := range must(DescribeGroups(t.Context(), m, group, 2)) {
			for j := range cols {
				if s.Rows != rows/2 || math.Abs(s.Mean[j]-centers[j]*float64(1+g)) > 1e-12*spreads[j] || math.Abs(s.Deviation[j]-spreads[j]) > 1e-12*spreads[j] {
					t.Errorf("group %d, column %d: mean %g, deviation %g", g, j, s.Mean[j], s.Deviation[j])
				}
			}
		}
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			m.Set(77, 2, bad)
			if _, err := Describe(t.Context(), m); !errors.Is(err, ErrNotFinite) {
				t.Errorf("%v: got %v", bad, err)
			}
		}
	}
}

func TestMixedPrecisionMatchesDouble(t *testing.T) {
	r := newRandom(14)
	for name, test := range map[string]struct {
		size  func(j int) float64 // of column j, before the columns are mixed
		suits bool
	}{
		"falling":      {func(j int) float64 { return 1 / float64(j+1) }, true},
		"flat":         {func(int) float64 { return 1 }, true},
		"one dominant": {func(j int) float64 { return 1 + 1e5*float64(max(1-j, 0)) }, false},
		"low rank":     {func(j int) float64 { return float64(max(3-j, 0)) }, false},
	} {
		const rows, cols, k = 1531, 307, 6
		sizes := make([]float64, cols)
		for j := range sizes {
			sizes[j] = test.size(j)
		}
		a := times(random[float64](r, rows, cols).Standardized(nil, sizes), random[float64](r, cols, cols))
		for _, v := range []View[float64]{a.Standardized(a.Row(0), nil), Clone(a.T()).T()} {
			got, err := mixedSVD(t.Context(), v, k, 0)
			if (err == nil) != test.suits || err != nil && !errors.Is(err, ErrNoConvergence) {
				t.Fatalf("%s: got the error %v", name, err)
			}
			want := must(gramSVD(t.Context(), v, Rank{Count: k}))
			for j, value := range got.Values {
				ours, theirs := Clone(got.Axes.ColRange(j, j+1)).Data, Clone(want.Axes.ColRange(j, j+1)).Data
				floats.Scale(math.Copysign(1, Dot(ours, theirs)), ours)
				if d := floats.Distance(ours, theirs, 2); !(d < 1e-8 && math.Abs(value/want.Values[j]-1) < 1e-13) {
					t.Errorf("%s: axis %d is off by %g, and its value by %g", name, j, d, value/want.Values[j]-1)
				}
			}
		}
	}
}

// Pixels repeat a few values, whose rounding errors could add up.
func TestSinglePrecisionKeepsItsPromise(t *testing.T) {
	const rows, cols, hidden, k = 9000, 320, 60, 12
	r, sizes := newRandom(18), make([]float64, hidden)
	for j := range sizes {
		sizes[j] = math.Pow(float64(j+1), -0.6)
	}
	smooth := must(Mul(t.Context(), random[float64](r, rows, hidden).Standardized(nil, sizes), random[float64](r, hidden, cols)))
	for name, value := range map[string]func(v float64, at int) float64{
		"pixels": func(v float64, _ int) float64 { return math.Round(min(max(v, 0), 1)*255) / 255 },
		"binary": func(v float64, _ int) float64 { return math.Copysign(1, v-0.5) },
		"units":  func(v float64, at int) float64 { return v * math.Pow(1.5, float64(at%cols%11)) },
	} {
		a := Clone(smooth)
		for at, v := range a.Data {
			a.Data[at] = value(v+0.2*r.NormFloat64(), at)
		}
		for _, v := range []View[float64]{a.view(), a.Standardized(must(Describe(t.Context(), a)).Mean, nil)} {
			got, want := must(mixedSVD(t.Context(), v, k, nearEnough)), must(gramSVD(t.Context(), v, Rank{Count: k}))
			for j, value := range want.Values {
				ours, theirs := Clone(got.Scores.ColRange(j, j+1)).Data, Clone(want.Scores.ColRange(j, j+1)).Data
				floats.Scale(math.Copysign(1, Dot(ours, theirs)), ours)
				if d := floats.Distance(ours, theirs, 2) / value; !(d < 1e-6 && math.Abs(got.Values[j]/value-1) < 1e-11) {
					t.Errorf("%s: column %d is off by %g, and its value by %g", name, j, d, got.Values[j]/value-1)
				}
			}
		}
	}
}

func TestSolversIgnoreWorkerCount(t *testing.T) {
	const cols = 311
	sizes := make([]float64, cols)
	for j := range sizes {
		sizes[j] = 1 / float64(j+1)
	}
	a := random[float64](newRandom(15), 2600, cols).Standardized(nil, sizes)
	graded := slices.Clone(sizes)
	graded[0] = 1e4
	for name, solve := range map[string]func() (SVD, error){
		"Gram":            func() (SVD, error) { return gramSVD(t.Context(), a, Rank{Count: 40}) },
		"mixed":           func() (SVD, error) { return mixedSVD(t.Context(), a, 4, nearEnough) },
		"iterative":       func() (SVD, error) { return iterativeSVD(t.Context(), a, 4, 50, 0) },
		"ill-conditioned": func() (SVD, error) { return gramSVD(t.Context(), a.stored.Standardized(nil, graded), Rank{Count: 40}) },
	} {
		var one, many SVD
		withWorkers(1, func() { one = must(solve()) })
		withWorkers(6, func() { many = must(solve()) })
		if !slices.Equal(one.Values, many.Values) || difference(one.Scores, many.Scores) != 0 {
			t.Errorf("%s: the bits differ", name)
		}
	}
}

func TestGramProductInOnePass(t *testing.T) {
	r := newRandom(16)
	for _, shape := range [][2]int{{1, 1}, {47, 5}, {211, 67}} {
		rows, cols := shape[0], shape[1]
		m := random[float64](r, rows, cols+3).ColRange(1, cols+1)
		shift, scale := random[float64](r, 1, cols).Data, random[float64](r, 1, cols).Data
		for _, a := range []View[float64]{m.view(), m.Standardized(shift, nil), m.Standardized(nil, scale), m.Standardized(shift, scale)} {
			x := random[float64](r, cols, 11)
			want := times(a.T(), times(a, x))
			if err := mulGramInOnePass(t.Context(), a, x); err != nil || !(difference(x, want) < 1e-10) {
				t.Errorf("%v: off by %g, with the error %v", shape, difference(x, want), err)
			}
		}
	}
}

func TestIterationKeepsItsDigitsAtAnyOffset(t *testing.T) {
	const rows, cols, k = 700, 401, 5
	sizes := make([]float64, cols)
	for j := range sizes {
		sizes[j] = 1 / float64(j+1)
	}
	centred := random[float64](newRandom(17), rows, cols).Standardized(nil, sizes)
	for _, offset := range []float64{0.5, 1e3, 1e9} {
		m := Clone(Clone(centred).Standardized(slices.Repeat([]float64{-offset}, cols), nil))
		a := m.Standardized(slices.Repeat([]float64{offset}, cols), nil)
		got, want := must(iterativeSVD(t.Context(), a, k, 100, 0)), must(gramSVD(t.Context(), a, Rank{Count: k}))
		if !floats.EqualApprox(got.Values, want.Values, 1e-12) {
			t.Errorf("at %g: got %v, want %v", offset, got.Values, want.Values)
		}
	}
}
