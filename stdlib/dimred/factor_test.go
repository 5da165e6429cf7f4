package dimred_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

var factorVariants = []dimred.FactorOptions{
	{Rotation: dimred.Varimax},
	{Extraction: dimred.MinRes, Rotation: dimred.Promax},
	{Extraction: dimred.MaximumLikelihood},
	{Extraction: dimred.PrincipalAxis, Rotation: dimred.Oblimin},
}

func init() {
	for _, options := range factorVariants {
		m := battery.Method{Name: fmt.Sprint("FactorAnalysis ", options.Extraction), Scaling: battery.Invariant, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
			return embedded(dimred.FactorAnalysisContext(ctx, X, k, &options))
		}}
		if options.Extraction != dimred.Principal {
			m.Tolerance = 1e-5
		}
		addToBattery(m)
	}
}

// survey holds R's results for five factors of a personality survey.
type survey struct {
	Rows                                                         int
	KMO                                                          float64
	KMOPerVariable                                               []float64 `json:"kmo_per_variable"`
	ChiSquare                                                    float64   `json:"bartlett_chi2"`
	MinRes                                                       []float64 `json:"minres_uniquenesses"`
	Likelihood                                                   []float64 `json:"ml_uniquenesses"`
	Eigenvalues, Communalities                                   []float64
	Correlations, Principal, Varimax, Quartimax, Equamax, Promax [][]float64
}

func loadSurvey() (s survey, correlations *mat.Dense) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/factor.json")), &s))
	return s, mat.NewDense(25, 25, slices.Concat(s.Correlations...))
}

// checkSameFactors compares loadings up to the order and signs of the factors.
func checkSameFactors(t *testing.T, what string, got *mat.Dense, want [][]float64, tolerance float64) {
	t.Helper()
	for j := range want[0] {
		nearest := math.Inf(1)
		for candidate := range want[0] {
			var same, opposite float64
			for i, row := range want {
				same, opposite = max(same, math.Abs(got.At(i, candidate)-row[j])), max(opposite, math.Abs(got.At(i, candidate)+row[j]))
			}
			nearest = min(nearest, same, opposite)
		}
		if !(nearest <= tolerance) {
			t.Errorf("%s: factor %d is off by %.3g", what, j, nearest)
		}
	}
}

func TestFactorAnalysisMatchesR(t *testing.T) {
	want, R := loadSurvey()
	for rotation, loadings := range map[dimred.Rotation][][]float64{
		dimred.NoRotation: want.Principal, dimred.Varimax: want.Varimax, dimred.Quartimax: want.Quartimax, dimred.Equamax: want.Equamax, dimred.Promax: want.Promax,
	} {
		got := must(dimred.FactorAnalysis(R, 5, &dimred.FactorOptions{Correlation: true, Rotation: rotation, Unnormalized: rotation == dimred.Promax}))
		checkSameFactors(t, rotation.String(), got.Loadings, loadings, 1e-6)
		if !floats.EqualApprox(got.Communalities, want.Communalities, 1e-10) || !floats.EqualApprox(got.Values, want.Eigenvalues, 1e-10) || !got.Converged {
			t.Errorf("%v: the communalities or eigenvalues differ", rotation)
		}
	}
	for extraction, uniquenesses := range map[dimred.Extraction][]float64{dimred.MinRes: want.MinRes, dimred.MaximumLikelihood: want.Likelihood} {
		got := must(dimred.FactorAnalysis(R, 5, &dimred.FactorOptions{Correlation: true, Extraction: extraction}))
		if off := floats.Distance(got.Uniquenesses, uniquenesses, math.Inf(1)); !(off < 1e-4) || got.Warnings != nil {
			t.Errorf("%v: the uniquenesses are off by %.3g, with warnings %q", extraction, off, got.Warnings)
		}
	}
	kmo, bartlett := must(dimred.KMOFromCorrelation(R)), must(dimred.BartlettFromCorrelation(R, want.Rows))
	if math.Abs(kmo.Overall-want.KMO) > 1e-10 || !floats.EqualApprox(kmo.PerVariable, want.KMOPerVariable, 1e-10) || math.Abs(bartlett.ChiSquare-want.ChiSquare) > 1e-6 || bartlett.DF != 300 {
		t.Errorf("got %+v and %+v", kmo, bartlett)
	}
}

