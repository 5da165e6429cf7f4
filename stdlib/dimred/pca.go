package dimred

import (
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

// PCAOptions are the settings of [PCA].
type PCAOptions struct {
	// Variance, with k = 0, keeps the fewest components that together explain
	// this share of the variance, such as 0.8.
	Variance float64
	// Standardize first divides each column by its standard deviation, as a
	// [Scaler] does. Set it when the columns are in different units.
	Standardize bool
}

// PCAResult holds the principal components of a matrix.
type PCAResult struct {
	// Embedding holds each row's scores: samples × components. It is nil from a [Stream] or [Load].
	Embedding *mat.Dense
	// Components holds the unit axes as columns: variables × components. It is the
	// transpose of scikit-learn's components_.
	Components *mat.Dense
	// Loadings holds the correlation of each variable with each component.
	Loadings *mat.Dense
	// Values are the variances along the axes, largest first: the eigenvalues of
	// the covariance matrix, with rows − 1 as the divisor.
	Values []float64
	// Ratios are the shares of the total variance that the components explain.
	Ratios []float64
	// Mean is each column's mean, and Scale what it was then divided by.
	// Scale is nil without the option Standardize.
	Mean, Scale []float64

	columns columns
	rows    int
}

// PCA finds the k axes, at right angles to each other, along which the rows of X
// vary most; k = 0 keeps all, or as many as the option Variance calls for.
// The result is exact at any size: no randomised approximation is used.
func PCA(X mat.Matrix, k int, options *PCAOptions) (*PCAResult, error) {
	return PCAContext(context.Background(), X, k, options)
}

// PCAContext is [PCA] under a context.
func PCAContext(ctx context.Context, X mat.Matrix, k int, options *PCAOptions) (_ *PCAResult, err error) {
	defer named("PCA", &err)
	in, err := readSamples(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return nil, err
	}
	return fitPCA(ctx, in, summary.Mean, summary, k, orDefault(options))
}

// fitPCA finds the components of the summarised data, given any rows that have
// its scatter matrix once shift is subtracted: its own, or a stream's stand-ins.
func fitPCA(ctx context.Context, in input, shift []float64, summary linalg.Summary, k int, options PCAOptions) (*PCAResult, error) {
	rank, err := readRank(k, "Variance", options.Variance, min(summary.Rows, in.Cols))
	if err != nil {
		return nil, err
	}
	r := &PCAResult{Mean: summary.Mean, columns: in.columns(), rows: summary.Rows}
	deviations := slices.Clone(summary.Deviation)
	if options.Standardize {
		if r.Scale, err = standardScales(summary, in.columns()); err != nil {
			return nil, err
		}
		floats.Div(deviations, r.Scale)
	}
	spread := linalg.Norm(deviations)
	switch {
	case spread == 0 || options.Standardize && floats.Max(withoutRounding(summary.Deviation, summary.Mean)) == 0:
		return nil, errors.New("all rows are equal, so there is no variance to explain")
	case spread > 1e150:
		return nil, fmt.Errorf("%w, or set the option Standardize", linalg.ErrNotFinite)
	case spread < 1e-150:
		return nil, fmt.Errorf("%w, or set the option Standardize", errTooSmall)
	}

	s, err := in.decompose(ctx, shift, reciprocals(r.Scale), floats.Max(deviations), rank)
	if err != nil {
		return nil, err
	}
	r.Embedding, r.Components = in.result(s.Scores), r.columns.weights(s.Axes, "PC")
	r.Ratios = squaredShares(s.Values, spread*math.Sqrt(float64(r.rows)))
	for _, v := range s.Values {
		r.Values = append(r.Values, v/float64(r.rows-1)*v)
	}
	r.correlate(deviations)
	return r, nil
}

func (r *PCAResult) linear() linearMap {
	if r == nil {
		return linearMap{}
	}
	return linearMap{columns: r.columns, mean: r.Mean, scale: r.Scale, axes: r.Components}
}

// Transform returns the scores of new rows, which are given in the same units as the fitted ones.
func (r *PCAResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [PCAResult.Transform] under a context.
func (r *PCAResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("PCA.Transform", &err)
	return r.linear().apply(ctx, X)
}

// InverseTransform rebuilds rows, in their first units, from their scores.
// If Z has fewer columns than there are components, the leading ones are used.
func (r *PCAResult) InverseTransform(Z mat.Matrix) (*mat.Dense, error) {
	return r.InverseTransformContext(context.Background(), Z)
}

// InverseTransformContext is [PCAResult.InverseTransform] under a context.
func (r *PCAResult) InverseTransformContext(ctx context.Context, Z mat.Matrix) (_ *mat.Dense, err error) {
	defer named("PCA.InverseTransform", &err)
	return r.linear().invert(ctx, Z)
}

// Tables describes the result for display.
func (r *PCAResult) Tables() []labeled.Table {
	title := locale.Sprintf("PCA of %d rows × %d columns", r.rows, r.columns.count)
	if r.Scale != nil {
		title += locale.Text(", standardised")
	}
	tables := r.linear().tables(title, "PC", locale.Text("Components"), labeled.Column{Name: locale.Text("variance"), Values: r.Values}, r.Ratios)
	if tables != nil {
		tables[0].Notes = []string{r.divisorNote()}
	}
	return tables
}

// Spectrum gives display.Scree the shares of variance.
func (r *PCAResult) Spectrum() labeled.Spectrum { return labeled.Spectrum{Shares: r.Ratios} }

// Axes gives display.Biplot and display.Loadings the scores and the components.
func (r *PCAResult) Axes() labeled.Axes { return r.linear().view("PC", r.Embedding, r.Ratios) }
