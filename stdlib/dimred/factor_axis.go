package dimred

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/lbfgs"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

// iterateAxes is principal-axis factoring: it takes the principal axes of the
// correlations with the communalities on the diagonal, puts their communalities
// there, and repeats. It starts from the squared multiple correlations or, if the
// spectrum does not give them, from the uniquenesses x.
func (f *uniquenessFit) iterateAxes(ctx context.Context, spectrum linalg.Eigen, x []float64, mostSteps int) (result lbfgs.Result, err error) {
	const tolerance = 1e-6
	for i := 0; i < len(x) && f.c.rank(spectrum.Values) == len(x); i++ {
		var inverse float64 // of the correlations, at (i, i)
		for j, v := range spectrum.Vectors.Row(i) {
			inverse += v * v / spectrum.Values[j]
		}
		x[i] = 1 / inverse
	}
	excess := make([]float64, len(x)) // of each communality and uniqueness over 1
	for ; result.Iterations < mostSteps && !result.Converged; result.Iterations++ {
		if _, err := f.evaluate(ctx, x, excess); err != nil {
			return result, err
		}
		result.Converged = true
		for i, old := range x {
			x[i] = max(0, old-excess[i])
			result.Converged = result.Converged && math.Abs(x[i]-old) < tolerance
		}
	}
	return result, ctx.Err()
}
