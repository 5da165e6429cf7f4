package dimred_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	for _, m := range []struct {
		kernel dimred.Kernel
		battery.Method
	}{
		{dimred.Linear, battery.Method{}},
		{dimred.Polynomial, battery.Method{Scaling: battery.Unrelated, Uncentered: true}},
		{dimred.RBF, battery.Method{Scaling: battery.Unrelated}},
		{dimred.Sigmoid, battery.Method{Scaling: battery.Unrelated, Uncentered: true}},
		{dimred.CosineKernel, battery.Method{Scaling: battery.Invariant, Uncentered: true}},
	} {
		m.Name = "KernelPCA " + m.kernel.String()
		m.Fit = func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
			return embedded(dimred.KernelPCAContext(ctx, X, k, &dimred.KernelPCAOptions{Kernel: m.kernel}))
		}
		addToBattery(m.Method)
	}
}

func TestKernelPCAOfMoonsAndCircles(t *testing.T) {
	for name, set := range map[string]*datasets.Set{"moons": must(datasets.Moons(100, 0, 123)), "circles": must(datasets.Circles(1000, 0.1, 0.2, 123))} {
		got := must(dimred.KernelPCA(set.X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: 15}))
		checkManifold(t, name, got.Embedding, 1e-8)
		checkManifold(t, name+"_eigenvalues", asColumn(got.Values...), 1e-9)
	}
}

func TestKernelPCAOfWine(t *testing.T) {
	train, test, _ := standardWine(t)
	for name, kernel := range map[string]dimred.Kernel{"linear": 0, "poly": dimred.Polynomial, "rbf": dimred.RBF, "sigmoid": dimred.Sigmoid, "cosine": dimred.CosineKernel} {
		got := must(dimred.KernelPCA(train.X, 3, &dimred.KernelPCAOptions{Kernel: kernel}))
		checkManifold(t, "wine_"+name+"_eigenvalues", asColumn(got.Values...), 1e-9)
		checkManifold(t, "wine_"+name+"_test", must(got.Transform(test.X)), 1e-8)
	}
}

// Each kernel equals its formula given as a table, with few components, which
// are found by iteration, as with many.
func TestKernelsEqualTheirFormulas(t *testing.T) {
	all := curvedSheet(5, 350, 6)
	X, fresh := all.Slice(0, 301, 0, 6).(*mat.Dense), all.Slice(301, 350, 0, 6).(*mat.Dense)
	for options, formula := range map[dimred.KernelPCAOptions]func(x, y []float64) float64{
		{Kernel: dimred.Polynomial, Degree: 6, Gamma: 0.1, Coef0: 2}: func(x, y []float64) float64 { return math.Pow(0.1*floats.Dot(x, y)+2, 6) },
		{Kernel: dimred.Polynomial, Degree: 2, ZeroCoef0: true}:      func(x, y []float64) float64 { return math.Pow(floats.Dot(x, y)/6, 2) },
		{Kernel: dimred.Sigmoid, Gamma: 0.3, Coef0: -0.5}:            func(x, y []float64) float64 { return math.Tanh(0.3*floats.Dot(x, y) - 0.5) },
		{Kernel: dimred.RBF, Gamma: 2}:                               func(x, y []float64) float64 { return math.Exp(-2 * math.Pow(floats.Distance(x, y, 2), 2)) },
	} {
		table := generate(350, 301, func(i, j int) float64 { return formula(all.RawRowView(i), X.RawRowView(j)) })
		want := must(dimred.KernelPCA(table.Slice(0, 301, 0, 301), 40, &dimred.KernelPCAOptions{Kernel: dimred.PrecomputedKernel}))
		got := must(dimred.KernelPCA(X, 5, &options))
		name := options.Kernel.String()
		checkClose(t, name, got.Embedding, want.Embedding.Slice(0, 301, 0, 5), 1e-8)
		checkClose(t, name+" Transform", must(got.Transform(fresh)), must(want.Transform(table.Slice(301, 350, 0, 301))).Slice(0, 49, 0, 5), 1e-8)
	}
}

// As γ goes to 0, exp(−γd²) goes to 1 − γd², whose components are √(2γ) times PCA's.
func TestRBFKeepsItsDigitsAtATinyGamma(t *testing.T) {
	X := curvedSheet(6, 250, 4)
	got := must(dimred.KernelPCA(X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: 0.5e-20}))
	checkAxes(t, "scores", mapped(got.Embedding, func(v float64) float64 { return v * 1e10 }), must(dimred.PCA(X, 2, nil)).Embedding, 1e-8)
}

// At a huge γ the kernel is the identity, and all but one eigenvalue are 1.
func TestRBFAtAHugeGamma(t *testing.T) {
	for _, gamma := range []float64{1e6, math.MaxFloat64} {
		got := must(dimred.KernelPCA(curvedSheet(7, 400, 9), 3, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: gamma}))
		checkClose(t, "values", asColumn(got.Values...), asColumn(1, 1, 1), 1e-10)
	}
}

func TestKernelPCAKeepsItsOwnCopyOfTheRows(t *testing.T) {
	for _, kernel := range []dimred.Kernel{dimred.Linear, dimred.Polynomial, dimred.RBF, dimred.CosineKernel} {
		X := curvedSheet(8, 30, 4)
		got := must(dimred.KernelPCA(X, 2, &dimred.KernelPCAOptions{Kernel: kernel}))
		X.Zero()
		checkClose(t, kernel.String(), must(got.Transform(curvedSheet(8, 30, 4))), got.Embedding, 1e-9)
	}
}

func TestKernelPCAErrors(t *testing.T) {
	X := datasets.Wine().X
	for words, options := range map[string]dimred.KernelPCAOptions{
		"set Kernel":     {Gamma: 15},
		"Kernel(9)":      {Kernel: 9},
		"Gamma is -1":    {Kernel: dimred.RBF, Gamma: -1},
		"Gamma is NaN":   {Kernel: dimred.RBF, Gamma: math.NaN()},
		"Degree is -2":   {Kernel: dimred.Polynomial, Degree: -2},
		"Coef0 is +Inf":  {Kernel: dimred.Sigmoid, Coef0: math.Inf(1)},
		"only one":       {Kernel: dimred.Sigmoid, Coef0: 1, ZeroCoef0: true},
		"too large":      {Kernel: dimred.Polynomial, Degree: 200},
		"standardize":    {Kernel: dimred.Sigmoid},
		"must be square": {Kernel: dimred.PrecomputedKernel},
	} {
		wantError(t, errorOf(dimred.KernelPCA(X, 2, &options)), "KernelPCA", words)
	}
}
