package classify

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

var sets = map[string]*datasets.Set{
	"wine": datasets.Wine(), "iris": datasets.Iris(),
	"moons": must(datasets.Moons(1000, 0.3, 1)), "blobs": must(datasets.Blobs(1200, 4, 6, 5, 2)),
}

// reference holds scikit-learn's results, written by testdata/reference.py.
var reference = func() (ref struct {
	Logistic []struct {
		Data                                    string
		Options                                 LogisticOptions
		Coefficients, Intercepts, Probabilities []float64
		Score                                   float64
	}
	KNN []struct {
		Data          string
		K             int
		Weighted      bool
		Predicted     []int
		Probabilities []float64
	}
}) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &ref))
	return ref
}()

func TestLogisticMatchesScikitLearn(t *testing.T) {
	for _, want := range reference.Logistic {
		s := sets[want.Data]
		m := must(Logistic(s.X, s.Y, &want.Options))
		t.Log(want.Data, want.Options, m.Iterations)
		if !m.Converged || !floats.EqualApprox(m.Coefficients.RawMatrix().Data, want.Coefficients, 1e-4) || !floats.EqualApprox(m.Intercepts, want.Intercepts, 1e-4) {
			t.Errorf("%s %+v: got %v, %v; want %v, %v", want.Data, want.Options, m.Coefficients, m.Intercepts, want.Coefficients, want.Intercepts)
		}
		all := must(m.Probabilities(s.X))
		var sampled []float64
		for i := 0; i < len(s.Y); i += 25 {
			sampled = append(sampled, all.RawRowView(i)...)
		}
		if !floats.EqualApprox(sampled, want.Probabilities, 1e-5) || must(m.Score(s.X, s.Y)) != want.Score {
			t.Errorf("%s %+v: the probabilities or the score differ", want.Data, want.Options)
		}
	}
}

func TestKNNMatchesScikitLearn(t *testing.T) {
	for _, want := range reference.KNN {
		s := sets[want.Data]
		n, p := s.X.Dims()
		m := must(KNN(s.X.Slice(0, 800, 0, p), s.Y[:800], want.K, &KNNOptions{Weighted: want.Weighted}))
		shares := must(m.Probabilities(s.X.Slice(790, 810, 0, p)))
		if !slices.Equal(must(m.Predict(s.X.Slice(790, n, 0, p))), want.Predicted) || !floats.EqualApprox(shares.RawMatrix().Data, want.Probabilities, 1e-12) {
			t.Errorf("%s with %d neighbours differs", want.Data, want.K)
		}
	}
}

func TestLogisticIgnoresOffsetsLabelsAndThreads(t *testing.T) {
	s := sets["blobs"]
	want := must(Logistic(s.X, s.Y, nil))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if got := must(Logistic(mat.DenseCopyOf(s.X.T()).T(), s.Y, nil)); !mat.Equal(got.Coefficients, want.Coefficients) {
		t.Error("the bits depend on the threads or the layout")
	}
	var moved mat.Dense
	moved.Apply(func(_, _ int, v float64) float64 { return v + 1e7 }, s.X)
	labels := make([]int, len(s.Y))
	for i, class := range s.Y {
		labels[i] = 10*class - 20
	}
	got := must(Logistic(&moved, labels, nil))
	if !mat.EqualApprox(got.Coefficients, want.Coefficients, 1e-6) || must(got.Score(&moved, labels)) != must(want.Score(s.X, s.Y)) {
		t.Error("an offset or other labels changed the model")
	}
}

func TestLogisticOnAwkwardData(t *testing.T) {
	y := []int{0, 0, 1, 1}
	for _, scale := range []float64{1, 1e200} {
		for _, c := range []float64{1, math.Inf(1)} {
			X := mat.NewDense(4, 2, []float64{-2 * scale, 0.1, -scale, 0.1, scale, 0.1, 2 * scale, 0.1})
			m := must(Logistic(X, y, &LogisticOptions{C: c}))
			if must(m.Score(X, y)) != 1 || m.Coefficients.At(0, 1) != 0 || math.IsNaN(mat.Sum(must(m.Probabilities(X)))) {
				t.Errorf("scale %v, C %v: got %+v", scale, c, m)
			}
		}
	}
	if m := must(Logistic(sets["wine"].X, sets["wine"].Y, &LogisticOptions{Iterations: 2})); m.Converged || len(m.Tables()[0].Notes) == 0 {
		t.Error("stopping early went unreported")
	}
}

func TestConfusion(t *testing.T) {
	c := must(Confusion([]int{0, 0, 0, 2}, []int{0, 1, 2, 2}, "a", "b", "c"))
	if !mat.Equal(c.Counts, mat.NewDense(3, 3, []float64{1, 1, 1, 0, 0, 0, 0, 0, 1})) ||
		!slices.Equal(c.Recall, []float64{1.0 / 3, 0, 1}) || !slices.Equal(c.Precision, []float64{1, 0, 0.5}) ||
		!strings.Contains(c.Tables()[0].Notes[0], "2 of 4") {
		t.Errorf("got %+v", c)
	}
}

func TestBadInput(t *testing.T) {
	wine := sets["wine"]
	m := must(Logistic(wine.X, wine.Y, nil))
	reordered := must(datasets.Named(wine.X, slices.Sorted(slices.Values(wine.X.ColumnNames()))...))
	for want, err := range map[string]error{
		"matrix is nil":        failure(Logistic((*mat.Dense)(nil), nil, nil)),
		"matrix is nil;":       failure(KNN(nil, nil, 1, nil)),
		"row 1, column 0":      failure(KNN(mat.NewDense(2, 1, []float64{1, math.Inf(1)}), []int{0, 1}, 1, nil)),
		"too large":            failure(Logistic(mat.NewDense(2, 1, []float64{-1.7e308, 1.7e308}), []int{0, 1}, nil)),
		"1 labels for 178":     failure(Logistic(wine.X, []int{1}, nil)),
		"two classes":          failure(Logistic(wine.X, make([]int, 178), nil)),
		"must be positive":     failure(Logistic(wine.X, wine.Y, &LogisticOptions{C: -1})),
		"from 1 to 178":        failure(KNN(wine.X, wine.Y, 179, nil)),
		"data had 13":          failure(m.Predict(sets["iris"].X)),
		"in the same order":    failure(m.Predict(reordered)),
		"the result is nil":    failure((*LogisticModel)(nil).Predict(wine.X)),
		"result is nil or":     failure(new(KNNModel).Predict(wine.X)),
		"1 true classes and 0": failure(Accuracy([]int{1}, []int{})),
		"class 1 has no name":  failure(Confusion([]int{1}, []int{0}, "a")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error containing %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := LogisticContext(ctx, wine.X, wine.Y, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}
