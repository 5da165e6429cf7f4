package dimred

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// TSNEOptions are the settings of [TSNE].
type TSNEOptions struct {
	// Perplexity is about how many neighbours each row heeds, from 1 to the
	// number of rows less one. The default is 30, or a third of a small table.
	Perplexity float64
	// Iterations is the number of steps, early ones included; 750 by default.
	Iterations int
	// Exaggeration multiplies the attraction in the early steps, which gathers
	// the clusters. The default is 12, and 1 turns it off.
	Exaggeration float64
	// EarlyIterations is the number of those steps; a third of all by default.
	EarlyIterations int
	// LearningRate multiplies the gradient, as in scikit-learn. The default is
	// rows/4, divided in the early steps by the exaggeration.
	LearningRate float64
	// Exact takes all pairs of rows into both P and the gradient, in time and
	// memory that grow as rows². Up to 400 rows that is done anyway.
	Exact bool
	// Metric measures the rows; Euclidean by default.
	Metric Metric
	// Start holds positions to start from, rows × k. The default is the first
	// principal components, scaled to be tiny.
	Start mat.Matrix
	// RandomStart starts from noise instead.
	RandomStart bool
	// Seed chooses the random numbers.
	Seed int
	// Callback, if not nil, gets its own copy of the embedding at step 0, after
	// every CallbackEvery steps and at the end.
	Callback func(step int, embedding *mat.Dense)
	// CallbackEvery is 10 by default.
	CallbackEvery int
}

// TSNEResult is a t-SNE layout and the quantities behind it.
type TSNEResult struct {
	// Embedding holds each row's position: samples × k.
	Embedding *mat.Dense
	// P holds the joint probabilities, which are symmetric and sum to 1.
	P *Affinities
	// Sigma holds the width of each row's Gaussian, in the unit of the distances.
	// It is 0 for a row with Perplexity or more neighbours tied for nearest.
	Sigma []float64
	// Perplexity is the one that was used.
	Perplexity float64
	// KL is the final Kullback-Leibler divergence of Q from P.
	KL float64
	// History holds the divergence, without exaggeration, after each of Steps.
	History []float64
	// Steps are 0, 25, 50 and so on, and the last step.
	Steps []float64

	atlas atlas
}

// TSNE lays the rows of X out on k axes by t-distributed stochastic neighbour
// embedding, which keeps near rows near. Gaussians of a set perplexity turn the
// rows' distances into probabilities P; a Student t kernel, 1/(1 + d²), turns the
// layout's into Q; and gradient descent lowers KL(P‖Q).
//
// Above 400 rows, P covers each row's 3·Perplexity nearest rows, and for k up to
// 3 a tree approximates the repulsion, so that time grows little faster than
// the rows. With more axes it grows as rows².
func TSNE(X mat.Matrix, k int, options *TSNEOptions) (*TSNEResult, error) {
	return TSNEContext(context.Background(), X, k, options)
}

// TSNEContext is [TSNE] under a context.
func TSNEContext(ctx context.Context, X mat.Matrix, k int, options *TSNEOptions) (_ *TSNEResult, err error) {
	defer named("TSNE", &err)
	o := orDefault(options)
	o.Iterations, o.Exaggeration = cmp.Or(o.Iterations, 750), cmp.Or(o.Exaggeration, 12)
	fit, err := fitStochastic(ctx, X, k, o, layout.Student)
	if err != nil {
		return nil, err
	}
	if fit.atlas, err = newAtlas(ctx, fit.in, o.Metric, o.Seed); err != nil {
		return nil, err
	}
	result := fit.TSNEResult
	return &result, nil
}

// Transform places new rows in the layout, which stays as it is. Each row moves
// alone, drawn to its few nearest fitted rows; a copy of one lands on it.
func (r *TSNEResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [TSNEResult.Transform] under a context.
func (r *TSNEResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("TSNE.Transform", &err)
	if r == nil {
		return nil, intake.ErrNotFitted
	}
	// A narrow neighbourhood keeps a new row from being torn between clusters.
	const perplexity, count = 5, 25
	return r.atlas.place(ctx, X, r.Embedding, count, func(lists *neighbors.Lists, fixed linalg.Dense) (linalg.Dense, error) {
		p, _, err := affinity.Gaussian(ctx, lists, min(perplexity, 1+float64(fixed.Rows)/5))
		if err != nil {
			return linalg.Dense{}, err
		}
		return layout.PlaceStudent(ctx, p, fixed)
	})
}

// Tables describes the result, for a cell to show.
func (r *TSNEResult) Tables() []labeled.Table {
	if r == nil || r.Embedding == nil {
		return nil
	}
	return layoutTables("t-SNE", r.Embedding, locale.Sprintf("Perplexity %.4g; KL divergence %.4f.", r.Perplexity, r.KL))
}
