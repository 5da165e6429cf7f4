package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// fewVariables is the size up to which all eigenvalues cost next to nothing.
const fewVariables = 200

// chooseFactors settles the number of factors, and returns at least that many
// eigenpairs of the correlations.
func (r *FactorResult) chooseFactors(ctx context.Context, c *correlations, k int) (linalg.Eigen, int, error) {
	most, reason := c.mostRank(), "the number of columns that vary, or of rows less one if that is fewer"
	if r.options.Extraction != Principal && most == c.size() {
		if most, reason = most-1, "one less than the number of columns that vary"; most == 0 {
			return linalg.Eigen{}, 0, fmt.Errorf("%v needs at least two columns that vary", r.options.Extraction)
		}
	}
	if err := checkComponents(k, 0, most, reason); err != nil {
		return linalg.Eigen{}, 0, err
	}
	wanted := k
	if k == 0 || c.size() <= fewVariables {
		wanted = c.mostRank()
	}
	spectrum, err := c.eigen(ctx, wanted)
	if err != nil {
		return spectrum, 0, err
	}
	r.Values = slices.Clone(spectrum.Values)
	rank := c.rank(r.Values)
	if k > rank {
		return spectrum, 0, fmt.Errorf("k is %d, but the columns span only %d dimensions, since some repeat or combine others; use k ≤ %d", k, rank, rank)
	}
	if k > 0 {
		return spectrum, k, nil
	}

	const rounding = 1e-12
	enough := func(i int) bool { return r.Values[i] <= 1+rounding }
	switch o := r.options; {
	case o.Variance > 0:
		sums := runningTotals(r.Values)
		enough = func(i int) bool { return i > 0 && sums[i-1] >= (o.Variance-rounding)*r.total }
	case o.Parallel:
		if r.Thresholds, err = chanceEigenvalues(ctx, cmp.Or(c.samples, o.Samples), c.size(), o.Seed); err != nil {
			return spectrum, 0, err
		}
		r.Thresholds = r.Thresholds[:min(len(r.Thresholds), len(r.Values))]
		enough = func(i int) bool { return i == len(r.Thresholds) || r.Values[i] <= r.Thresholds[i]+rounding }
	}
	for k < min(most, rank) && !enough(k) {
		k++
	}
	if k == 0 {
		return spectrum, 0, errors.New("no factor stands out, as the columns are hardly correlated; give k to extract some anyway")
	}
	return spectrum, k, nil
}

// chanceEigenvalues returns the 95th percentile of each eigenvalue of the
// correlations between independent normal variables.
func chanceEigenvalues(ctx context.Context, samples, variables int, seed int) ([]float64, error) {
	trials := 200
	if variables > fewVariables { // the eigenvalues of large matrices hardly vary
		trials = 20
	}
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	rank := min(samples-1, variables)
	drawn := linalg.New[float64](rank, trials)
	factor, gram := linalg.New[float64](variables, rank), linalg.New[float64](rank, rank)
	for trial := range trials {
		if err := progress.Report(ctx, "parallel analysis", trial, trials); err != nil {
			return nil, err
		}
		// Bartlett's decomposition draws the triangular factor of the scatter
		// matrix directly, at a cost that does not grow with the samples.
		for j := range variables {
			row := factor.Row(j)
			for i := range min(j, rank) {
				row[i] = random.NormFloat64()
			}
			if j < rank {
				row[j] = math.Sqrt(distuv.ChiSquared{K: float64(samples - 1 - j), Src: random}.Rand())
			}
			floats.Scale(1/linalg.Norm(row), row)
		}
		if err := linalg.Syrk(ctx, 1, factor.T(), 0, gram); err != nil {
			return nil, err
		}
		values, err := linalg.Eigenvalues(ctx, gram)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			drawn.Set(i, trial, v)
		}
	}
	thresholds := make([]float64, rank)
	for i := range thresholds {
		slices.Sort(drawn.Row(i))
		thresholds[i] = stat.Quantile(0.95, stat.Empirical, drawn.Row(i), nil)
	}
	return thresholds, progress.Report(ctx, "parallel analysis", trials, trials)
}