func TestFactorSuitability(t *testing.T) {
	X := datasets.Wine().X
	rescaled := generate(178, 13, func(i, j int) float64 { return X.At(i, j) * math.Pow(1000, float64(j/12)) })
	if got, want := must(dimred.KMO(rescaled)).Overall, must(dimred.KMO(X)).Overall; math.Abs(got-want) > 1e-12 {
		t.Errorf("rescaling a column moved KMO from %v to %v", want, got)
	}
	// With two variables χ² has one degree of freedom, whose tail is erfc.
	b := must(dimred.BartlettFromCorrelation(mat.NewDense(2, 2, []float64{4, 0.6, 0.6, 1}), 50))
	if want := -47.5 * math.Log(1-0.09); math.Abs(b.ChiSquare-want) > 1e-12 || math.Abs(b.P-math.Erfc(math.Sqrt(want/2))) > 1e-12 {
		t.Errorf("got %+v, want χ² = %v", b, want)
	}

	withSum := generate(178, 5, func(i, j int) float64 { return X.At(i, j%4) + float64(j/4)*X.At(i, 2) })
	indefinite := mat.NewDense(3, 3, []float64{1, 0.9, -0.9, 0.9, 1, 0.9, -0.9, 0.9, 1})
	for words, bad := range map[string]mat.Matrix{
		"column 0, column 2, column 4": withSum, "constant": datasets.Digits().X, "more rows": X.Slice(0, 13, 0, 13),
		"at least 2 columns": X.Slice(0, 9, 0, 1), "FromCorrelation": indefinite, "nil": nil,
	} {
		_, err := dimred.KMO(bad)
		wantError(t, err, words)
		_, err = dimred.Bartlett(bad)
		wantError(t, err, words)
	}
	_, err := dimred.KMOFromCorrelation(indefinite)
	wantError(t, err, "negative eigenvalue")
}

// The identities hold for any extraction and rotation, and would break if the
// parts of a result were in different orders.
func TestFactorIdentities(t *testing.T) {
	X := datasets.Wine().X
	var R mat.SymDense
	stat.CorrelationMatrix(&R, X, nil)
	for _, options := range append(factorVariants, dimred.FactorOptions{Extraction: dimred.MaximumLikelihood, Rotation: dimred.Promax}) {
		r := must(dimred.FactorAnalysis(X, 3, &options))
		var structure, weights, scores mat.Dense
		structure.Mul(r.Loadings, r.FactorCorrelations)
		checkClose(t, "structure", r.Structure, &structure, 1e-12)
		must(0, weights.Solve(&R, &structure))
		checkClose(t, "regression weights", r.Weights, &weights, 1e-9)
		scores.Mul(generate(178, 13, func(i, j int) float64 { return (X.At(i, j) - r.Mean[j]) / r.Scale[j] }), &weights)
		checkClose(t, "scores", r.Embedding, &scores, 1e-9)
		if math.Abs(floats.Sum(r.Contributions)-floats.Sum(r.Communalities)) > 1e-12 {
			t.Errorf("%+v: contributions and communalities have different sums", options)
		}
		if options.Rotation == dimred.NoRotation {
			continue
		}
		if !(r.Contributions[0] > r.Contributions[1] && r.Contributions[1] > r.Contributions[2]) || !strings.Contains(r.Tables()[0].Notes[0], "with Kaiser normalisation") {
			t.Errorf("%+v: contributions %v, notes %q", options, r.Contributions, r.Tables()[0].Notes)
		}
		if own := mat.Dot(r.Loadings.ColView(1), r.Structure.ColView(1)); math.Abs(own-r.Contributions[1]) > 1e-12 {
			t.Errorf("%+v: the loadings are not in the order of the contributions", options)
		}
	}
}

// A matrix built from known loadings must give its uniquenesses back.
func TestFactorAnalysisRecoversAnExactModel(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, p := range []int{9, 12, 30, 150, 260} {
		var R mat.Dense
		loadings := generate(p, 3, func(_, _ int) float64 { return 1.14*random.Float64() - 0.57 })
		R.Mul(loadings, loadings.T())
		want := make([]float64, p)
		for i := range want {
			want[i] = 1 - R.At(i, i)
			R.Set(i, i, 1)
		}
		for _, extraction := range []dimred.Extraction{dimred.MinRes, dimred.MaximumLikelihood} {
			got := must(dimred.FactorAnalysis(&R, 3, &dimred.FactorOptions{Correlation: true, Extraction: extraction}))
			if !got.Converged || !floats.EqualApprox(got.Uniquenesses, want, 1e-5) {
				t.Errorf("%v of %d variables: off by %.3g", extraction, p, floats.Distance(got.Uniquenesses, want, math.Inf(1)))
			}
		}
	}
}

