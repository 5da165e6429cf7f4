package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// FactorOptions are the settings of [FactorAnalysis].
type FactorOptions struct {
	// Extraction is the way to find the loadings. The default is Principal.
	Extraction Extraction
	// Rotation turns the factors to make them easier to name. The default is none.
	Rotation Rotation
	// Unnormalized turns off Kaiser normalisation, which gives every variable the
	// same weight in the rotation. SPSS normalises; scikit-learn does not, nor does
	// R's psych for Oblimin. Promax without it is R's promax, which normalises only
	// the varimax that it starts from.
	Unnormalized bool

	// Variance, with k = 0, keeps the fewest factors whose eigenvalues reach
	// this share of the total, such as 0.8.
	Variance float64
	// Parallel, with k = 0, keeps the factors whose eigenvalues exceed the 95th
	// percentile of those of random data of the same size (Horn's parallel analysis).
	Parallel bool
	// Seed chooses that random data.
	Seed int

	// Correlation says that X is a correlation or covariance matrix, not rows.
	// The result then has no Embedding, and Transform takes standardised rows.
	Correlation bool
	// Samples is the number of rows behind that matrix. Parallel and the
	// measures of fit need it.
	Samples int

	// Iterations limits the steps of an extraction. The default is 1000.
	Iterations int
}

// FactorResult is a model of each standardised variable as a mix of a few
// common factors, plus something of its own.
type FactorResult struct {
	// Embedding holds each row's factor scores, by the regression method:
	// samples × factors.
	Embedding *mat.Dense
	// Loadings is variables × factors. After an oblique rotation, Promax or
	// Oblimin, it is the pattern matrix.
	Loadings *mat.Dense
	// Structure holds the correlation of each variable with each factor. It
	// differs from Loadings only after an oblique rotation.
	Structure *mat.Dense
	// FactorCorrelations is the identity, except after an oblique rotation.
	FactorCorrelations *mat.Dense
	// Weights turns standardised rows into scores: variables × factors.
	Weights *mat.Dense

	// Communalities are the shares of each variable's variance that the factors
	// explain (h²), and Uniquenesses the shares that they leave.
	Communalities, Uniquenesses []float64
	// Contributions are the variance that each factor explains (g²), and Ratios
	// the same as shares of the total.
	Contributions, Ratios []float64
	// Extracted are the contributions before the rotation.
	Extracted []float64
	// Values are the eigenvalues of the correlation matrix, largest first. With
	// k given and over 200 variables, only the first k are computed.
	Values []float64
	// Thresholds are the eigenvalues that parallel analysis expects by chance.
	Thresholds []float64
	// Mean and Scale standardise the columns. Scale is the standard deviation
	// with n-1, or with n for MaximumLikelihood, as in scikit-learn.
	Mean, Scale []float64

	// ChiSquare tests whether the factors account for the correlations, with DF
	// degrees of freedom and the p-value P. An RMSEA below 0.06 and a TLI above
	// 0.95 count as a close fit. All five are 0 where the test is not defined: with
	// as many unknowns as correlations, no more rows than variables, a redundant
	// variable, or over 600 variables.
	ChiSquare, DF, P, RMSEA, TLI float64

	// Heywood lists the variables left with no uniqueness by an extraction other
	// than Principal, a sign that the model does not suit the data.
	Heywood []int
	// Iterations is the number that the extraction took. Converged says whether
	// both it and the rotation finished.
	Iterations int
	Converged  bool
	// Warnings say in words what is doubtful about the result.
	Warnings []string

	columns columns
	options FactorOptions
	total   float64 // the variance of all standardised variables
}

// FactorAnalysis explains the correlations between the columns of X by k
// factors. With k = 0 it keeps those whose eigenvalue exceeds 1, or follows the
// Variance or Parallel option. Rotated factors are sorted by their contribution.
// A constant column is left out, and gets loadings of 0.
//
// [KMO] and [Bartlett] say whether the data suits the method.
func FactorAnalysis(X mat.Matrix, k int, options *FactorOptions) (*FactorResult, error) {
	return FactorAnalysisContext(context.Background(), X, k, options)
}

