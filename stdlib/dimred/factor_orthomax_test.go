package dimred_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// Noise has no simple structure, so its many factors are slow to settle.
func TestManyFactorsReachTheTop(t *testing.T) {
	const rows, p = 300, 200
	random := rand.New(rand.NewPCG(1, 2))
	X := mat.NewDense(rows, p, nil)
	X.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, X)
	plain := must(dimred.FactorAnalysis(X, 0, nil))
	for rotation, gamma := range map[dimred.Rotation]float64{dimred.Varimax: 1, dimred.Equamax: float64(len(plain.Ratios)) / 2} {
		r := must(dimred.FactorAnalysis(X, 0, &dimred.FactorOptions{Rotation: rotation, Unnormalized: true}))
		var before, after, slopes, turning mat.Dense
		before.Mul(plain.Loadings, plain.Loadings.T())
		after.Mul(r.Loadings, r.Loadings.T())
		if !r.Converged || !mat.EqualApprox(&before, &after, 1e-12) {
			t.Errorf("%v: not a finished rotation", rotation)
		}
		// At the top, the loadings' product with the criterion's gradient is symmetric.
		slopes.Apply(func(_, j int, v float64) float64 { return v * (v*v - gamma*r.Contributions[j]/p) }, r.Loadings)
		turning.Mul(r.Loadings.T(), &slopes)
		if size := math.Abs(mat.Max(&turning)); !mat.EqualApprox(&turning, turning.T(), 1e-5*size) {
			t.Errorf("%v: the criterion is not level", rotation)
		}
	}
}
