package dimred

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/view"
)

// EigenResult holds eigenpairs of a symmetric matrix.
type EigenResult struct {
	// Values are the eigenvalues, from the most positive down.
	Values []float64
	// Vectors has a unit column for each value, under the package's sign rule.
	Vectors *mat.Dense

	columns columns
}

// Eigen returns the k largest eigenvalues of the symmetric matrix A, sorted, with
// their eigenvectors; k = 0 returns all. A few are found much sooner than all.
func Eigen(A mat.Matrix, k int) (*EigenResult, error) {
	return EigenContext(context.Background(), A, k)
}

// EigenContext is [Eigen] under a context.
func EigenContext(ctx context.Context, A mat.Matrix, k int) (_ *EigenResult, err error) {
	defer named("Eigen", &err)
	in, err := readInput(ctx, A, 1)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(in.checkSymmetry(ctx), checkComponents(k, 0, in.Rows, "the size of the matrix; 0 returns all")); err != nil {
		return nil, err
	}
	k = cmp.Or(k, in.Rows)
	if err := memory.Check(40*float64(in.Rows)*float64(k), fmt.Sprintf("finding %d eigenvectors", k)); err != nil {
		return nil, fmt.Errorf("%w; ask for fewer by a smaller k", err)
	}
	top, err := linalg.TopEigen(ctx, in.Dense, k)
	if err != nil {
		return nil, err
	}
	fixSigns(top.Vectors)
	return &EigenResult{Values: top.Values, Vectors: linalg.ToMat(top.Vectors), columns: in.columns()}, nil
}

// checkSymmetry returns an error unless the matrix is square and, but for
// rounding, equal to its transpose.
func (in input) checkSymmetry(ctx context.Context) error {
	if in.Rows != in.Cols {
		return fmt.Errorf("the matrix is %d×%d, but must be square and symmetric; for a table of samples use PCA or SVD", in.Rows, in.Cols)
	}
	var greatest float64
	for i := range in.Rows {
		greatest = max(greatest, floats.Norm(in.Row(i), math.Inf(1)))
	}
	for i := 0; i < in.Rows && ctx.Err() == nil; i++ {
		for j, v := range in.Row(i)[:i] {
			if math.Abs(v-in.At(j, i)) > 1e-9*greatest {
				return fmt.Errorf("the matrix is not symmetric: element (%d, %d) is %v, but (%[2]d, %[1]d) is %[4]v; for such a matrix use mat.Eigen", i, j, v, in.At(j, i))
			}
		}
	}
	return ctx.Err()
}

// Tables describes the result for display.
func (r *EigenResult) Tables() []view.Table {
	names := numbered("v", 1, len(r.Values))
	return []view.Table{
		view.Columns("Eigenvalues", names, view.Column{Name: "value", Values: r.Values}),
		view.Matrix("Eigenvectors", r.Vectors, r.columns.names, names),
	}
}
