package dimred

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/lbfgs"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// orthomax returns the rotation that maximises Σλ⁴ - (γ/p) Σ (column sum of λ²)².
// It turns one pair of factors at a time through the best angle, which has a
// closed form, so the criterion rises at every step for any γ. Many factors would
// need thousands of such sweeps, so after a while they are all turned together.
func orthomax(ctx context.Context, loadings linalg.Dense, gamma float64) (rotation linalg.Dense, converged bool, err error) {
	const mostSweeps, mostWork = 5000, 5e7
	p, k := loadings.Rows, loadings.Cols
	factors, turned := linalg.Clone(loadings.T()), identity(k)
	vector := func(m linalg.Dense, i int) blas64.Vector { return blas64.Vector{N: m.Cols, Inc: 1, Data: m.Row(i)} }
	// The slope is measured against the criterion's own size. Faint factors can
	// leave it so flat that the sweeps run out, long after anything visible moves.
	size := math.Pow(linalg.Norm(factors.Data), 4) / float64(p)
	steepest := math.Inf(1)
	for sweep := 0; sweep < mostSweeps && steepest > 1e-13*size; sweep++ {
		if float64(sweep)*float64(p)*float64(k*(k-1)/2) > mostWork {
			return climbOrthomax(ctx, loadings, linalg.Clone(turned.T()), gamma)
		}
		steepest = 0
		for a := range k {
			if err := ctx.Err(); err != nil {
				return rotation, false, err
			}
			for b := a + 1; b < k; b++ {
				angle, slope := orthomaxAngle(factors.Row(a), factors.Row(b), gamma)
				sin, cos := math.Sincos(angle)
				blas64.Rot(vector(factors, a), vector(factors, b), cos, sin)
				blas64.Rot(vector(turned, a), vector(turned, b), cos, sin)
				steepest = max(steepest, slope)
			}
		}
	}
	return linalg.Clone(turned.T()), steepest <= 1e-6*size, nil
}

// orthomaxAngle is Kaiser's best angle for two factors, and how far the
// criterion is from being level and at its top there.
func orthomaxAngle(x, y []float64, gamma float64) (angle, slope float64) {
	var sumU, sumV, sumUU, sumVV, sumUV float64
	for i := range x {
		u, v := x[i]*x[i]-y[i]*y[i], 2*x[i]*y[i]
		sumU, sumV, sumUU, sumVV, sumUV = sumU+u, sumV+v, sumUU+u*u, sumVV+v*v, sumUV+u*v
	}
	share := gamma / float64(len(x))
	sin, cos := 2*(sumUV-share*sumU*sumV), sumUU-sumVV-share*(sumU*sumU-sumV*sumV)
	if math.Hypot(sin, cos) <= 1e-12*(sumUU+sumVV) { // every angle is as good
		return 0, 0
	}
	return math.Atan2(sin, cos) / 4, max(math.Abs(sin), -cos)
}

// climbOrthomax improves a rotation by L-BFGS. A chart distorts rotations far from
// its centre, so each round starts a new one.
func climbOrthomax(ctx context.Context, loadings, rotation linalg.Dense, gamma float64) (_ linalg.Dense, converged bool, err error) {
	// Hundreds of factors of mere noise would creep on for many minutes.
	const steps, mostWork = 40, 1.5e11
	p, k := float64(loadings.Rows), float64(loadings.Cols)
	mostRounds := int(min(max(mostWork/(steps*p*k*k), 2), 100))
	for round := 0; round < mostRounds && !converged; round++ {
		if err := progress.Report(ctx, "rotating", round, mostRounds); err != nil {
			return rotation, false, err
		}
		chart := newOrthomaxChart(multiply(loadings, rotation), gamma)
		result, err := lbfgs.Minimize(progress.Silent(ctx), lbfgs.Problem{
			Evaluate:     func(x, gradient []float64) (float64, error) { return chart.evaluate(ctx, x, gradient) },
			Precondition: func(v []float64) { floats.Div(v, chart.curvature) },
			Tolerance:    1e-7 * floats.Max(chart.curvature), Noise: 1e-14 * floats.Sum(chart.fourths), MaxIter: steps,
		}, make([]float64, len(chart.curvature)))
		if err != nil {
			return rotation, false, err
		}
		rotation, converged = multiply(rotation, chart.turn), result.Converged
	}
	return rotation, converged, progress.Report(ctx, "rotating", mostRounds, mostRounds)
}

// orthomaxChart is the criterion as a function of one number for each pair of factors.
// They fill a skew matrix S, which stands for Cayley's rotation 2(I - S)⁻¹ - I.
type orthomaxChart struct {
	gamma     float64
	centre    linalg.Dense // the loadings at S = 0
	fourths   []float64    // Σλ⁴ of each of their columns
	curvature []float64    // a rough one, for each pair
	// These are of the last point evaluated.
	turn, slopes linalg.Dense
}

func newOrthomaxChart(centre linalg.Dense, gamma float64) *orthomaxChart {
	k := centre.Cols
	c := &orthomaxChart{gamma: gamma, centre: centre, turn: identity(k), slopes: linalg.Clone(centre)}
	floats.Mul(c.slopes.Data, centre.Data)
	c.fourths = columnDots(c.slopes, c.slopes)
	least := 1e-9 * floats.Max(c.fourths)
	for a := range k {
		for b := range a {
			c.curvature = append(c.curvature, 4*(c.fourths[a]+c.fourths[b]+least))
		}
	}
	return c
}

// evaluate returns minus a quarter of the criterion.
func (c *orthomaxChart) evaluate(ctx context.Context, x, gradient []float64) (value float64, err error) {
	k := c.centre.Cols
	shifted := identity(k)
	for a := range k {
		for b, v := range x[a*(a-1)/2:][:a] {
			shifted.Set(a, b, -v)
			shifted.Set(b, a, v)
		}
	}
	inverse, ok := linalg.Invert(shifted)
	if !ok {
		return math.Inf(1), nil // only a wild step gets here, and the search backs off from it
	}
	floats.ScaleTo(c.turn.Data, 2, inverse.Data)
	for a := range k {
		c.turn.Row(a)[a]--
	}
	if err := linalg.Gemm(ctx, 1, c.centre, c.turn, 0, c.slopes); err != nil {
		return 0, err
	}
	shares := columnDots(c.slopes, c.slopes)
	floats.Scale(c.gamma/float64(c.centre.Rows), shares)
	for i := range c.slopes.Rows {
		row, sum := c.slopes.Row(i), 0.0
		for j, v := range row {
			row[j] = v * (shares[j] - v*v)
			sum += v * row[j]
		}
		value += sum / 4
	}
	// With C = (I - S)⁻¹, the turn changes by 2·C·dS·C.
	bySkew, scratch := shifted, linalg.New[float64](k, k)
	if err := linalg.Gemm(ctx, 2, c.centre.T(), c.slopes, 0, bySkew); err != nil {
		return 0, err
	}
	if err := linalg.Gemm(ctx, 1, inverse.T(), bySkew, 0, scratch); err != nil {
		return 0, err
	}
	if err := linalg.Gemm(ctx, 1, scratch, inverse.T(), 0, bySkew); err != nil {
		return 0, err
	}
	for a := range k {
		for b := range a {
			gradient[a*(a-1)/2+b] = bySkew.At(a, b) - bySkew.At(b, a)
		}
	}
	return value, nil
}
