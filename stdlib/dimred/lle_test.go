package dimred_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	addToBattery(battery.Method{Name: "LLE", Scaling: battery.Invariant, InexactTransform: true, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.LLEContext(ctx, X, k, nil))
	}})
}

func TestLLEOfTheSwissRoll(t *testing.T) {
	X, fresh := swissRoll()
	got := must(dimred.LLE(X, 2, &dimred.LLEOptions{Neighbors: 12}))
	checkManifold(t, "lle", got.Embedding, 1e-5)
	checkManifold(t, "lle_new", must(got.Transform(fresh)), 1e-5)
	checkManifold(t, "lle_reconstruction_error", asColumn(got.ReconstructionError), 1e-6)
}

// lleByHand returns the eigenvalues of (I − W)ᵀ(I − W), by gonum's dense solvers.
func lleByHand(X *mat.Dense, count int, regularization float64) []float64 {
	n, cols := X.Dims()
	residual := mat.NewDense(n, n, nil)
	for i, index := range must(dimred.Neighbors(X, count)).Index {
		var gram, w mat.Dense
		gaps := generate(count, cols, func(e, c int) float64 { return X.At(index[e], c) - X.At(i, c) })
		gram.Mul(gaps, gaps.T())
		ridge := regularization * math.Max(gram.Trace(), 1e-100)
		for e := range count {
			gram.Set(e, e, gram.At(e, e)+ridge)
		}
		must(0, w.Solve(&gram, generate(count, 1, func(_, _ int) float64 { return 1 })))
		for e, j := range index {
			residual.Set(i, j, -w.At(e, 0)/mat.Sum(&w))
		}
		residual.Set(i, i, 1)
	}
	var M mat.SymDense
	M.SymOuterK(1, residual.T())
	var eigen mat.EigenSym
	eigen.Factorize(&M, false)
	return eigen.Values(nil)
}

// Repeated rows give further zero eigenvalues, and the last
// axes lie many orders of magnitude from those.
func TestLLEFindsTheSmallestEigenvalues(t *testing.T) {
	sheet := curvedSheet(12, 200, 5)
	twoClumps := generate(200, 5, func(i, j int) float64 { return sheet.At(min(max(i, 14), 185), j) })
	fiveClumps := generate(200, 5, func(i, j int) float64 { return sheet.At(max(i, min(i/13, 4)*13+12), j) })
	for name, c := range map[string]struct {
		X        *mat.Dense
		count, k int
		zero     bool
	}{
		"usual": {sheet, 12, 3, false}, "many neighbours": {sheet, 60, 2, false}, "all axes": {curvedSheet(13, 25, 3), 7, 24, false},
		"five clumps":    {fiveClumps, 12, 6, true},
		"few neighbours": {sheet, 5, 12, false}, "two clumps": {twoClumps, 12, 4, true}, "two clumps, all axes": {twoClumps, 12, 199, true},
	} {
		got := must(dimred.LLE(c.X, c.k, &dimred.LLEOptions{Neighbors: c.count, Regularization: 0.01}))
		checkClose(t, name, asColumn(got.Values...), asColumn(lleByHand(c.X, c.count, 0.01)[1:c.k+1]...), 1e-7)
		var gram mat.Dense
		gram.Mul(got.Embedding.T(), got.Embedding)
		checkClose(t, name+": orthonormal", &gram, generate(c.k, c.k, func(i, j int) float64 { return float64(1 - min(max(i-j, j-i), 1)) }), 1e-9)
		if noted := strings.Contains(strings.Join(got.Tables()[0].Notes, ""), "eigenvalue is 0"); noted != c.zero {
			t.Errorf("%s: the notes are %q, with the values %v", name, got.Tables()[0].Notes, got.Values)
		}
	}
}

func TestLLEErrors(t *testing.T) {
	X := curvedSheet(14, 40, 2)
	for words, options := range map[string]dimred.LLEOptions{
		"from 1 to 39":         {Neighbors: 40},
		"Regularization is -1": {Regularization: -1},
		"nearer the default":   {Regularization: 1e-200},
	} {
		wantError(t, errorOf(dimred.LLE(X, 1, &options)), words)
	}
}
