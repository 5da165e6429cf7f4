package dimred

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/lbfgs"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

// Extraction is a way to find the loadings in [FactorAnalysis].
type Extraction int

const (
	// Principal takes the leading eigenvectors of the correlation matrix, times
	// the roots of their eigenvalues. It is the default, as in SPSS.
	Principal Extraction = iota
	// MinRes minimises the squared differences between the observed and the
	// modelled correlations, as R's psych::fa does.
	MinRes
	// MaximumLikelihood fits a normal distribution, as R's factanal and
	// scikit-learn's FactorAnalysis do.
	MaximumLikelihood
	// PrincipalAxis repeats Principal with the communalities on the diagonal until
	// they settle, as SPSS's principal axis factoring does. It mostly ends where MinRes does.
	PrincipalAxis
)

// String returns the name of the extraction.
func (e Extraction) String() string {
	return optionName(e, "Extraction", "Principal", "MinRes", "MaximumLikelihood", "PrincipalAxis")
}

const (
	// leastUniqueness keeps the likelihood finite.
	leastUniqueness = 1e-6
	// heywoodUniqueness is the uniqueness below which there is, in effect, none.
	heywoodUniqueness = 1e-4
)

// factorModel is an unrotated solution, for the columns that vary.
type factorModel struct {
	loadings   linalg.Dense
	weights    linalg.Dense // R⁻¹ · loadings, which gives regression scores
	iterations int
	converged  bool
}

// extractFactors finds k factors, given at least k eigenpairs of c.
func extractFactors(ctx context.Context, c *correlations, spectrum linalg.Eigen, k int, method Extraction, maxIter int) (factorModel, error) {
	roots := make([]float64, k)
	for j := range roots {
		roots[j] = math.Sqrt(spectrum.Values[j])
	}
	axes := spectrum.Vectors.ColRange(0, k)
	principal := linalg.Clone(axes.Standardized(nil, roots))
	if method == Principal {
		return factorModel{loadings: principal, weights: linalg.Clone(axes.Standardized(nil, reciprocals(roots))), converged: true}, nil
	}

	fit := &uniquenessFit{
		c: c, likelihood: method == MaximumLikelihood,
		loadings: principal, directions: linalg.Clone(axes.T()), curvature: make([]float64, c.size()), slope: 1,
	}
	problem := lbfgs.Problem{
		Evaluate:     func(x, gradient []float64) (float64, error) { return fit.evaluate(ctx, x, gradient) },
		Precondition: func(v []float64) { floats.Div(v, fit.curvature) },
		Lower:        0, Upper: 1, Tolerance: 1e-8, Noise: 1e-13 * floats.Dot(spectrum.Values, spectrum.Values), MaxIter: maxIter,
	}
	if c.size() > fewVariables { // each uniqueness is then well determined by the others
		problem.Tolerance = 1e-6
	}
	x := make([]float64, c.size())
	for i := range x {
		// Principal components overrate the communalities, most where they are high.
		x[i] = 1 - 0.95*linalg.Dot(principal.Row(i), principal.Row(i))
		if fit.likelihood {
			x[i] = math.Log(x[i])
		}
	}
	if fit.likelihood {
		problem.Lower, problem.Upper, problem.Noise = math.Log(leastUniqueness), 0, 1e-14*float64(c.size())/leastUniqueness
	}
	var result lbfgs.Result
	var err error
	if method == PrincipalAxis {
		result, err = fit.iterateAxes(ctx, spectrum, x, maxIter)
	} else {
		result, err = lbfgs.Minimize(ctx, problem, x)
	}
	if err != nil {
		return factorModel{}, err
	}
	if found := slices.IndexFunc(fit.strengths, func(v float64) bool { return v < 1e-7 }); found >= 0 {
		return factorModel{}, fmt.Errorf("k is %d, but %d common factors already account for the correlations; use fewer, or Principal extraction", k, found)
	}
	model := factorModel{loadings: fit.loadings, iterations: result.Iterations, converged: result.Converged}
	model.weights, err = fit.weights(ctx, spectrum)
	return model, err
}

// uniquenessFit is the misfit of a factor model as a function of the
// uniquenesses Ψ alone. For given Ψ, the best loadings come from the leading
// eigenpairs of R - Ψ for least squares, and of Ψ^-½ (R - Ψ) Ψ^-½ for the
// likelihood, whose variables are the logarithms of Ψ.
type uniquenessFit struct {
	c          *correlations
	likelihood bool

	// These describe the last point evaluated.
	uniquenesses []float64
	loadings     linalg.Dense
	strengths    []float64    // the eigenvalues, or 0 where they are negative
	directions   linalg.Dense // the eigenvectors, and some spare, as rows in the units of R
	curvature    []float64
	slope        float64 // the size of the gradient
}