// FactorAnalysisContext is [FactorAnalysis] under a context.
func FactorAnalysisContext(ctx context.Context, X mat.Matrix, k int, options *FactorOptions) (_ *FactorResult, err error) {
	defer named("FactorAnalysis", &err)
	o := orDefault(options)
	if err := o.check(k); err != nil {
		return nil, err
	}
	c, err := readCorrelations(ctx, X, o.Correlation, "set the Correlation option")
	if err != nil {
		return nil, err
	}
	r := &FactorResult{columns: c.in.columns(), options: o, total: float64(c.size()), Mean: c.mean, Scale: slices.Clone(c.deviation)}
	spectrum, k, err := r.chooseFactors(ctx, c, k)
	if err != nil {
		return nil, err
	}
	model, err := extractFactors(ctx, c, spectrum, k, o.Extraction, cmp.Or(o.Iterations, 1000))
	if err != nil {
		return nil, err
	}
	turn, err := o.Rotation.find(ctx, model.loadings, !o.Unnormalized)
	if err != nil {
		return nil, err
	}
	r.assemble(c, model, turn)
	r.judge(c, model.loadings, cmp.Or(c.samples, o.Samples))
	r.diagnose(c, model, turn)
	if !o.Correlation && o.Extraction != MaximumLikelihood {
		for _, j := range c.varying {
			r.Scale[j] /= math.Sqrt(1 - 1/float64(c.samples))
		}
	}
	if !o.Correlation {
		if r.Embedding, err = r.linear().scores(ctx, c.in); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (o FactorOptions) check(k int) error {
	switch {
	case o.Extraction < Principal || o.Extraction > PrincipalAxis:
		return fmt.Errorf("the extraction is %v, but must be Principal, MinRes, MaximumLikelihood or PrincipalAxis", o.Extraction)
	case o.Rotation < NoRotation || o.Rotation > Oblimin:
		return fmt.Errorf("the rotation is %v, but must be NoRotation, Varimax, Quartimax, Equamax, Promax or Oblimin", o.Rotation)
	case !(o.Variance >= 0 && o.Variance <= 1):
		return fmt.Errorf("the Variance option is %v, but must be a share from 0 to 1, such as 0.8", o.Variance)
	case o.Variance > 0 && o.Parallel, k != 0 && (o.Variance > 0 || o.Parallel):
		return errors.New("k, Variance and Parallel each choose the number of factors; give only one, and leave k at 0 for the others")
	case o.Parallel && o.Correlation && o.Samples < 3:
		return errors.New("parallel analysis of a correlation matrix needs the Samples option: the number of rows, at least 3, that it came from")
	case o.Iterations < 0:
		return fmt.Errorf("the option Iterations is %d, but must be positive, or 0 for the default", o.Iterations)
	}
	return nil
}

// assemble rotates the model, fixes its factors' order and signs, and spreads
// it over all columns, the constant ones included.
func (r *FactorResult) assemble(c *correlations, model factorModel, turn factorTurn) {
	k := model.loadings.Cols
	contributions := func() []float64 {
		return columnDots(multiply(model.loadings, turn.pattern), multiply(model.loadings, turn.structure))
	}
	r.Extracted = columnDots(model.loadings, model.loadings)
	if r.options.Rotation != NoRotation {
		turn.sortBy(contributions())
	}
	fixSigns(multiply(model.loadings, turn.pattern), turn.pattern, turn.structure)
	r.Contributions = contributions()
	r.Ratios = floats.ScaleTo(make([]float64, k), 1/r.total, r.Contributions)

	r.Loadings = c.spread(multiply(model.loadings, turn.pattern))
	r.Structure = c.spread(multiply(model.loadings, turn.structure))
	r.Weights = c.spread(multiply(model.weights, turn.structure))
	between := identity(k)
	if r.options.Rotation.isOblique() {
		linalg.GemmSerial(1, turn.structure.T(), turn.structure, 0, between)
	}
	r.FactorCorrelations = labeled.Attach(linalg.ToMat(between), r.factorNames(), r.factorNames())

	r.Communalities, r.Uniquenesses = make([]float64, c.in.Cols), slices.Repeat([]float64{1}, c.in.Cols)
	for i, j := range c.varying {
		r.Communalities[j] = linalg.Dot(model.loadings.Row(i), model.loadings.Row(i))
		r.Uniquenesses[j] = max(0, 1-r.Communalities[j])
	}
}

// diagnose reports what is doubtful about the result.
func (r *FactorResult) diagnose(c *correlations, model factorModel, turn factorTurn) {
	warn := func(warning string) { r.Warnings = append(r.Warnings, warning) }
	r.Iterations, r.Converged = model.iterations, model.converged && turn.converged
	if !model.converged {
		warn(locale.Sprintf("The extraction had not converged after %d iterations; try fewer factors, a larger Iterations, or Principal extraction.", model.iterations))
	}
	if !turn.converged {
		warn(locale.Text("The rotation did not converge; try fewer factors or another rotation."))
	}
	if constant := c.constant(); len(constant) > 0 {
		warn(locale.Sprintf("Left out for being constant: %s.", r.columns.list(constant)))
	}
	if least := slices.Min(r.Values); least < indefinite {
		warn(locale.Sprintf("The correlation matrix has a negative eigenvalue, %.3g, which no data can give; check it for slips, or compute it from complete rows.", least))
	}
	if r.options.Extraction == Principal {
		return
	}
	for j, uniqueness := range r.Uniquenesses {
		if uniqueness < heywoodUniqueness {
			r.Heywood = append(r.Heywood, j)
		}
	}
	if len(r.Heywood) > 0 {
		warn(locale.Sprintf("Heywood case: no uniqueness is left in %s. Try fewer factors or more rows, or drop a variable that nearly repeats others.", r.columns.list(r.Heywood)))
	}
	if p, k := c.size(), len(r.Contributions); (p-k)*(p-k) < p+k {
		warn(locale.Sprintf("With %d variables, k = %d has more unknowns than there are correlations, so other loadings fit as well; use fewer factors.", p, k))
	}
}

func (r *FactorResult) linear() linearMap {
	if r == nil {
		return linearMap{}
	}
	return linearMap{columns: r.columns, mean: r.Mean, scale: r.Scale, axes: r.Weights}
}

// Transform returns the factor scores of new rows.
func (r *FactorResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [FactorResult.Transform] under a context.
func (r *FactorResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("FactorAnalysis.Transform", &err)
	return r.linear().apply(ctx, X)
}
