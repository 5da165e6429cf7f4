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

	"github.com/eigenbook/eigenbook/internal/cholesky"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// LLEOptions are the settings of [LLE].
type LLEOptions struct {
	// Neighbors is the number of nearest rows from which each row is rebuilt. The
	// default is 12, or all other rows if there are fewer.
	Neighbors int
	// Regularization, times the trace of each local Gram matrix, is added to its
	// diagonal. Without it the weights are not unique when there are more
	// neighbours than dimensions. The default is 0.001.
	Regularization float64
}

// LLEResult holds a locally linear embedding.
type LLEResult struct {
	// Embedding holds the points: samples × k. Its columns have mean 0 and length 1.
	Embedding *mat.Dense
	// Values are the eigenvalues of (I − W)ᵀ(I − W), smallest first, without the
	// zero that belongs to the constant vector.
	Values []float64
	// ReconstructionError is their sum: the squared error with which the weights
	// rebuild the embedding.
	ReconstructionError float64

	columns        columns
	fitted         linalg.Dense
	neighborhood   neighborhood
	regularization float64
}

// LLE is locally linear embedding. It writes each row as a weighted mean of its
// neighbours, and finds the points in k dimensions that the same weights rebuild
// best. The graph of neighbours must be connected.
func LLE(X mat.Matrix, k int, options *LLEOptions) (*LLEResult, error) {
	return LLEContext(context.Background(), X, k, options)
}

// LLEContext is [LLE] under a context.
func LLEContext(ctx context.Context, X mat.Matrix, k int, options *LLEOptions) (_ *LLEResult, err error) {
	defer named("LLE", &err)
	o := orDefault(options)
	if !(o.Regularization >= 0) || math.IsInf(o.Regularization, 0) {
		return nil, fmt.Errorf("the option Regularization is %v, but must be positive and finite", o.Regularization)
	}
	in, err := readInput(ctx, X, 2)
	if err != nil {
		return nil, err
	}
	if err := checkComponents(k, 1, in.Rows-1, "the number of rows less one"); err != nil {
		return nil, err
	}
	if in.allRowsEqual() {
		return nil, errors.New("all rows are equal, so there is nothing to lay out")
	}
	r := &LLEResult{columns: in.columns(), regularization: cmp.Or(o.Regularization, 1e-3)}
	if r.neighborhood.count, err = neighborCount(o.Neighbors, 12, in.Rows); err != nil {
		return nil, err
	}
	n, count := float64(in.Rows), float64(r.neighborhood.count)
	if err := memory.Check(n*(40*min(n, 4*count)+64*float64(k)), "the sparse matrix"); err != nil {
		return nil, lleWayOut(err)
	}
	lists, err := r.neighborhood.findConnected(ctx, in)
	if err != nil {
		return nil, err
	}
	weights, err := localWeights(ctx, in.Dense, in.Dense, lists, r.regularization)
	if err != nil {
		return nil, err
	}
	residual := residualMatrix(lists, weights)
	embedding, err := leastDisturbed(ctx, residual, k)
	if err != nil {
		return nil, err
	}
	fixSigns(embedding)
	r.Values = squaredImages(residual, embedding)
	r.ReconstructionError = floats.Sum(r.Values)
	r.fitted, r.Embedding = linalg.Clone(in.Dense), in.result(linalg.Clone(embedding))
	return r, nil
}

// lleWayOut adds advice to an error that memory is short.
func lleWayOut(err error) error {
	return fmt.Errorf("%w; use fewer Neighbors, fit a sample of the rows and Transform the rest, or use UMAP", err)
}

// residualMatrix returns I − W.
func residualMatrix(lists *neighbors.Lists, weights linalg.Dense) *cholesky.Matrix {
	n, entries := weights.Rows, weights.Rows*(weights.Cols+1)
	m := &cholesky.Matrix{Start: make([]int, n+1), Index: make([]int32, 0, entries), Value: make([]float64, 0, entries)}
	for i := range n {
		index, _ := lists.Row(i)
		m.Index, m.Value = append(append(m.Index, int32(i)), index...), append(m.Value, 1)
		for _, w := range weights.Row(i) {
			m.Value = append(m.Value, -w)
		}
		m.Start[i+1] = len(m.Index)
	}
	return m
}