func (f *uniquenessFit) evaluate(ctx context.Context, x, gradient []float64) (misfit float64, err error) {
	p := len(x)
	f.uniquenesses = slices.Clone(x)
	scale := slices.Repeat([]float64{1}, p)
	for i := range x {
		if f.likelihood {
			f.uniquenesses[i], scale[i] = math.Exp(x[i]), math.Exp(-x[i]/2)
			misfit += x[i] + 1/f.uniquenesses[i]
		} else {
			misfit += (1 - x[i]) * (1 - x[i]) / 2
		}
	}
	top, err := f.eigen(ctx, scale)
	if err != nil {
		return 0, err
	}
	roots := make([]float64, len(top.Values))
	for j := range roots {
		strength := max(top.Values[j], 0)
		top.Values[j], roots[j] = strength, math.Sqrt(strength)
		if f.likelihood {
			misfit += math.Log1p(strength) - strength
		} else {
			misfit -= strength * strength / 2
		}
	}
	f.strengths, f.slope = top.Values, 0
	for i := range p {
		axis, row := top.Vectors.Row(i), f.loadings.Row(i)
		floats.Scale(1/scale[i], floats.MulTo(row, axis, roots))
		gradient[i] = (linalg.Dot(row, row) + f.uniquenesses[i] - 1) * scale[i] * scale[i]
		// Where the model fits, the Hessian is the element-wise square of I - UUᵀ.
		rest := 1 - linalg.Dot(axis, axis)
		f.curvature[i] = max(rest*rest, math.Abs(gradient[i]), 1e-9)
		if f.uniquenesses[i] > 2*leastUniqueness {
			f.slope = max(f.slope, math.Abs(gradient[i]))
		}
	}
	return misfit, nil
}

// eigen returns the leading eigenpairs of S (R - Ψ) S, for the diagonal S given.
func (f *uniquenessFit) eigen(ctx context.Context, scale []float64) (linalg.Eigen, error) {
	p, k := f.loadings.Rows, f.loadings.Cols
	block := (k + k/4 + 9) / 8 * 8 // spare vectors, and whole SIMD registers
	if p < 8*block {
		if err := f.c.store(ctx); err != nil {
			return linalg.Eigen{}, err
		}
		a := linalg.Clone(f.c.matrix.Standardized(nil, scale))
		for i := range p {
			floats.Scale(scale[i], a.Row(i))
			a.Set(i, i, (1-f.uniquenesses[i])*scale[i]*scale[i])
		}
		return linalg.TopEigen(ctx, a, k)
	}
	// The last vectors are nearly right, and the answer need only be good
	// enough to improve on the last gradient.
	top, err := linalg.Track(ctx, linalg.Operator{
		Size: p, Block: block, Tolerance: 0.02 * max(min(f.slope, 1), 1e-7),
		Start: linalg.Clone(f.directions.Standardized(nil, scale)),
		Apply: func(dst, src linalg.Dense) error {
			scaled := linalg.Clone(src.Standardized(nil, scale))
			err := f.c.apply(ctx, dst, scaled)
			for i := range dst.Rows {
				row := dst.Row(i)
				for j, v := range scaled.Row(i) {
					row[j] = (row[j] - f.uniquenesses[j]*v) * scale[j]
				}
			}
			return err
		},
	}, k)
	if err != nil {
		return top, err
	}
	f.directions = linalg.Clone(top.Vectors.T())
	scaleColumns(f.directions, reciprocals(scale))
	return linalg.Eigen{Values: top.Values[:k], Vectors: top.Vectors.ColRange(0, k)}, nil
}

// weights returns R⁻¹ · loadings, with the pseudo-inverse if R is singular.
func (f *uniquenessFit) weights(ctx context.Context, spectrum linalg.Eigen) (weights linalg.Dense, err error) {
	if f.likelihood {
		// The eigenproblem says that R Ψ⁻¹ L = L (I + strengths).
		factors := slices.Clone(f.strengths)
		floats.AddConst(1, factors)
		weights = linalg.Clone(f.loadings.Standardized(nil, reciprocals(factors)))
		for i, uniqueness := range f.uniquenesses {
			floats.Scale(1/uniqueness, weights.Row(i))
		}
		return weights, nil
	}
	if len(spectrum.Values) < f.c.mostRank() {
		if spectrum, err = f.c.eigen(ctx, f.c.mostRank()); err != nil {
			return weights, err
		}
	}
	rank := f.c.rank(spectrum.Values)
	axes := spectrum.Vectors.ColRange(0, rank)
	along, err := linalg.Mul(ctx, axes.T(), f.loadings)
	if err != nil {
		return weights, err
	}
	return linalg.Mul(ctx, axes.Standardized(nil, reciprocals(spectrum.Values[:rank])), along)
}
