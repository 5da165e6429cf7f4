package dimred

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// EigenResult holds eigenpairs of a symmetric matrix.
type EigenResult struct {
	// Values are the eigenvalues, from the most positive down.
	Values []float64
	// Vectors has a unit column for each value, under the package's sign rule.
	Vectors *mat.Dense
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
	if _, err := in.checkSymmetric(ctx, "the matrix"); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w; or use PCA for a table of samples, or mat.Eigen for any square matrix", err))
	}
	if err := checkComponents(k, 0, in.Rows, "the size of the matrix; 0 returns all"); err != nil {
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
	return &EigenResult{Values: top.Values, Vectors: labeled.Attach(linalg.ToMat(top.Vectors), in.names, nil)}, nil
}

// Tables describes the result for display.
func (r *EigenResult) Tables() []labeled.Table {
	names := numbered("v", 1, len(r.Values))
	return []labeled.Table{
		labeled.Columns(locale.Text("Eigenvalues"), names, labeled.Column{Name: locale.Text("value"), Values: r.Values}),
		labeled.MatrixTable(locale.Text("Eigenvectors"), r.Vectors, labeled.RowNames(r.Vectors), names),
	}
}
