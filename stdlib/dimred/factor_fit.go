package dimred

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// mostJudged is the most variables whose fit is judged, at a cost that grows with their cube.
const mostJudged = 600

// judge compares the correlations that the loadings imply with the observed ones,
// by the formulas of R's psych. It sets nothing where the test is not defined.
func (r *FactorResult) judge(c *correlations, loadings linalg.Dense, samples int) {
	n, p, k := float64(samples), float64(c.size()), float64(loadings.Cols)
	df, effective := ((p-k)*(p-k)-p-k)/2, n-1-(2*p+5)/6-2*k/3
	if df <= 0 || n <= p || effective <= 0 || p > mostJudged || len(r.Values) == c.size() && c.rank(r.Values) < c.size() {
		return
	}
	implied := multiply(loadings, linalg.Clone(loadings.T()))
	for i := range implied.Rows {
		implied.Set(i, i, 1)
	}
	var observed, model mat.Cholesky
	var ratio mat.Dense
	R := mat.NewSymDense(c.size(), linalg.Clone(c.matrix).Data)
	if !observed.Factorize(R) || observed.Cond() > 1e12 || !model.Factorize(mat.NewSymDense(c.size(), implied.Data)) || model.SolveTo(&ratio, R) != nil {
		return
	}
	misfit := max(0, ratio.Trace()-p+model.LogDet()-observed.LogDet())
	// The null model has no correlations. Both misfits are taken for each degree of freedom.
	null := -observed.LogDet() / (p * (p - 1) / 2)
	r.ChiSquare, r.DF = effective*misfit, df
	r.P = distuv.ChiSquared{K: df}.Survival(r.ChiSquare)
	r.RMSEA = math.Sqrt(max(0, r.ChiSquare/(df*n)-1/(n-1)))
	r.TLI = (null - misfit/df) / (null - 1/effective)
}
