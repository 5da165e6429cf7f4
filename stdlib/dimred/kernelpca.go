package dimred

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// KernelPCAOptions are the settings of [KernelPCA]. The defaults are scikit-learn's.
type KernelPCAOptions struct {
	// Kernel is Linear (the default), Polynomial, RBF, Sigmoid, CosineKernel or
	// PrecomputedKernel.
	Kernel Kernel
	// Gamma is γ in the Polynomial, RBF and Sigmoid kernels. The default is one
	// over the number of columns.
	Gamma float64
	// Degree is the power of the Polynomial kernel. The default is 3.
	Degree int
	// Coef0 is the constant c in the Polynomial and Sigmoid kernels. The default is 1.
	Coef0 float64
	// ZeroCoef0 sets that constant to 0.
	ZeroCoef0 bool
}

// KernelPCAResult holds the principal components of a matrix in a kernel's space.
type KernelPCAResult struct {
	// Embedding holds each row's scores: samples × components. Each column is a
	// unit eigenvector times the root of its value, or 0 if that is not positive.
	Embedding *mat.Dense
	// Values are the eigenvalues of the centred kernel matrix, largest first.
	Values []float64

	axes    kernelAxes
	columns columns
	options KernelPCAOptions // with their defaults
	fitted  linalg.Dense     // if the kernel needs them
}

// KernelPCA finds k principal components in the space whose inner products a
// kernel gives, and so can separate groups that no straight line does.
// Except with the linear and cosine kernels it needs 4n² bytes for n rows.
func KernelPCA(X mat.Matrix, k int, options *KernelPCAOptions) (*KernelPCAResult, error) {
	return KernelPCAContext(context.Background(), X, k, options)
}

// KernelPCAContext is [KernelPCA] under a context.
func KernelPCAContext(ctx context.Context, X mat.Matrix, k int, options *KernelPCAOptions) (_ *KernelPCAResult, err error) {
	defer named("KernelPCA", &err)
	in, err := readInput(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	if err := checkComponents(k, 1, in.Rows, "the number of rows"); err != nil {
		return nil, err
	}
	kernel, err := orDefault(options).settle(in.Cols)
	if err != nil {
		return nil, err
	}
	axes, err := kernel.axes(ctx, in, k)
	if err != nil {
		return nil, err
	}
	r := &KernelPCAResult{Embedding: in.result(axes.embedding), Values: axes.values, axes: axes.kernelAxes, columns: in.columns(), options: kernel}
	if kernel.needsRows() {
		r.fitted = linalg.Clone(in.Dense)
	}
	return r, nil
}

// Transform returns the scores of new rows. With PrecomputedKernel, each row of
// X holds a new point's kernel values against the fitted points.
func (r *KernelPCAResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [KernelPCAResult.Transform] under a context.
func (r *KernelPCAResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("KernelPCA.Transform", &err)
	rows, err := orDefault(r).columns.read(ctx, X)
	if err != nil {
		return nil, err
	}
	if r.options.isLinear() {
		return r.axes.project(ctx, r.options.prepared(ctx, rows))
	}
	products, err := r.options.products(ctx, &rows, r.fitted)
	if err != nil {
		return nil, err
	}
	return r.axes.place(ctx, rows, products, r.Embedding)
}

// Tables describes the result for display.
func (r *KernelPCAResult) Tables() []labeled.Table {
	fit := orDefault(r)
	return fit.axes.tables(locale.Text("Kernel PCA"), fit.Values, fit.Embedding, fit.options.describe())
}

// Spectrum gives display.Scree each component's share of the variance in the kernel's space.
func (r *KernelPCAResult) Spectrum() labeled.Spectrum {
	return labeled.Spectrum{Shares: orDefault(r).axes.shares}
}