func TestNumberOfFactors(t *testing.T) {
	s, R := loadSurvey()
	wine := datasets.Wine().X
	for _, c := range []struct {
		X       mat.Matrix
		options dimred.FactorOptions
		want    int
	}{
		{wine, dimred.FactorOptions{}, 3},
		{wine, dimred.FactorOptions{Variance: 0.8}, 5},
		{wine, dimred.FactorOptions{Variance: 1}, 13},
		{R, dimred.FactorOptions{Correlation: true}, 6},
		{R, dimred.FactorOptions{Correlation: true, Parallel: true, Samples: s.Rows}, 5},
	} {
		if got := len(must(dimred.FactorAnalysis(c.X, 0, &c.options)).Contributions); got != c.want {
			t.Errorf("%+v: %d factors, want %d", c.options, got, c.want)
		}
	}
	// Two unrelated variables have the eigenvalue 1 + |r|, and 5% of |r| exceed 1.96/√n.
	pair := mat.NewDense(2, 2, []float64{1, 0.5, 0.5, 1})
	if got := must(dimred.FactorAnalysis(pair, 0, &dimred.FactorOptions{Correlation: true, Parallel: true, Samples: 10000})).Thresholds[0]; math.Abs(got-1.0196) > 0.004 {
		t.Errorf("the threshold is %v, want about 1.0196", got)
	}
}

func TestFactorWarnings(t *testing.T) {
	// One factor would need the loading √(0.8·0.8/0.5) > 1 on the first variable.
	R := mat.NewDense(3, 3, []float64{1, 0.8, 0.8, 0.8, 1, 0.5, 0.8, 0.5, 1})
	for _, extraction := range []dimred.Extraction{dimred.MinRes, dimred.MaximumLikelihood} {
		r := must(dimred.FactorAnalysis(R, 1, &dimred.FactorOptions{Correlation: true, Extraction: extraction}))
		if !slices.Equal(r.Heywood, []int{0}) || !r.Converged || !strings.Contains(r.Tables()[0].Notes[1], "Heywood") {
			t.Errorf("%v: got %+v", extraction, r)
		}
		r = must(dimred.FactorAnalysis(datasets.Wine().X, 3, &dimred.FactorOptions{Extraction: extraction, Iterations: 1}))
		if r.Converged || !strings.Contains(r.Warnings[0], "not converged") {
			t.Errorf("%v after one iteration: got warnings %q", extraction, r.Warnings)
		}
	}

	X := datasets.Wine().X
	padded := generate(178, 14, func(i, j int) float64 { return 0.1 + float64(min(j, 1))*X.At(i, max(j-1, 0)) })
	got, want := must(dimred.FactorAnalysis(padded, 0, nil)), must(dimred.FactorAnalysis(X, 0, nil))
	checkClose(t, "with a constant column", got.Embedding, want.Embedding, 1e-10)
	if !strings.Contains(got.Warnings[0], "constant: column 0") {
		t.Errorf("got warnings %q", got.Warnings)
	}
}

func TestFactorOptionErrors(t *testing.T) {
	X := datasets.Wine().X
	for words, options := range map[string]dimred.FactorOptions{
		"Extraction(9)": {Extraction: 9}, "Rotation(-1)": {Rotation: -1}, "share from 0 to 1": {Variance: 80},
		"only one": {Variance: 0.8, Parallel: true}, "Samples": {Correlation: true, Parallel: true}, "square": {Correlation: true},
	} {
		_, err := dimred.FactorAnalysis(X, 0, &options)
		wantError(t, err, words)
	}
	_, R := loadSurvey()
	_, err := dimred.FactorAnalysis(R, 2, nil)
	wantError(t, err, "Correlation option")
}

func ExampleFactorAnalysis() {
	fa, err := dimred.FactorAnalysis(datasets.Wine().X, 0, &dimred.FactorOptions{Rotation: dimred.Varimax})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%d factors explain %.1f%%\n", len(fa.Contributions), 100*floats.Sum(fa.Ratios))
	// Output: 3 factors explain 66.5%
}

func ExampleKMO() {
	kmo, _ := dimred.KMO(datasets.Wine().X)
	fmt.Printf("%.3f\n", kmo.Overall)
	// Output: 0.779
}

func ExampleBartlett() {
	test, _ := dimred.Bartlett(datasets.Wine().X)
	fmt.Printf("%.1f %v\n", test.ChiSquare, test.P < 0.05)
	// Output: 1317.2 true
}