// leastDisturbed returns the k orthonormal columns with mean 0 that a shrinks most.
// They are the leading eigenvectors of the inverse of aᵀa, where they stand far
// apart, although at the bottom of aᵀa they are crowded together.
func leastDisturbed(ctx context.Context, a *cholesky.Matrix, k int) (linalg.Dense, error) {
	gram, err := cholesky.Gram(ctx, a)
	if err != nil {
		return linalg.Dense{}, cmp.Or(ctx.Err(), lleWayOut(err))
	}
	plan, err := cholesky.NewPlan(ctx, gram)
	if err != nil {
		return linalg.Dense{}, err
	}
	if err := memory.Check(plan.Bytes(), "factorising the sparse matrix"); err != nil {
		return linalg.Dense{}, lleWayOut(err)
	}
	// The matrix is singular. A shift changes no eigenvector, and the least that
	// outweighs rounding keeps the eigenvalues farthest apart.
	for shift := 1e-14 * slices.Max(gram.Value); shift < math.MaxFloat64; shift *= 100 {
		var top linalg.Eigen
		if err = plan.Factorize(ctx, shift); err == nil {
			top, err = linalg.TopEigenOf(ctx, linalg.Centered(plan.Inverse(ctx)), k)
		}
		switch {
		case errors.Is(err, cholesky.ErrNotPositive):
		case err != nil || top.Values[k-1] > 1e-8*top.Values[0]:
			return top.Vectors, err
		default: // the last vectors are lost in the rounding of the first
			shift = max(shift, 1e-8/max(top.Values[k-1], 1e-14*top.Values[0]))
		}
	}
	return linalg.Dense{}, linalg.ErrNoConvergence
}

// squaredImages returns |a·v|² for each column v. As an eigenvalue of aᵀa this
// is more exact than what the solver finds.
func squaredImages(a *cholesky.Matrix, vectors linalg.Dense) []float64 {
	sums, image := make([]float64, vectors.Cols), make([]float64, vectors.Cols)
	for i := range a.Len() {
		clear(image)
		column, value := a.Row(i)
		for e, j := range column {
			linalg.Axpy(value[e], vectors.Row(int(j)), image)
		}
		for c, v := range image {
			sums[c] += v * v
		}
	}
	return sums
}

// Transform places each new row at the weighted mean of its fitted neighbours'
// points. Because of the regularisation, a fitted row lands near its own point,
// not exactly on it.
func (r *LLEResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [LLEResult.Transform] under a context.
func (r *LLEResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("LLE.Transform", &err)
	rows, err := orDefault(r).columns.read(ctx, X)
	if err != nil {
		return nil, err
	}
	if !hasShape(r.Embedding, r.fitted.Rows, len(r.Values)) {
		return nil, intake.ErrChanged
	}
	lists, err := r.neighborhood.find(ctx, r.fitted, linalg.ToMat(rows.Dense))
	if err != nil {
		return nil, err
	}
	weights, err := localWeights(ctx, rows.Dense, r.fitted, lists, r.regularization)
	if err != nil {
		return nil, err
	}
	placed := linalg.New[float64](rows.Rows, len(r.Values))
	for i := range rows.Rows {
		index, _ := lists.Row(i)
		for e, j := range index {
			linalg.Axpy(weights.At(i, e), r.Embedding.RawRowView(int(j)), placed.Row(i))
		}
	}
	return rows.finiteResult(ctx, placed)
}

// Tables describes the result for display.
func (r *LLEResult) Tables() []labeled.Table {
	if r == nil || r.Embedding == nil {
		return nil
	}
	names := numbered("Z", 1, len(r.Values))
	values := labeled.Columns(locale.Text("Locally linear embedding"), names, labeled.Column{Name: locale.Text("eigenvalue"), Values: r.Values})
	values.Notes = []string{r.neighborhood.note(r.ReconstructionError)}
	if len(r.Values) > 0 && r.Values[0] < 1e-19 {
		values.Notes = append(values.Notes, locale.Text("An eigenvalue is 0: some groups of rows have neighbours only among themselves, and that axis merely tells them apart. More neighbours would help."))
	}
	return []labeled.Table{values, embeddingTable(locale.Text("Embedding"), "Z", r.Embedding)}
}
