package dimred_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	for name, options := range map[string]*dimred.LDAOptions{"LDA": nil, "shrunken LDA": {Shrinkage: 0.2}, "LDA after PCA": {PCA: 3}} {
		addToBattery(battery.Method{Name: name, Scaling: battery.Invariant, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
			return embedded(dimred.LDAContext(ctx, X, thirds(X), k, options))
		}})
	}
}

// thirds classes the rows by the rank of their first element, which no change of
// order, scale or offset affects. A matrix that cannot be read gets no labels.
func thirds(X mat.Matrix) (labels []int) {
	rows, _, err := intake.Read(context.Background(), X, 1)
	if err != nil {
		return nil
	}
	first := mat.Col(nil, 0, linalg.ToMat(rows))
	order := make([]int, len(first))
	floats.Argsort(first, order)
	labels = make([]int, len(first))
	for rank, i := range order {
		labels[i] = 3 * rank / len(order)
	}
	return labels
}

func TestLDAOfWine(t *testing.T) {
	train, test, _ := standardWine(t)
	lda := must(dimred.LDA(train.X, train.Y, 0, nil))
	checkEachClose(t, "ratios", lda.Ratios, linearReference("LDA ratios"), 1e-11)
	scores := must(lda.Transform(test.X))
	checkClose(t, "test scores", scores, signedLike(linearReference("LDA test scores"), scores), 1e-11)

	// With one axis and with text labels, the predictions are the same.
	byName := must(dimred.LDA(train.X, train.Labels(), 1, nil))
	numbers, names := must(lda.Predict(test.X)), must(byName.PredictLabels(test.X))
	for i, want := range linearReference("LDA predictions").RawMatrix().Data {
		if numbers[i] != int(want) || names[i] != train.ClassNames[int(want)] {
			t.Errorf("row %d is called %d and %q, want %v", i, numbers[i], names[i], want)
		}
	}
}

// checkDiscriminants checks Sb·w = λ·Sw·w and wᵀ·Sw·w = rows, with Sw shrunk.
func checkDiscriminants(t *testing.T, X mat.Matrix, labels []int, shrinkage float64) {
	t.Helper()
	lda := must(dimred.LDA(X, labels, 0, &dimred.LDAOptions{Shrinkage: shrinkage}))
	within, between, err := dimred.ScatterMatrices(X, labels)
	if err != nil {
		t.Fatal(err)
	}
	rows, cols := X.Dims()
	var left, right, total mat.Dense
	total.Add(within, between)
	checkClose(t, "total scatter", &total, mapped(must(dimred.Covariance(X)), func(v float64) float64 { return v * float64(rows-1) }), 1e-12)

	sphere := shrinkage * mat.Trace(within) / float64(cols)
	shrunk := mapped(within, func(v float64) float64 { return (1 - shrinkage) * v })
	shrunk.Add(shrunk, mat.NewDiagDense(cols, slices.Repeat([]float64{sphere}, cols)))
	k := len(lda.Values)
	left.Mul(between, lda.Components)
	right.Product(shrunk, lda.Components, mat.NewDiagDense(k, lda.Values))
	checkClose(t, "Sb·w", &left, &right, 1e-10)
	var lengths mat.Dense
	lengths.Product(lda.Components.T(), shrunk, lda.Components)
	checkClose(t, "wᵀ·Sw·w", &lengths, mat.NewDiagDense(k, slices.Repeat([]float64{float64(rows)}, k)), 1e-10)
}

func TestLDASolvesItsEigenproblem(t *testing.T) {
	wine, wide, tall := datasets.Wine(), curvedSheet(1, 30, 70), curvedSheet(2, 5001, 23)
	checkDiscriminants(t, wine.X, wine.Y, 0)
	checkDiscriminants(t, wine.X, wine.Y, 1)
	checkDiscriminants(t, tall, thirds(tall), 0)
	checkDiscriminants(t, tall, thirds(tall), 0.3)
	checkDiscriminants(t, wide, thirds(wide), 0.3)
}

func TestLDAWithSingularScatter(t *testing.T) {
	wine, digits := datasets.Wine(), datasets.Digits()
	want := must(dimred.LDA(wine.X, wine.Y, 2, nil)).Embedding
	for name, element := range map[string]func(i int) float64{
		"constant":        func(int) float64 { return 0.1 },
		"nearly constant": func(i int) float64 { return map[bool]float64{false: 1, true: 1 + 1e-12}[i == 40] },
		"a sum of two":    func(i int) float64 { return wine.X.At(i, 0) + wine.X.At(i, 1) },
	} {
		lda := must(dimred.LDA(withColumn(wine.X, element), wine.Y, 2, nil))
		checkClose(t, name, lda.Embedding, signedLike(want, lda.Embedding), 1e-10)
		if lda.Rank != 13 || len(lda.Tables()[0].Notes) != 1 {
			t.Errorf("%s: the rank is %d, and the notes are %q", name, lda.Rank, lda.Tables()[0].Notes)
		}
	}
	checkEachClose(t, "digits", must(dimred.LDA(digits.X, digits.Y, 0, nil)).Ratios, linearReference("digits LDA ratios"), 1e-10)
}

func TestLDAAfterPCA(t *testing.T) {
	wine := datasets.Wine()
	got := must(dimred.LDA(wine.X, wine.Y, 2, &dimred.LDAOptions{PCA: 5})).Embedding
	want := must(dimred.LDA(must(dimred.PCA(wine.X, 5, nil)).Embedding, wine.Y, 2, nil)).Embedding
	checkClose(t, "scores", got, signedLike(want, got), 1e-10)
}

func TestLDAKeepsTheUsersLabels(t *testing.T) {
	X := asColumn(1, 2, 7, 8)
	for _, labels := range []any{[]int{40, 40, -3, -3}, []float64{40, 40, -3, -3}} {
		if got := must(must(dimred.LDA(X, labels, 1, nil)).Predict(asColumn(9, 0))); !slices.Equal(got, []int{-3, 40}) {
			t.Errorf("labels %#v: predicted %v", labels, got)
		}
	}
}

func TestLDARefuses(t *testing.T) {
	X, two := asColumn(1, 2, 7, 8), []string{"a", "a", "b", "b"}
	for words, call := range map[string]struct {
		X       mat.Matrix
		labels  any
		k       int
		options *dimred.LDAOptions
	}{
		"within each class are all equal": {asColumn(2, 2, 7, 7), two, 1, nil},
		"the same mean":                   {asColumn(1, 3, 0, 4), two, 1, nil},
		"3 labels for 4 rows":             {X, two[1:], 1, nil},
		"labels are nil":                  {X, nil, 1, nil},
		"labels are a string":             {X, "aabb", 1, nil},
		"label 1 is NaN":                  {X, []float64{0, math.NaN(), 1, 1}, 1, nil},
		"at least 2 classes":              {X, make([]int, 4), 0, nil},
		"a label of its own":              {X, []int{1, 2, 3, 4}, 1, nil},
		"from 0 to 1 (the number":         {X, two, 2, nil},
		"Shrinkage is 2":                  {X, two, 1, &dimred.LDAOptions{Shrinkage: 2}},
		"PCA is 5":                        {X, two, 1, &dimred.LDAOptions{PCA: 5}},
	} {
		_, err := dimred.LDA(call.X, call.labels, call.k, call.options)
		wantError(t, err, words)
	}
}
