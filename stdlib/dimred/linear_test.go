package dimred_test

import (
	"encoding/json"
	"os"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// linearValues are scikit-learn's results, written by testdata/linear.py.
var linearValues = sync.OnceValue(func() map[string][][]float64 {
	var file struct{ Values map[string][][]float64 }
	if err := json.Unmarshal(must(os.ReadFile("testdata/linear.json")), &file); err != nil {
		panic(err)
	}
	return file.Values
})

func linearReference(name string) *mat.Dense {
	rows := linearValues()[name]
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func asColumn(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

// checkEachClose compares each value with its own reference, however small.
func checkEachClose(t *testing.T, what string, got []float64, want mat.Matrix, tolerance float64) {
	t.Helper()
	if !floats.EqualFunc(got, mat.Col(nil, 0, want), func(a, b float64) bool { return max(a-b, b-a) <= tolerance*max(b, -b) }) {
		t.Errorf("%s: got %v, want %v", what, got, mat.Col(nil, 0, want))
	}
}

// signedLike returns m with each column pointing the way that of model does.
func signedLike(m, model mat.Matrix) *mat.Dense {
	signed := mat.DenseCopyOf(m)
	for j := range signed.RawMatrix().Cols {
		if column := mat.Col(nil, j, m); floats.Dot(column, mat.Col(nil, j, model)) < 0 {
			signed.SetCol(j, floats.ScaleTo(column, -1, column))
		}
	}
	return signed
}

// standardWine is the course's split of wine, standardised by its training rows.
func standardWine(t *testing.T) (train, test *datasets.Set, scaler *dimred.Scaler) {
	train, test, err := datasets.Split(datasets.Wine(), 0.3, 0)
	if err != nil {
		t.Fatal(err)
	}
	scaler = must(dimred.Standardize(train.X))
	train.X, test.X = scaler.Scaled, must(scaler.Transform(test.X))
	return train, test, scaler
}

// withColumn returns X with one more column.
func withColumn(X mat.Matrix, element func(i int) float64) *mat.Dense {
	rows, _ := X.Dims()
	var wider mat.Dense
	wider.Augment(X, generate(rows, 1, func(i, _ int) float64 { return element(i) }))
	return &wider
}

func TestScaler(t *testing.T) {
	train, _, scaler := standardWine(t)
	checkEachClose(t, "mean", scaler.Mean, linearReference("scaler mean"), 1e-13)
	checkEachClose(t, "scale", scaler.Scale, linearReference("scaler scale"), 1e-13)
	wine := datasets.Wine().X
	if !slices.Equal(train.X.ColumnNames(), wine.ColumnNames()) {
		t.Errorf("the names became %v", train.X.ColumnNames())
	}
	checkClose(t, "there and back", must(scaler.InverseTransform(must(scaler.Transform(wine)))), wine, 1e-14)

	for words, matrices := range badMatrices(mat.DenseCopyOf(wine)) {
		for _, bad := range matrices {
			_, err := dimred.Standardize(bad)
			wantError(t, err, words)
			_, err = must(dimred.Standardize(wine.Dense)).Transform(bad)
			wantError(t, err, words)
			_, err = dimred.Covariance(bad)
			wantError(t, err, words)
		}
	}
	_, err := (*dimred.Scaler)(nil).Transform(wine)
	wantError(t, err, "nil")
}

func TestScalerAtExtremes(t *testing.T) {
	X := mat.NewDense(2, 5, []float64{
		0.1, 1e300, 1e-300, 1e9 - 1, 0.3,
		0.1, 3e300, 3e-300, 1e9 + 1, 0.30000000000000004,
	})
	checkClose(t, "scaled", must(dimred.Standardize(X)).Scaled, mat.NewDense(2, 5, []float64{0, -1, -1, -1, 0, 0, 1, 1, 1, 0}), 1e-15)
}

func TestPCAByHand(t *testing.T) {
	train, _, _ := standardWine(t)
	covariance := must(dimred.Covariance(train.X))
	checkClose(t, "covariance", covariance, linearReference("covariance"), 1e-13)
	eigen := must(dimred.Eigen(covariance, 0))
	checkEachClose(t, "values", eigen.Values, linearReference("PCA variances"), 1e-12)
	checkClose(t, "vectors", eigen.Vectors, linearReference("PCA components"), 1e-11)
	if names := eigen.Tables()[1].RowNames; !slices.Equal(names, train.X.ColumnNames()) {
		t.Errorf("the vectors' rows are named %v", names)
	}
}

func TestEigenRefuses(t *testing.T) {
	_, err := dimred.Eigen(mat.NewDense(2, 3, nil), 0)
	wantError(t, err, "2×3", "square")
	_, err = dimred.Eigen(mat.NewDense(2, 2, []float64{1, 2, 3, 4}), 0)
	wantError(t, err, "row 0, column 1 is 2 and row 1, column 0 is 3")
	_, err = dimred.Eigen(mat.NewSymDense(2, nil), 3)
	wantError(t, err, "from 0 to 2")
}
