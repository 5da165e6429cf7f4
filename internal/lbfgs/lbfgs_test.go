package lbfgs

import (
	"context"
	"errors"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func rosenbrock(x, gradient []float64) (float64, error) {
	a, b := 1-x[0], x[1]-x[0]*x[0]
	gradient[0], gradient[1] = -2*a-400*x[0]*b, 200*b
	return a*a + 100*b*b, nil
}

func TestRosenbrock(t *testing.T) {
	// With x ≤ 0.5, the best point of the valley y = x² is at its end.
	for upper, want := range map[float64][]float64{10: {1, 1}, 0.5: {0.5, 0.25}} {
		x := []float64{-1.2, 1}
		r, err := Minimize(t.Context(), Problem{Evaluate: rosenbrock, Lower: -10, Upper: upper, Tolerance: 1e-9, Noise: 1e-15, MaxIter: 200}, x)
		if err != nil || !r.Converged || !floats.EqualApprox(x, want, 1e-8) {
			t.Errorf("upper bound %v: reached %v (%+v, %v), want %v", upper, x, r, err, want)
		}
	}
}

func TestExactCurvatureSolvesAQuadraticInOneStep(t *testing.T) {
	curvature := []float64{1e-4, 1, 1e4}
	x := make([]float64, 3)
	r, err := Minimize(t.Context(), Problem{Precondition: func(v []float64) { floats.Div(v, curvature) }, Tolerance: 1e-9, MaxIter: 5, Evaluate: func(x, gradient []float64) (sum float64, _ error) {
		for i, c := range curvature {
			gradient[i] = c * (x[i] - 2)
			sum += gradient[i] * (x[i] - 2) / 2
		}
		return sum, nil
	}}, x)
	if err != nil || !r.Converged || r.Iterations != 1 {
		t.Errorf("reached %v (%+v, %v)", x, r, err)
	}
}

func TestStops(t *testing.T) {
	p := Problem{Evaluate: rosenbrock, Tolerance: 1e-9, MaxIter: 3}
	if r, err := Minimize(t.Context(), p, []float64{-1.2, 1}); err != nil || r.Converged || r.Iterations != 3 {
		t.Errorf("got %+v, %v; want three iterations without convergence", r, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Minimize(ctx, p, []float64{-1.2, 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}
