package dimred

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// SVDOptions are the settings of [SVD].
type SVDOptions struct {
	// Energy, with k = 0, keeps the fewest singular values whose squares make up
	// this share of the sum of all squares, such as 0.9.
	Energy float64
}

// SVDResult holds the leading part of X = U·Σ·Vᵀ.
type SVDResult struct {
	// Embedding is U·Σ, which equals X·V: samples × components. It is nil from a [Stream] or [Load].
	Embedding *mat.Dense
	// U (samples × components) and V (variables × components) have orthonormal
	// columns. U is nil if Embedding is.
	U, V *mat.Dense
	// Values are the singular values, largest first. One that cannot be told from
	// rounding error is exactly 0.
	Values []float64
	// Ratios are the shares of the energy, which is the sum of all squared singular values.
	Ratios []float64

	columns columns
	rows    int
}

// SVD finds the k largest singular values of X and their vectors; k = 0 gives the
// whole thin decomposition, or as much as the option Energy calls for. Unlike
// [PCA], it does not centre the columns.
func SVD(X mat.Matrix, k int, options *SVDOptions) (*SVDResult, error) {
	return SVDContext(context.Background(), X, k, options)
}

// SVDContext is [SVD] under a context.
func SVDContext(ctx context.Context, X mat.Matrix, k int, options *SVDOptions) (_ *SVDResult, err error) {
	defer named("SVD", &err)
	in, err := readSamples(ctx, X, 1)
	if err != nil {
		return nil, err
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return nil, err
	}
	r, err := fitSVD(ctx, in, summary, k, orDefault(options))
	if err != nil {
		return nil, err
	}
	u := linalg.Clone(linalg.FromMat(r.Embedding))
	if err := linalg.Normalize(ctx, u, r.Values); err != nil {
		return nil, err
	}
	r.U = in.result(u)
	return r, nil
}

// fitSVD finds all but U for the summarised data, given any rows that have its
// Gram matrix: its own, or a stream's stand-ins.
func fitSVD(ctx context.Context, in input, summary linalg.Summary, k int, options SVDOptions) (*SVDResult, error) {
	rank, err := readRank(k, "Energy", options.Energy, min(summary.Rows, in.Cols))
	if err != nil {
		return nil, err
	}
	rowLength := math.Hypot(linalg.Norm(summary.Mean), linalg.Norm(summary.Deviation)) // the root mean square
	length := rowLength * math.Sqrt(float64(summary.Rows))
	if math.IsInf(length, 0) {
		return nil, linalg.ErrNotFinite
	}
	s, err := in.decompose(ctx, nil, nil, rowLength, rank)
	if err != nil {
		return nil, err
	}
	for i, v := range s.Values {
		if v > 0 && math.IsInf(1/v, 0) {
			return nil, fmt.Errorf("for singular value %d, %w", i+1, errTooSmall)
		}
	}
	return &SVDResult{
		Embedding: in.result(s.Scores), V: in.columns().weights(s.Axes, "SV"),
		Values: s.Values, Ratios: squaredShares(s.Values, length),
		columns: in.columns(), rows: summary.Rows,
	}, nil
}

func (r *SVDResult) linear() linearMap {
	if r == nil {
		return linearMap{}
	}
	return linearMap{columns: r.columns, axes: r.V}
}

// Transform returns X·V for new rows.
func (r *SVDResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [SVDResult.Transform] under a context.
func (r *SVDResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("SVD.Transform", &err)
	return r.linear().apply(ctx, X)
}

// InverseTransform returns Z·Vᵀ: the rows that the scores Z stand for.
// If Z has fewer columns than V, the leading ones of V are used.
func (r *SVDResult) InverseTransform(Z mat.Matrix) (*mat.Dense, error) {
	return r.InverseTransformContext(context.Background(), Z)
}

// InverseTransformContext is [SVDResult.InverseTransform] under a context.
func (r *SVDResult) InverseTransformContext(ctx context.Context, Z mat.Matrix) (_ *mat.Dense, err error) {
	defer named("SVD.InverseTransform", &err)
	return r.linear().invert(ctx, Z)
}

// Reconstruct returns the matrix of rank k that is closest to the fitted one;
// k = 0 uses every component that was kept.
func (r *SVDResult) Reconstruct(k int) (*mat.Dense, error) {
	return r.ReconstructContext(context.Background(), k)
}

// ReconstructContext is [SVDResult.Reconstruct] under a context.
func (r *SVDResult) ReconstructContext(ctx context.Context, k int) (_ *mat.Dense, err error) {
	defer named("SVD.Reconstruct", &err)
	if err := r.linear().check(); err != nil {
		return nil, err
	}
	if r.Embedding == nil {
		return nil, fmt.Errorf("the result of a stream or a file keeps none of its %d rows; rebuild a block by Transform and InverseTransform", r.rows)
	}
	rows, kept := r.Embedding.Dims()
	if err := checkComponents(k, 0, kept, "the number of components that were kept; 0 uses all"); err != nil {
		return nil, err
	}
	return r.linear().invert(ctx, labeled.Wrap(r.Embedding, labeled.RowNames(r.Embedding), nil).Slice(0, rows, 0, cmp.Or(k, kept)))
}

// Tables describes the result for display.
func (r *SVDResult) Tables() []labeled.Table {
	title := locale.Sprintf("SVD of %d rows × %d columns", r.rows, r.columns.count)
	tables := r.linear().tables(title, "SV", locale.Text("Right singular vectors (V)"), labeled.Column{Name: locale.Text("singular value"), Values: r.Values}, r.Ratios)
	if tables != nil {
		tables[0].Notes = []string{locale.Text("Shares are of the energy: the sum of all squared singular values.")}
	}
	return tables
}

// Spectrum gives display.Scree the shares of energy.
func (r *SVDResult) Spectrum() labeled.Spectrum { return labeled.Spectrum{Shares: r.Ratios} }

// Axes gives display.Biplot and display.Loadings the scores and V.
func (r *SVDResult) Axes() labeled.Axes { return r.linear().view("SV", r.Embedding, r.Ratios) }
