package classify

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/lbfgs"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// minimize finds the weights by L-BFGS, in legs. Between legs it measures the
// curvature again, which falls by orders of magnitude for a class that separates
// well. A leg is long enough to repay that.
func (l *logLoss) minimize(ctx context.Context, tolerance float64, most int) (weights []float64, total lbfgs.Result, err error) {
	weights = make([]float64, l.outputs*(l.data.Cols+1))
	problem := lbfgs.Problem{
		Evaluate:  func(x, gradient []float64) (float64, error) { return l.evaluate(ctx, x, gradient) },
		Tolerance: tolerance, Noise: 1e-14,
	}
	for leg := max(15, l.data.Cols/10); ; leg += leg / 2 {
		if problem.Precondition, err = l.preconditioner(ctx, weights, total.Iterations == 0); err != nil {
			return nil, total, err
		}
		problem.MaxIter = min(leg, most-total.Iterations)
		span := progress.Span(ctx, "fitting", 100*total.Iterations/most, 100*(total.Iterations+problem.MaxIter)/most)
		result, err := lbfgs.Minimize(span, problem, weights)
		if err != nil {
			return nil, total, err
		}
		total.Iterations, total.Converged = total.Iterations+result.Iterations, result.Converged
		if result.Converged || result.Iterations < problem.MaxIter || total.Iterations == most {
			return weights, total, progress.Report(ctx, "fitting", 100, 100)
		}
	}
}

// preconditioner returns a function that divides by each output's own curvature
// at the given weights, or nil if there are too many columns for that to pay.
// At the start, all outputs have the same.
func (l *logLoss) preconditioner(ctx context.Context, weights []float64, atStart bool) (func(v []float64), error) {
	const mostEntries = 1 << 25 // of all the inverses
	p := l.data.Cols
	if p > min(l.data.Rows, 2000) || l.outputs*p*p > mostEntries {
		return nil, nil
	}
	variances, err := l.variances(ctx, weights)
	if err != nil {
		return nil, err
	}
	inverses := make([]linalg.Dense, l.outputs)
	for c := range inverses {
		if inverses[c] = inverses[0]; c == 0 || !atStart {
			if inverses[c], err = l.inverseCurvature(ctx, variances.Row(c)); err != nil {
				return nil, err
			}
		}
	}
	return func(v []float64) {
		step := linalg.Wrap(p+1, l.outputs, v)
		l.center(step)
		byOutput := linalg.Clone(step.T())
		for c, inverse := range inverses {
			for j := range inverse.Rows {
				step.Set(j, c, linalg.Dot(inverse.Row(j), byOutput.Row(c)))
			}
		}
		l.center(step)
	}, nil
}

// center keeps a step from moving all classes of a multinomial model alike,
// which changes no probability. The optimum has no part in that direction.
func (l *logLoss) center(step linalg.Dense) {
	if l.link == multinomial {
		linalg.CenterRows(step)
	}
}

// variances returns p(1 − p) for each probability: outputs × rows.
func (l *logLoss) variances(ctx context.Context, x []float64) (linalg.Dense, error) {
	p := l.data.Cols
	weights := linalg.Wrap(p+1, l.outputs, x)
	scores, err := linalg.Mul(ctx, l.data.Standardized(l.shift, l.scale), weights.RowRange(0, p))
	if err != nil {
		return scores, err
	}
	for i, target := range l.targets {
		row := scores.Row(i)
		floats.Add(row, weights.Row(p))
		l.rowLoss(row, target)
		for c, residual := range row {
			row[c] = math.Abs(residual) * (1 - math.Abs(residual))
		}
	}
	return linalg.Clone(scores.T()), nil
}

// inverseCurvature inverts the Hessian of one output's weights and intercept.
func (l *logLoss) inverseCurvature(ctx context.Context, variances []float64) (linalg.Dense, error) {
	p, n := l.data.Cols, l.data.Rows
	curvature, err := linalg.Gram(ctx, n, p+1, func(scratch []float64, lo, hi int) linalg.Operand[float64] {
		rows := linalg.Wrap(hi-lo, p+1, scratch)
		linalg.Copy(rows.ColRange(0, p), l.data.RowRange(lo, hi).Standardized(l.shift, l.scale))
		for i, variance := range variances[lo:hi] {
			rows.Set(i, p, 1)
			floats.Scale(math.Sqrt(variance/float64(n)), rows.Row(i))
		}
		return rows
	})
	if err != nil {
		return curvature, err
	}
	for j, penalty := range l.penalty {
		curvature.Row(j)[j] += penalty
	}
	eigen, err := linalg.TopEigen(ctx, curvature, p+1)
	if err != nil {
		return curvature, err
	}
	least := max(1e-10*eigen.Values[0], 1e-30)
	for j, v := range eigen.Values {
		eigen.Values[j] = 1 / max(v, least)
	}
	return linalg.Mul(ctx, eigen.Vectors.Standardized(nil, eigen.Values), eigen.Vectors.T())
}
