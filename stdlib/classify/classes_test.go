package classify_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/classify"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/frame"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The test file lacks the first class, so it numbers the others afresh.
func TestClassesGoByName(t *testing.T) {
	train := must(must(frame.Parse("x,class\n0,ant\n1,ant\n10,bee\n11,bee\n20,cat\n21,cat\n", nil)).Set("class"))
	test := must(must(frame.Parse("x,class\n10.5,bee\n20.5,cat\n22,cat\n", nil)).Set("class"))
	for _, fitted := range []labeled.Labels{train.Y, train.Labels()} {
		for _, model := range []classify.Classifier{must(classify.Logistic(train.X, fitted, nil)), must(classify.KNN(must(sparse.From(train.X)), fitted, 1, nil))} {
			path := filepath.Join(t.TempDir(), "model")
			if err := model.Save(path); err != nil {
				t.Fatal(err)
			}
			loaded := must(classify.Load(path))
			if !mat.Equal(must(loaded.Probabilities(test.X)), must(model.Probabilities(test.X))) {
				t.Errorf("a loaded %T gives other bits", model)
			}
			for _, truth := range []labeled.Labels{test.Y, test.Labels()} {
				confusion := must(classify.Confusion(truth, must(loaded.Predict(test.X)), test.ClassNames...))
				got := fmt.Sprint(must(loaded.Score(test.X, truth)), must(loaded.PredictLabels(test.X)), confusion.Names, confusion.Recall)
				if got != "1 [bee cat cat] [bee cat] [1 1]" {
					t.Errorf("a %T on %v: %s", model, truth, got)
				}
			}
			_, err := loaded.Score(test.X, []string{"Bee", "Cat", "Cat"})
			battery.WantError(t, err, "knows none")
		}
	}
}

// At the optimum, the residuals weighed by a column balance its penalty.
func TestRareClassAmongManyRows(t *testing.T) {
	const rows, cols, positives = 200_000, 6, 17
	random := rand.New(rand.NewPCG(1, 1))
	y := make([]int, rows)
	X := battery.Generate(rows, cols, func(i, _ int) float64 {
		if i < positives {
			y[i] = 1
		}
		return random.NormFloat64() + 2*float64(y[i])
	})
	model := must(classify.Logistic(X, y, nil))
	probabilities, balance := must(model.Probabilities(X)), append(mat.Row(nil, 0, model.Coefficients), 0)
	for i, class := range y {
		residual := probabilities.At(i, 1) - float64(class)
		floats.AddScaled(balance[:cols], residual, X.RawRowView(i))
		balance[cols] += residual
	}
	if off := floats.Norm(balance, math.Inf(1)); !model.Converged || off > 1e-5 {
		t.Errorf("Converged is %v, and the gradient %g", model.Converged, off)
	}
}

func TestVersion1Loads(t *testing.T) {
	X := battery.Generate(12, 2, func(i, j int) float64 { return float64(i * (i + j) % 7) })
	labels := slices.Repeat([]string{"ant", "bee", "cat"}, 4)
	for name, model := range map[string]classify.Classifier{"Logistic": must(classify.Logistic(X, labels, nil)), "KNN": must(classify.KNN(X, labels, 3, nil))} {
		loaded := must(classify.Load(battery.Frozen(t, name+".eigen", model.Save)))
		battery.CheckFrozen(t, name, must(loaded.Probabilities(X)), func() mat.Matrix { return must(model.Probabilities(X)) })
	}
}

func TestLogisticConverges(t *testing.T) {
	for seed := range 12 {
		set := must(datasets.Blobs(60+40*seed, 1+seed, 2+seed%7, []float64{0.1, 2, 9}[seed%3], seed))
		set.X.Apply(func(_, j int, v float64) float64 { return v * math.Pow(10, float64(j%5-2)) }, set.X)
		for _, options := range []classify.LogisticOptions{{}, {OneVsRest: true}, {C: 1e-4}, {C: 1e4}, {C: math.Inf(1)}} {
			if model := must(classify.Logistic(set.X, set.Y, &options)); !model.Converged {
				t.Errorf("seed %d with %+v stops after %d iterations", seed, options, model.Iterations)
			}
		}
	}
}
