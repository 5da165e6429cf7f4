package dimred_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	addToBattery(battery.Method{Name: "SVD", Uncentered: true, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.SVDContext(ctx, X, k, nil))
	}})
}

// checkFactors checks that U and V are orthonormal and that U·Σ·Vᵀ is X.
func checkFactors(t *testing.T, svd *dimred.SVDResult, X mat.Matrix) {
	t.Helper()
	k := len(svd.Values)
	for _, vectors := range []*mat.Dense{svd.U, svd.V} {
		var gram mat.Dense
		gram.Mul(vectors.T(), vectors)
		checkClose(t, "orthonormality", &gram, mat.NewDiagDense(k, slices.Repeat([]float64{1}, k)), 1e-10)
	}
	var product mat.Dense
	product.Product(svd.U, mat.NewDiagDense(k, svd.Values), svd.V.T())
	checkClose(t, "U·Σ·Vᵀ", &product, X, 1e-12)
}

// The matrix is two blocks of rank one, whose squared lengths are 93 and 28.
func TestSVDOfRankTwo(t *testing.T) {
	X := mat.NewDense(7, 5, []float64{0, 0, 0, 2, 2, 0, 0, 0, 3, 3, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 2, 2, 2, 0, 0, 5, 5, 5, 0, 0, 1, 1, 1, 0, 0})
	for _, X := range []mat.Matrix{X, X.T()} {
		svd := must(dimred.SVD(X, 0, nil))
		checkEachClose(t, "values", svd.Values, asColumn(math.Sqrt(93), math.Sqrt(28), 0, 0, 0), 1e-14)
		checkEachClose(t, "ratios", svd.Ratios, asColumn(93.0/121, 28.0/121, 0, 0, 0), 1e-14)
		checkFactors(t, svd, X)
		checkClose(t, "rank 2", must(svd.Reconstruct(2)), X, 1e-14)
		if left := mat.Norm(must(svd.Reconstruct(1)), 2); math.Abs(left*left-93) > 1e-12 {
			t.Errorf("rank 1 keeps the energy %v", left*left)
		}
		_, err := svd.Reconstruct(6)
		wantError(t, err, "from 0 to 5")
		for energy, want := range map[float64]int{0.7: 1, 0.9: 2, 1: 2} {
			if got := len(must(dimred.SVD(X, 0, &dimred.SVDOptions{Energy: energy})).Values); got != want {
				t.Errorf("an energy of %v keeps %d values, want %d", energy, got, want)
			}
		}
	}
}

func TestSVDOfDigits(t *testing.T) {
	digits := datasets.Digits().X
	svd := must(dimred.SVD(digits, 10, nil))
	checkEachClose(t, "values", svd.Values, linearReference("digits singular values"), 1e-12)
	checkClose(t, "scores", svd.Embedding.Slice(0, 5, 0, 10), linearReference("digits SVD scores"), 1e-10)
	checkFactors(t, must(dimred.SVD(digits, 0, nil)), digits)
}

func TestSVDOfIllConditionedMatrices(t *testing.T) {
	for name, X := range map[string]*mat.Dense{
		"Hilbert":     generate(40, 14, func(i, j int) float64 { return 1 / float64(i+j+1) }),
		"Vandermonde": generate(25, 200, func(i, j int) float64 { return math.Pow(float64(j)/200, float64(i)) }),
		"Läuchli":     generate(6, 5, func(i, j int) float64 { return map[int]float64{0: 1, j + 1: 1e-10}[i] }),
		"far away":    mapped(curvedSheet(1, 300, 9), func(v float64) float64 { return v + 1e9 }),
		"zeros":       mat.NewDense(4, 3, nil),
	} {
		t.Run(name, func(t *testing.T) {
			var reference mat.SVD
			if !reference.Factorize(X, mat.SVDNone) {
				t.Fatal("gonum failed")
			}
			svd, want := must(dimred.SVD(X, 0, nil)), reference.Values(nil)
			if !floats.EqualFunc(svd.Values, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-10*b+4e-15*want[0] }) {
				t.Errorf("the values are %v, want %v", svd.Values, want)
			}
			checkFactors(t, svd, X)
		})
	}
}
