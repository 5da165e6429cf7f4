package dimred

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// SNEOptions are the settings of [SNE].
type SNEOptions struct {
	// Symmetric matches one joint distribution over all pairs, as t-SNE does,
	// instead of one conditional distribution for each row.
	Symmetric bool
	// Perplexity is about how many neighbours each row heeds, from 1 to the
	// number of rows less one. The default is 30, or a third of a small table.
	Perplexity float64
	// Iterations is the number of steps; 400 by default.
	Iterations int
	// Exact takes all pairs of rows into P, in memory that grows as rows². Up to
	// 400 rows that is done anyway; above, P covers 3·Perplexity neighbours.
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

// SNEResult is an SNE layout and the quantities behind it.
type SNEResult struct {
	// Embedding holds each row's position: samples × k.
	Embedding *mat.Dense
	// P holds p(j|i) in row i, so that each row sums to 1. With Symmetric it
	// holds the joint probabilities, which sum to 1 over the whole matrix.
	P *Affinities
	// Sigma holds the width of each row's Gaussian, in the unit of the distances.
	// It is 0 for a row with Perplexity or more neighbours tied for nearest.
	Sigma []float64
	// Perplexity is the one that was used.
	Perplexity float64
	// KL is the final Kullback-Leibler divergence of Q from P: the mean over the
	// rows, or with Symmetric that of the joint distributions.
	KL float64
	// History holds the divergence after each of Steps.
	History []float64
	// Steps are 0, 25, 50 and so on, and the last step.
	Steps []float64
}

// SNE lays the rows of X out on k axes by stochastic neighbour embedding, the
// forerunner of [TSNE]. It uses a Gaussian, exp(−d²), in the layout as well as in
// the data, which crowds the clusters together. Its gradient is exact, so its
// time grows as rows²: it suits a few thousand rows at most.
func SNE(X mat.Matrix, k int, options *SNEOptions) (*SNEResult, error) {
	return SNEContext(context.Background(), X, k, options)
}

// SNEContext is [SNE] under a context.
func SNEContext(ctx context.Context, X mat.Matrix, k int, options *SNEOptions) (_ *SNEResult, err error) {
	defer named("SNE", &err)
	o, model := orDefault(options), layout.ConditionalGaussian
	if o.Symmetric {
		model = layout.JointGaussian
	}
	fit, err := fitStochastic(ctx, X, k, TSNEOptions{
		Perplexity: o.Perplexity, Iterations: cmp.Or(o.Iterations, 400), Exaggeration: 1, Exact: o.Exact, Metric: o.Metric,
		Start: o.Start, RandomStart: o.RandomStart, Seed: o.Seed, Callback: o.Callback, CallbackEvery: o.CallbackEvery,
	}, model)
	if err != nil {
		return nil, err
	}
	return &SNEResult{Embedding: fit.Embedding, P: fit.P, Sigma: fit.Sigma, Perplexity: fit.Perplexity, KL: fit.KL, History: fit.History, Steps: fit.Steps}, nil
}

// Tables describes the result, for a cell to show.
func (r *SNEResult) Tables() []labeled.Table {
	if r == nil || r.Embedding == nil {
		return nil
	}
	return layoutTables("SNE", r.Embedding, locale.Sprintf("Perplexity %.4g; KL divergence %.4f.", r.Perplexity, r.KL))
}
