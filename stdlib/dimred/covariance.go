package dimred

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Covariance returns the covariance matrix of the columns of X, under their
// names, with rows − 1 as the divisor. Its [Eigen] pairs are the principal components.
func Covariance(X mat.Matrix) (*labeled.Matrix, error) {
	return CovarianceContext(context.Background(), X)
}

// CovarianceContext is [Covariance] under a context.
func CovarianceContext(ctx context.Context, X mat.Matrix) (_ *labeled.Matrix, err error) {
	defer named("Covariance", &err)
	in, err := readShape(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(8*float64(in.Cols)*float64(in.Cols), fmt.Sprintf("a %d×%[1]d matrix", in.Cols)); err != nil {
		return nil, fmt.Errorf("%w; PCA finds the components without it", err)
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return nil, err
	}
	if spread := floats.Max(summary.Deviation); spread > 0 && spread < 1e-150 {
		return nil, errTooSmall
	}
	covariance := linalg.New[float64](in.Cols, in.Cols)
	err = linalg.Syrk(progress.Span(ctx, "Multiplying", 0, 100), 1/float64(in.Rows-1), in.Standardized(summary.Mean, nil).T(), 0, covariance)
	if err != nil {
		return nil, err
	}
	if err := in.checkResult(ctx, covariance); err != nil {
		return nil, err
	}
	covariance.Mirror()
	return in.square(covariance), nil
}

// square names both the rows and the columns of m after the input's columns.
func (in input) square(m linalg.Dense) *labeled.Matrix {
	return labeled.Wrap(linalg.ToMat(m), in.names, in.names)
}
