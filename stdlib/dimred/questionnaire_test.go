package dimred_test

import (
	"encoding/json"
	"fmt"
	"math"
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
	"github.com/eigenbook/eigenbook/stdlib/frame"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// psych holds what testdata/psych.R writes.
type psych struct {
	Studies map[string]struct {
		Correlations [][]float64
		Rows         int
		Extracted    []float64
		Fits         map[string]struct {
			Loadings, Structure, FactorCorrelations, Weights [][]float64
			Contributions                                    []float64
			ChiSquare, DF, RMSEA, TLI                        float64
		}
	}
	Scale struct {
		Answers [][]float64
		dimred.ReliabilityResult
	}
	Regions struct {
		Rows, Loadings       [][]float64
		Composite, Variances []float64
	}
}

func loadPsych() (p psych) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/psych.json")), &p))
	return p
}

func fromRows(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func checkFigures(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func sortedSizes(m mat.Matrix) []float64 {
	return slices.Sorted(slices.Values(battery.Mapped(m, math.Abs).RawMatrix().Data))
}

func TestObliqueFactorsMatchPsych(t *testing.T) {
	const tolerance = 2e-3 // R's varimax stops about this far from the top
	for data, study := range loadPsych().Studies {
		for name, options := range map[string]dimred.FactorOptions{
			"oblimin": {Extraction: dimred.MinRes, Rotation: dimred.Oblimin, Unnormalized: true},
			"kaiser":  {Extraction: dimred.MaximumLikelihood, Rotation: dimred.Oblimin},
			"promax":  {Extraction: dimred.PrincipalAxis, Rotation: dimred.Promax},
			"Promax":  {Extraction: dimred.MinRes, Rotation: dimred.Promax, Unnormalized: true},
		} {
			options.Correlation, options.Samples = true, study.Rows
			what, want := data+" "+name, study.Fits[name]
			got := must(dimred.FactorAnalysis(fromRows(study.Correlations), len(study.Extracted), &options))
			checkSameFactors(t, what+" pattern", got.Loadings, want.Loadings, tolerance)
			checkSameFactors(t, what+" structure", got.Structure, want.Structure, tolerance)
			checkSameFactors(t, what+" weights", got.Weights, want.Weights, tolerance)
			checkFigures(t, what+" correlations", sortedSizes(got.FactorCorrelations), sortedSizes(fromRows(want.FactorCorrelations)), tolerance)
			checkFigures(t, what+" contributions", got.Contributions, want.Contributions, tolerance)
			checkFigures(t, what+" fit", []float64{got.ChiSquare, got.DF, got.RMSEA, got.TLI}, []float64{want.ChiSquare, want.DF, want.RMSEA, want.TLI}, 1e-5)
			if options.Extraction == dimred.PrincipalAxis {
				checkFigures(t, what+" extracted", got.Extracted, study.Extracted, 1e-5)
			}
			if !got.Converged {
				t.Errorf("%s: %q", what, got.Warnings)
			}
		}
	}
}

// Where each variable loads on one factor only, oblimin's criterion is 0 at the truth.
func TestObliminRecoversCorrelatedFactors(t *testing.T) {
	for _, between := range []float64{0, 0.3, -0.4, 0.7} {
		R := battery.Generate(12, 12, func(i, j int) float64 {
			switch {
			case i == j:
				return 1
			case i/4 == j/4:
				return 0.49
			}
			return 0.49 * between
		})
		got := must(dimred.FactorAnalysis(R, 3, &dimred.FactorOptions{Correlation: true, Samples: 300, Extraction: dimred.MinRes, Rotation: dimred.Oblimin}))
		checkFigures(t, fmt.Sprint(between, " loadings"), sortedSizes(got.Loadings), append(make([]float64, 24), slices.Repeat([]float64{0.7}, 12)...), 1e-6)
		checkFigures(t, fmt.Sprint(between, " figures"), []float64{got.FactorCorrelations.At(0, 2), got.RMSEA, got.P}, []float64{between, 0, 1}, 1e-6)
	}
}

func TestFitThatCannotBeJudged(t *testing.T) {
	got := must(dimred.FactorAnalysis(datasets.Wine().X.Slice(0, 178, 0, 3), 1, &dimred.FactorOptions{Extraction: dimred.MinRes}))
	if last := got.Tables()[2]; got.DF != 0 || last.Cols != 0 || !strings.Contains(last.Notes[0], "Not judged") {
		t.Errorf("got %+v", last)
	}
}

func TestReliabilityMatchesPsych(t *testing.T) {
	want := loadPsych().Scale
	answers := must(frame.FromMatrix(fromRows(want.Answers), "a", "b", "c", "d", "e"))
	if got := must(dimred.Reliability(must(answers.Matrix()))).Warnings; len(got) != 1 || !strings.Contains(got[0], `"c"`) {
		t.Errorf("before reversing, the warnings are %q", got)
	}
	items := must(must(answers.Reverse(1, 5, "C")).Matrix())
	figures := func(r *dimred.ReliabilityResult) []float64 {
		return slices.Concat([]float64{r.Alpha, r.StandardizedAlpha, r.MeanCorrelation}, r.Mean, r.Deviation, r.ItemTotal, r.AlphaIfDropped)
	}
	checkFigures(t, "figures", figures(must(dimred.Reliability(items))), figures(&want.ReliabilityResult), 1e-10)
	checkFigures(t, "two items", []float64{must(dimred.Reliability(items.Slice(0, 40, 0, 2))).StandardizedAlpha},
		[]float64{2 / (1 + 1/stat.Correlation(mat.Col(nil, 0, items), mat.Col(nil, 1, items), nil))}, 1e-12)

	for words, bad := range map[string]mat.Matrix{
		"at least 2 items": items.Slice(0, 40, 0, 1), "nil": nil, "drop column 1": fromRows([][]float64{{1, 2}, {3, 2}}),
		"same in every row": fromRows([][]float64{{1, 5}, {4, 2}, {3, 3}}), "NaN": fromRows([][]float64{{1, 2}, {3, math.NaN()}}),
	} {
		_, err := dimred.Reliability(bad)
		battery.WantError(t, err, words)
	}
	_, err := answers.Reverse(1, 4, "c")
	battery.WantError(t, err, "off the scale")
}

func TestRegionsMatchR(t *testing.T) {
	want := loadPsych().Regions
	X := fromRows(want.Rows)
	factors := must(dimred.FactorAnalysis(X, 3, &dimred.FactorOptions{Rotation: dimred.Varimax}))
	checkFigures(t, "variances", factors.Values, want.Variances, 1e-10)
	got := must(factors.Composite())
	checkFigures(t, "composite", got.Scores, want.Composite, 1e-6)
	table := got.Tables()[0]
	for i, score := range want.Composite {
		rank := 1 + floats.Count(func(other float64) bool { return other > score }, want.Composite)
		if got.Ranks[i] != rank || table.RowNames[rank-1] != fmt.Sprint(i) || table.Cell(rank-1, 1).Number != got.Scores[i] {
			t.Errorf("row %d has rank %d, want %d", i, got.Ranks[i], rank)
		}
	}
	checkSameFactors(t, "PCA's loadings", must(dimred.PCA(X, 3, &dimred.PCAOptions{Standardize: true})).Loadings, want.Loadings, 1e-10)
}

func TestCompositeTies(t *testing.T) {
	got := must(must(dimred.PCA(fromRows([][]float64{{1}, {5}, {9}, {5}}), 1, nil)).Composite())
	if !slices.Equal(got.Ranks, []int{4, 2, 1, 2}) {
		t.Errorf("got the ranks %v", got.Ranks)
	}
	_, err := (*dimred.PCAResult)(nil).Composite()
	battery.WantError(t, err, "nil")
}

func cells(table labeled.Table) (text string) {
	for i, name := range table.RowNames {
		text += name
		for j := range table.Cols {
			if cell := table.Cell(i, j); cell.IsNumber {
				text += fmt.Sprintf(" %.4g", cell.Number)
			} else {
				text += " _"
			}
		}
		text += "; "
	}
	return text
}

// Two separate pairs, which correlate by 0.62 and 0.28, have the eigenvalues 1 ± r.
func TestCourseTables(t *testing.T) {
	R := fromRows([][]float64{{1, 0, 0, 0.28}, {0, 1, -0.62, 0}, {0, -0.62, 1, 0}, {0.28, 0, 0, 1}})
	r := must(dimred.FactorAnalysis(R, 2, &dimred.FactorOptions{Correlation: true, Rotation: dimred.Varimax}))
	if got, want := cells(r.VarianceTable()), "1 1.62 40.5 40.5 1.62 40.5 40.5 1.62 40.5 40.5; 2 1.28 32 72.5 1.28 32 72.5 1.28 32 72.5; "+
		"3 0.72 18 90.5 _ _ _ _ _ _; 4 0.38 9.5 100 _ _ _ _ _ _; "; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	r.Loadings = fromRows([][]float64{{0.1, 0.5}, {0.6, 0.4}, {-0.9, 0.39}, {0, -0.7}})
	if got, want := cells(r.LoadingsTable(0.4)), "x2 -0.9 _ 0.81; x1 0.6 0.4 0.81; x3 _ -0.7 0.64; x0 _ 0.5 0.64; "; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	battery.WantError(t, r.LoadingsTable(40).Err, "from 0 to 1")
	battery.WantError(t, (*dimred.FactorResult)(nil).WeightsTable().Err, "nil")
}

func TestPCAStatistics(t *testing.T) {
	X := datasets.Wine().X
	var covariance mat.SymDense
	var factored mat.Cholesky
	stat.CovarianceMatrix(&covariance, X, nil)
	factored.Factorize(&covariance)
	all, two := must(dimred.PCA(X, 0, nil)), must(dimred.PCA(X, 2, &dimred.PCAOptions{Standardize: true}))
	full, partial, rebuilt := must(all.Outliers(X)), must(two.Outliers(X)), must(two.InverseTransform(two.Embedding))
	for i := range 178 {
		var residual float64
		for j, scale := range two.Scale {
			residual += math.Pow((X.At(i, j)-rebuilt.At(i, j))/scale, 2)
		}
		mahalanobis := stat.Mahalanobis(X.RowView(i), mat.NewVecDense(13, all.Mean), &factored)
		checkFigures(t, fmt.Sprint("row ", i), []float64{full.T2[i], full.Residual[i], partial.Residual[i]}, []float64{mahalanobis * mahalanobis, 0, residual}, 1e-7)
	}
	checkFigures(t, "the sum of T²", []float64{floats.Sum(partial.T2)}, []float64{2 * 177}, 1e-10)
	for j := range 13 {
		checkFigures(t, "a loading", []float64{all.Loadings.At(j, 1)}, []float64{stat.Correlation(mat.Col(nil, j, X), mat.Col(nil, 1, all.Embedding), nil)}, 1e-8)
	}
}
