package dimred

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// MDSOptions are the settings of [MDS].
type MDSOptions struct {
	// Metric measures the distances between rows. The default is Euclidean. With
	// Precomputed, the input is the table of distances.
	Metric Metric
}

// MDSResult holds the points found by classical multidimensional scaling.
type MDSResult struct {
	// Embedding holds the points: samples × k. Each column is a unit eigenvector
	// times the root of its value, or 0 if that is not positive.
	Embedding *mat.Dense
	// Values are the eigenvalues of the double-centred table of −d²/2, largest
	// first. A negative one shows that no flat space has exactly these distances.
	Values []float64

	axes    kernelAxes
	columns columns
	metric  Metric
	fitted  linalg.Dense // for Cosine and Manhattan
}

// MDS is classical multidimensional scaling: it finds the points in k dimensions
// whose inner products best match those that the distances imply. From Euclidean
// distances between rows that is PCA; with other metrics it needs 4n² bytes for
// n rows. [Stress] measures the fit, and [SMACOF] improves on it.
func MDS(X mat.Matrix, k int, options *MDSOptions) (*MDSResult, error) {
	return MDSContext(context.Background(), X, k, options)
}

// MDSContext is [MDS] under a context.
func MDSContext(ctx context.Context, X mat.Matrix, k int, options *MDSOptions) (_ *MDSResult, err error) {
	defer named("MDS", &err)
	metric := orDefault(options).Metric
	in, err := readMeasured(ctx, X, metric, 2)
	if err != nil {
		return nil, err
	}
	if err := checkComponents(k, 1, in.Rows, "the number of rows"); err != nil {
		return nil, err
	}
	axes, err := classicalAxes(ctx, in, k, metric)
	if err != nil {
		return nil, err
	}
	r := &MDSResult{Embedding: in.result(axes.embedding), Values: axes.values, axes: axes.kernelAxes, columns: in.columns(), metric: metric}
	if metric == Cosine || metric == Manhattan {
		r.fitted = linalg.Clone(in.Dense)
	}
	return r, nil
}

func classicalAxes(ctx context.Context, in input, k int, metric Metric) (kernelFit, error) {
	if metric == Euclidean {
		return linearAxes(ctx, in, k)
	}
	ruler, err := pairwise.NewRuler(ctx, in.Dense, metric)
	if err != nil {
		return kernelFit{}, err
	}
	return innerProducts{"distances", ruler.Unit, halfSquares(ruler.Squares)}.axes(ctx, in.Rows, k)
}

// Transform places new rows among the fitted ones. With Precomputed, each row
// of X holds a new point's distances to the fitted points.
func (r *MDSResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [MDSResult.Transform] under a context.
func (r *MDSResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("MDS.Transform", &err)
	rows, err := orDefault(r).columns.readMeasured(ctx, X, orDefault(r).metric)
	if err != nil {
		return nil, err
	}
	var ruler *pairwise.Ruler
	switch r.metric {
	case Euclidean:
		return r.axes.project(ctx, rows)
	case Precomputed:
		ruler = pairwise.GivenRuler(rows.Dense, r.axes.unit)
	default:
		if ruler, err = rulerBetween(ctx, &rows, r.fitted, r.metric); err != nil {
			return nil, err
		}
	}
	return r.axes.place(ctx, rows, halfSquares(ruler.Squares), r.Embedding)
}

// Tables describes the result for display.
func (r *MDSResult) Tables() []labeled.Table {
	fit := orDefault(r)
	return fit.axes.tables(locale.Text("Classical MDS"), fit.Values, fit.Embedding, locale.Sprintf("%v distances.", fit.metric))
}

// Spectrum gives display.Scree each axis's share of the sum of the eigenvalues.
func (r *MDSResult) Spectrum() labeled.Spectrum {
	return labeled.Spectrum{Shares: orDefault(r).axes.shares}
}
