package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Kernel is a measure of how alike two rows x and y are, for [KernelPCA].
type Kernel int

const (
	// Linear is x·y, which gives ordinary PCA.
	Linear Kernel = iota + 1
	// Polynomial is (γ x·y + c) to the power Degree.
	Polynomial
	// RBF is exp(−γ |x − y|²), the Gaussian kernel.
	RBF
	// Sigmoid is tanh(γ x·y + c).
	Sigmoid
	// CosineKernel is the cosine of the angle between x and y.
	CosineKernel
	// PrecomputedKernel says that the input is the square, symmetric kernel matrix.
	PrecomputedKernel
)

// String returns the name of the kernel.
func (k Kernel) String() string {
	return optionName(k, "Kernel", "Linear", "Linear", "Polynomial", "RBF", "Sigmoid", "CosineKernel", "PrecomputedKernel")
}

// settle checks the options, and returns them with their defaults filled in.
func (o KernelPCAOptions) settle(cols int) (KernelPCAOptions, error) {
	switch {
	case o.Kernel == 0 && o != KernelPCAOptions{}:
		return o, errors.New("the default kernel is Linear, which has no Gamma, Degree or Coef0; also set Kernel, such as to RBF")
	case o.Kernel < 0 || o.Kernel > PrecomputedKernel:
		return o, fmt.Errorf("the kernel is %v, but must be Linear, Polynomial, RBF, Sigmoid, CosineKernel or PrecomputedKernel", o.Kernel)
	case !(o.Gamma >= 0) || math.IsInf(o.Gamma, 0):
		return o, fmt.Errorf("the option Gamma is %v, but must be positive and finite", o.Gamma)
	case o.Degree < 0:
		return o, fmt.Errorf("the option Degree is %d, but must be 1 or more", o.Degree)
	case math.IsNaN(o.Coef0) || math.IsInf(o.Coef0, 0):
		return o, fmt.Errorf("the option Coef0 is %v, but must be finite", o.Coef0)
	case o.ZeroCoef0 && o.Coef0 != 0:
		return o, errors.New("both Coef0 and ZeroCoef0 are set; set only one")
	}
	o.Kernel, o.Gamma, o.Degree = cmp.Or(o.Kernel, Linear), cmp.Or(o.Gamma, 1/float64(cols)), cmp.Or(o.Degree, 3)
	if !o.ZeroCoef0 {
		o.Coef0 = cmp.Or(o.Coef0, 1)
	}
	return o, nil
}

func (o KernelPCAOptions) describe() string {
	switch o.Kernel {
	case Polynomial:
		return locale.Sprintf("Polynomial kernel of degree %d, γ = %.4g, c = %.4g.", o.Degree, o.Gamma, o.Coef0)
	case RBF:
		return locale.Sprintf("RBF kernel, γ = %.4g.", o.Gamma)
	case Sigmoid:
		return locale.Sprintf("Sigmoid kernel, γ = %.4g, c = %.4g.", o.Gamma, o.Coef0)
	case CosineKernel:
		return locale.Text("Cosine kernel.")
	case PrecomputedKernel:
		return locale.Text("Precomputed kernel.")
	default:
		return locale.Text("Linear kernel.")
	}
}

// isLinear says whether the kernel is the inner product of the prepared rows.
func (o KernelPCAOptions) isLinear() bool { return o.Kernel == Linear || o.Kernel == CosineKernel }

// needsRows says whether Transform needs the fitted rows.
func (o KernelPCAOptions) needsRows() bool { return !o.isLinear() && o.Kernel != PrecomputedKernel }

func (o KernelPCAOptions) axes(ctx context.Context, in input, k int) (kernelFit, error) {
	if o.isLinear() {
		return linearAxes(ctx, o.prepared(ctx, in), k)
	}
	if o.Kernel == PrecomputedKernel {
		if _, err := in.checkSymmetric(ctx, "a precomputed kernel"); err != nil {
			return kernelFit{}, err
		}
	}
	axes, err := o.tableAxes(ctx, in, k)
	if err == nil && axes.shares[0] == 0 && !in.allRowsEqual() {
		err = fmt.Errorf("the %v kernel tells none of the rows apart; standardize the columns, or change Gamma or the kernel", o.Kernel)
	}
	return axes, err
}

// tableAxes fits a kernel that needs its table.
func (o KernelPCAOptions) tableAxes(ctx context.Context, in input, k int) (kernelFit, error) {
	if o.Kernel == RBF {
		return o.gaussianAxes(ctx, in, k)
	}
	products, err := o.products(ctx, nil, in.Dense)
	if err != nil {
		return kernelFit{}, err
	}
	return innerProducts{"kernel", 1, products}.axes(ctx, in.Rows, k)
}

// products returns the kernel between rows and the fitted rows, or with nil among those.
func (o KernelPCAOptions) products(ctx context.Context, rows *input, fitted linalg.Dense) (pairwise.Source, error) {
	from := cmp.Or(rows, &input{Dense: fitted})
	dots := func(tile linalg.Dense, i, j int) {
		linalg.GemmSerial(o.Gamma, from.RowRange(i, i+tile.Rows), fitted.RowRange(j, j+tile.Cols).T(), 0, tile)
	}
	switch o.Kernel {
	case Polynomial:
		return mapRows(dots, o.polynomial), nil
	case Sigmoid:
		return mapRows(dots, o.sigmoid), nil
	case RBF:
		ruler, err := rulerBetween(ctx, rows, fitted, Euclidean)
		if err != nil {
			return nil, err
		}
		return o.gaussian(ruler, ruler.Squares), nil
	}
	return func(tile linalg.Dense, i, j int) { linalg.Copy(tile, from.Slice(i, i+tile.Rows, j, j+tile.Cols)) }, nil
}

// polynomial leaves out the constant term, which centring would remove, along
// with the digits of small products.
func (o KernelPCAOptions) polynomial(row []float64) {
	for j, x := range row {
		// With p(n) = (x + c)ⁿ − cⁿ: p(m + n) = p(m)·(p(n) + cⁿ) + cᵐ·p(n).
		power, constant := 0.0, 1.0
		for n, c := o.Degree, o.Coef0; n > 0; n >>= 1 {
			if n&1 == 1 {
				power, constant = power*(x+c)+constant*x, constant*c
			}
			x, c = x*(x+2*c), c*c
		}
		row[j] = power
	}
}

// sigmoid uses tanh |x| = −m / (m + 2), where m = exp(−2|x|) − 1.
func (o KernelPCAOptions) sigmoid(row []float64) {
	m := make([]float64, len(row))
	for j, x := range row {
		m[j] = math.Abs(x + o.Coef0)
	}
	pairwise.Decay(m, 2)
	for j, x := range row {
		row[j] = math.Copysign(m[j]/(m[j]+2), x+o.Coef0)
	}
}

// prepared gives the rows length 1 if the kernel is the cosine.
func (o KernelPCAOptions) prepared(ctx context.Context, in input) input {
	if o.Kernel != CosineKernel {
		return in
	}
	rows := in.Dense
	in.Dense = linalg.New[float64](in.Rows, in.Cols)
	// Whatever takes the result reports a cancelled context.
	_ = parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			pairwise.Normalize(in.Row(i), rows.Row(i))
		}
	})
	return in
}
