package dimred_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	addToBattery(battery.Method{Name: "PCA", Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.PCAContext(ctx, X, k, nil))
	}}, battery.Method{Name: "standardised PCA", Scaling: battery.Invariant, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.PCAContext(ctx, X, k, &dimred.PCAOptions{Standardize: true}))
	}})
}

// The signs are compared too: the rule is scikit-learn's.
func TestPCAOfWine(t *testing.T) {
	train, test, scaler := standardWine(t)
	pca := must(dimred.PCA(train.X, 0, nil))
	checkEachClose(t, "variances", pca.Values, linearReference("PCA variances"), 1e-12)
	checkEachClose(t, "ratios", pca.Ratios, linearReference("PCA ratios"), 1e-12)
	checkClose(t, "components", pca.Components, linearReference("PCA components"), 1e-11)
	checkClose(t, "rebuilt rows", must(pca.InverseTransform(pca.Embedding)), train.X, 1e-13)

	rawTrain, rawTest := must(scaler.InverseTransform(train.X)), must(scaler.InverseTransform(test.X))
	inOneCall := must(dimred.PCA(rawTrain, 2, &dimred.PCAOptions{Standardize: true}))
	checkClose(t, "test scores", must(inOneCall.Transform(rawTest)), linearReference("PCA test scores"), 1e-11)
	checkClose(t, "rebuilt from two", must(inOneCall.InverseTransform(inOneCall.Embedding)),
		must(scaler.InverseTransform(must(pca.InverseTransform(pca.Embedding.Slice(0, 124, 0, 2))))), 1e-12)
}

func TestPCAFarFromTheOrigin(t *testing.T) {
	for _, offset := range []float64{0, 1e9} {
		pca := must(dimred.PCA(mapped(datasets.Wine().X, func(v float64) float64 { return v + offset }), 0, nil))
		checkEachClose(t, fmt.Sprint("plus ", offset), pca.Values, linearReference("raw PCA variances"), 1e-11+offset*1e-15)
	}
}

func TestPCASignsSurviveATie(t *testing.T) {
	want := mat.NewDense(2, 2, []float64{1, 1, 1, -1})
	want.Scale(math.Sqrt(0.5), want)
	for _, rows := range [][]float64{{1, 2, 2, 1, 4, 4}, {4, 4, 2, 1, 1, 2}, {2, 1, 4, 4, 1, 2}} {
		checkClose(t, fmt.Sprint(rows), must(dimred.PCA(mat.NewDense(3, 2, rows), 0, nil)).Components, want, 1e-14)
	}
	forward, backward := mat.NewDense(3, 2, []float64{1, 2, 2, 1, 4, 5}), mat.NewDense(3, 2, []float64{4, 5, 2, 1, 1, 2})
	checkClose(t, "reversed", must(dimred.PCA(backward, 0, nil)).Components, must(dimred.PCA(forward, 0, nil)).Components, 1e-14)
}

func TestPCAByVariance(t *testing.T) {
	wine := datasets.Wine().X
	for share, want := range map[float64]int{0.01: 1, 0.8: 5, 1: 13} {
		if got := len(must(dimred.PCA(wine, 0, &dimred.PCAOptions{Variance: share, Standardize: true})).Values); got != want {
			t.Errorf("a share of %v keeps %d components, want %d", share, got, want)
		}
	}
	for _, share := range []float64{80, -1, math.NaN()} {
		_, err := dimred.PCA(wine, 0, &dimred.PCAOptions{Variance: share})
		wantError(t, err, "Variance", "from 0 to 1")
	}
	_, err := dimred.PCA(wine, 2, &dimred.PCAOptions{Variance: 0.8})
	wantError(t, err, "k = 0")
}

func TestPCAIgnoresAConstantColumn(t *testing.T) {
	wine := datasets.Wine().X
	for _, options := range []*dimred.PCAOptions{nil, {Standardize: true}} {
		got := must(dimred.PCA(withColumn(wine, func(int) float64 { return 0.1 }), 0, options))
		checkClose(t, "scores", got.Embedding, withColumn(must(dimred.PCA(wine, 0, options)).Embedding, func(int) float64 { return 0 }), 1e-11)
		if got.Values[13] != 0 || math.Abs(floats.Sum(got.Ratios)-1) > 1e-14 {
			t.Errorf("the variances are %v and their shares %v", got.Values, got.Ratios)
		}
	}
}

// Each shape takes another solver. The data is built from its own answer: scores
// with mean 0 on cosine axes, which are orthogonal.
func TestPCASolversAgree(t *testing.T) {
	cosine := func(n, i, wave int) float64 {
		return math.Sqrt(2/float64(n)) * math.Cos(math.Pi*float64(wave+1)*(float64(i)+0.5)/float64(n))
	}
	for name, shape := range map[string][2]int{"small": {40, 35}, "tall": {3001, 53}, "wide": {53, 3001}, "large": {1201, 1103}, "large and wide": {1451, 1500}} {
		rows, cols := shape[0], shape[1]
		scores := generate(rows, 30, func(i, j int) float64 { return cosine(rows, i, j) / float64(j+1) })
		axes := generate(cols, 30, func(i, j int) float64 { return cosine(cols, i, j) })
		var X mat.Dense
		X.Mul(scores, axes.T())
		pca := must(dimred.PCA(mapped(&X, func(v float64) float64 { return v + 3 }), 3, nil))
		checkClose(t, name+" scores", pca.Embedding, signedLike(scores.Slice(0, rows, 0, 3), pca.Embedding), 1e-8)
		checkClose(t, name+" axes", pca.Components, signedLike(axes.Slice(0, cols, 0, 3), pca.Components), 1e-8)
	}
}

func TestPCAMatchesGonumOnRandomShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 60 {
		rows, cols := 2+random.IntN(40), 1+random.IntN(40)
		X := generate(rows, cols, func(_, j int) float64 { return random.NormFloat64() * math.Pow(10, float64(j%4)) })
		var reference stat.PC
		if !reference.PrincipalComponents(X, nil) {
			t.Fatal("gonum failed")
		}
		pca, rank := must(dimred.PCA(X, 0, nil)), min(rows-1, cols)
		checkEachClose(t, fmt.Sprint(rows, "×", cols), pca.Values[:rank], asColumn(reference.VarsTo(nil)[:rank]...), 1e-8)
		checkClose(t, "rebuilt rows", must(pca.InverseTransform(pca.Embedding)), X, 1e-11)
	}
}
