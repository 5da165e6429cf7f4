package dimred

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

// allPairsRows is the most rows for which all pairs are cheap enough to take.
const allPairsRows = 400

// A stochasticFit is the outcome of SNE or t-SNE, which differ only in their model.
type stochasticFit struct {
	TSNEResult
	in input
}

// fitStochastic runs the stages. The options' Iterations and Exaggeration must be set.
func fitStochastic(ctx context.Context, X mat.Matrix, k int, o TSNEOptions, model layout.Model) (*stochasticFit, error) {
	in, err := readSearchable(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	others := in.Rows - 1
	schedule, err := newSchedule(o.Iterations, o.Callback, o.CallbackEvery)
	if err != nil {
		return nil, err
	}
	if err := o.check(k, in.Rows); err != nil {
		return nil, err
	}
	start, err := o.start(ctx, in, k)
	if err != nil {
		return nil, err
	}

	fit := &stochasticFit{in: in}
	fit.Perplexity = cmp.Or(o.Perplexity, min(30, max(float64(others)/3, 1.5), float64(others)))
	descent := layout.Descent{
		Schedule: schedule, Model: model, Perplexity: fit.Perplexity, Exact: o.Exact || in.Rows <= allPairsRows, LearningRate: o.LearningRate,
		Exaggeration: o.Exaggeration, EarlySteps: cmp.Or(o.EarlyIterations, o.Iterations/3),
	}
	count := others
	if !descent.Exact {
		count = min(others, int(3*fit.Perplexity)+1)
	}
	lists, err := findGraph(ctx, in, count, k, o.Metric, o.Seed)
	if err != nil {
		return nil, err
	}
	conditional, sigma, err := affinity.Gaussian(ctx, lists, fit.Perplexity)
	if err != nil {
		return nil, err
	}
	if descent.Joint, err = affinity.Joint(ctx, conditional); err != nil {
		return nil, err
	}
	fit.P, fit.Sigma = &Affinities{descent.Joint}, sigma
	if model == layout.ConditionalGaussian {
		fit.P, descent.Conditional = &Affinities{conditional}, conditional
	}

	y, history, err := descent.Run(ctx, start)
	if err != nil {
		return nil, err
	}
	fit.Embedding, fit.History, fit.Steps, fit.KL = in.result(y), history.Costs, history.Steps, history.Costs[len(history.Costs)-1]
	return fit, nil
}

func (o *TSNEOptions) check(k, rows int) error {
	if err := checkSetting("Perplexity", o.Perplexity, 1, float64(rows-1)); err != nil {
		return fmt.Errorf("with %d rows, %w", rows, err)
	}
	return cmp.Or(
		checkComponents(k, 1, mostLayoutAxes, "2 or 3 for a picture"),
		checkSetting("Iterations", o.Iterations, 1, mostSteps),
		checkSetting("EarlyIterations", o.EarlyIterations, 1, o.Iterations),
		checkSetting("Exaggeration", o.Exaggeration, 1, 1000),
		checkSetting("LearningRate", o.LearningRate, 1e-6, 1e9),
	)
}

func (o *TSNEOptions) start(ctx context.Context, in input, k int) (y linalg.Dense, err error) {
	switch {
	case o.Start != nil:
		return readStart(ctx, o.Start, o.RandomStart, in.Rows, k)
	case o.RandomStart:
		y = linalg.New[float64](in.Rows, k)
	default:
		if y, err = roughPCA(ctx, in, k, o.Metric); err != nil {
			return y, err
		}
	}
	// In a tiny layout every point can still pass every other.
	layout.Jitter(y, 1e-4, uint64(o.Seed))
	fixSigns(y)
	return y, nil
}
