package dimred

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// PCAOptions are the settings of [PCA].
type PCAOptions struct{}

// PCAResult holds the principal components of a matrix.
type PCAResult struct {
	// Embedding holds each row's scores: samples × components.
	Embedding *mat.Dense
	// Components holds the unit axes: variables × components.
	Components *mat.Dense
	// Values are the variances along the axes, largest first.
	Values []float64
	// Mean holds the mean of each column.
	Mean []float64

	columns columns
}

// PCA finds the k orthogonal axes along which the rows of X vary most.
func PCA(X mat.Matrix, k int, options *PCAOptions) (*PCAResult, error) {
	return PCAContext(context.Background(), X, k, options)
}

// PCAContext is [PCA] under a context.
func PCAContext(ctx context.Context, X mat.Matrix, k int, _ *PCAOptions) (_ *PCAResult, err error) {
	defer named("PCA", &err)
	in, err := readInput(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	most := min(in.Rows, in.Cols)
	if err := checkComponents(k, 0, most, "the lesser of rows and columns"); err != nil {
		return nil, err
	}
	if k == 0 {
		k = most
	}
	mean := make([]float64, in.Cols)
	for i := range in.Rows {
		floats.Add(mean, in.Row(i))
	}
	floats.Scale(1/float64(in.Rows), mean)
	centered := in.Standardized(mean, nil)
	covariance := linalg.New[float64](in.Cols, in.Cols)
	if err := linalg.Syrk(ctx, 1/float64(in.Rows-1), centered.T(), 0, covariance); err != nil {
		return nil, err
	}
	top, err := linalg.TopEigen(ctx, covariance, k)
	if err != nil {
		return nil, err
	}
	fixSigns(top.Vectors)
	scores, err := linalg.Mul(ctx, centered, top.Vectors)
	if err != nil {
		return nil, err
	}
	return &PCAResult{Embedding: linalg.ToMat(scores), Components: linalg.ToMat(top.Vectors), Values: top.Values, Mean: mean, columns: in.columns()}, nil
}

// Transform returns the scores of new rows.
func (r *PCAResult) Transform(X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("PCA Transform", &err)
	in, err := r.columns.read(context.Background(), X)
	if err != nil {
		return nil, err
	}
	scores, err := linalg.Mul(context.Background(), in.Standardized(r.Mean, nil), linalg.FromMat(r.Components))
	return linalg.ToMat(scores), err
}
