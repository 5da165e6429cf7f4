// Package lbfgs minimises a smooth function by the limited-memory BFGS method.
//
// gonum's optimize package has the method too, but takes no bounds, no
// preconditioner and no context.
package lbfgs

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// Problem is a function to minimise, and when to stop.
type Problem struct {
	// Evaluate returns the function's value at x, and fills in its gradient.
	Evaluate func(x, gradient []float64) (float64, error)
	// Precondition, if not nil, multiplies v by an estimate of the inverse
	// Hessian, which may change with each evaluation. With bounds, the estimate
	// must be diagonal.
	Precondition func(v []float64)
	// Lower and Upper bound every variable, unless they are equal.
	Lower, Upper float64
	// Tolerance is the size below which a gradient's entries count as zero.
	Tolerance float64
	// Noise is the error that rounding may leave in the function's value.
	// Changes below it are judged by the gradient instead.
	Noise   float64
	MaxIter int
}

// Result says how a search ended.
type Result struct {
	Value      float64
	Iterations int
	Converged  bool
}

const (
	memory      = 20
	mostRetreat = 30
)

// pair is a step, and the change in gradient that it caused.
type pair struct{ step, change []float64 }

// Minimize moves x to a local minimum. Its last call of Evaluate is at the x that it leaves.
func Minimize(ctx context.Context, p Problem, x []float64) (Result, error) {
	if p.Lower == p.Upper {
		p.Lower, p.Upper = math.Inf(-1), math.Inf(1)
	}
	p.clamp(x)
	gradient := make([]float64, len(x))
	value, err := p.Evaluate(x, gradient)
	r := Result{Value: value}
	var history []pair
	for ; err == nil; r.Iterations++ {
		free := p.freeGradient(x, gradient)
		r.Converged = floats.Norm(free, math.Inf(1)) <= p.Tolerance
		if r.Converged || r.Iterations == p.MaxIter {
			return r, progress.Report(ctx, "fitting", p.MaxIter, p.MaxIter)
		}
		if err := progress.Report(ctx, "fitting", r.Iterations, p.MaxIter); err != nil {
			return r, err
		}
		var taken pair
		taken, r.Value, err = p.search(x, gradient, r.Value, p.direction(free, history))
		switch {
		case taken.step == nil && len(history) == 0:
			return r, err
		case taken.step == nil || !(floats.Dot(taken.step, taken.change) > 0):
			history = nil
		default:
			history = append(history[max(0, len(history)+1-memory):], taken)
		}
	}
	return r, err
}

func (p Problem) clamp(x []float64) {
	for i, v := range x {
		x[i] = max(p.Lower, min(v, p.Upper))
	}
}

// freeGradient is the gradient with a zero for each variable that a bound holds back.
func (p Problem) freeGradient(x, gradient []float64) []float64 {
	free := slices.Clone(gradient)
	for i, g := range gradient {
		if x[i] <= p.Lower && g > 0 || x[i] >= p.Upper && g < 0 {
			free[i] = 0
		}
	}
	return free
}

// direction applies the inverse Hessian that the history implies to the
// negative gradient, by the two-loop recursion over the free variables.
func (p Problem) direction(free []float64, history []pair) []float64 {
	history = restrict(history, free)
	d := floats.ScaleTo(make([]float64, len(free)), -1, free)
	weights, bends := make([]float64, len(history)), make([]float64, len(history))
	for i, h := range slices.Backward(history) {
		bends[i] = floats.Dot(h.step, h.change)
		weights[i] = floats.Dot(h.step, d) / bends[i]
		floats.AddScaled(d, -weights[i], h.change)
	}
	p.precondition(d)
	if last := len(history) - 1; last >= 0 {
		change := history[last].change
		floats.Scale(bends[last]/floats.Dot(change, p.precondition(slices.Clone(change))), d)
	}
	for i, h := range history {
		floats.AddScaled(d, weights[i]-floats.Dot(h.change, d)/bends[i], h.step)
	}
	return d
}

// restrict returns the pairs as the free variables see them, less any that
// then show no upward curvature.
func restrict(history []pair, free []float64) []pair {
	if !slices.Contains(free, 0) {
		return history
	}
	var restricted []pair
	for _, h := range history {
		h = pair{slices.Clone(h.step), slices.Clone(h.change)}
		for i, g := range free {
			if g == 0 {
				h.step[i], h.change[i] = 0, 0
			}
		}
		if floats.Dot(h.step, h.change) > 0 {
			restricted = append(restricted, h)
		}
	}
	return restricted
}

func (p Problem) precondition(v []float64) []float64 {
	if p.Precondition != nil {
		p.Precondition(v)
	}
	return v
}

// search moves x along direction, backing off until the function falls, and
// updates the gradient. If no step helps, it returns an empty pair.
func (p Problem) search(x, gradient []float64, value float64, direction []float64) (taken pair, reached float64, err error) {
	trial, step, next := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	length := 1.0
	for range mostRetreat {
		p.clamp(floats.AddScaledTo(trial, x, length, direction))
		length /= 3
		slope := floats.Dot(gradient, floats.SubTo(step, trial, x))
		if !(slope < 0) {
			continue
		}
		if reached, err = p.Evaluate(trial, next); err != nil {
			return pair{}, value, err
		}
		if reached <= value+1e-4*slope || reached <= value+p.Noise && floats.Dot(next, step) < -0.8*slope {
			change := floats.SubTo(make([]float64, len(x)), next, gradient)
			copy(x, trial)
			copy(gradient, next)
			return pair{step, change}, reached, nil
		}
	}
	value, err = p.Evaluate(x, gradient)
	return pair{}, value, err
}
