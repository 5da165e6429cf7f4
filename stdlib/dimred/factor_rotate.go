package dimred

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// Rotation is a way to turn factors so that each loading is nearer to 0 or ±1.
// It changes neither the fit nor the communalities.
type Rotation int

const (
	// NoRotation leaves the factors as they were extracted. It is the default.
	NoRotation Rotation = iota
	// Varimax gives each factor a few large loadings.
	Varimax
	// Quartimax gives each variable a few large loadings.
	Quartimax
	// Equamax spreads the variance more evenly over the factors than Varimax.
	Equamax
	// Promax sharpens Varimax by letting the factors correlate. Its target is
	// the fourth power of the loadings, as in R's promax.
	Promax
)

// String returns the name of the rotation.
func (r Rotation) String() string {
	return optionName(r, "Rotation", "NoRotation", "Varimax", "Quartimax", "Equamax", "Promax")
}

// factorTurn holds the matrices by which unrotated loadings are multiplied to
// give the pattern and the structure. Each is the other's inverse transposed,
// so for an orthogonal rotation they are equal.
type factorTurn struct {
	pattern, structure linalg.Dense
	converged          bool
}

func (r Rotation) find(ctx context.Context, loadings linalg.Dense, normalize bool) (turn factorTurn, err error) {
	k := loadings.Cols
	turn = factorTurn{pattern: identity(k), converged: true}
	if r != NoRotation {
		gamma := map[Rotation]float64{Quartimax: 0, Varimax: 1, Promax: 1, Equamax: float64(k) / 2}[r]
		if turn.pattern, turn.converged, err = orthomax(ctx, loadings, gamma, normalize); err != nil {
			return turn, err
		}
	}
	turn.structure = linalg.Clone(turn.pattern)
	if r == Promax {
		err = turn.sharpen(loadings)
	}
	return turn, err
}

// orthomax returns the rotation that maximises Σλ⁴ - (γ/p) Σ (column sum of λ²)².
// It turns one pair of factors at a time through the best angle, which has a
// closed form, so the criterion rises at every step for any γ.
func orthomax(ctx context.Context, loadings linalg.Dense, gamma float64, normalize bool) (rotation linalg.Dense, converged bool, err error) {
	const mostSweeps = 5000
	p, k := loadings.Rows, loadings.Cols
	weights := slices.Repeat([]float64{1}, p)
	for i := range p {
		// A variable that the factors do not touch has no direction, only rounding.
		if length := linalg.Norm(loadings.Row(i)); normalize && length > 1e-10 {
			weights[i] = 1 / length
		}
	}
	factors, turned := linalg.Clone(linalg.Clone(loadings.T()).Standardized(nil, weights)), identity(k)
	vector := func(m linalg.Dense, i int) blas64.Vector { return blas64.Vector{N: m.Cols, Inc: 1, Data: m.Row(i)} }
	// The slope is measured against the criterion's own size. Faint factors can
	// leave it so flat that the sweeps run out, long after anything visible moves.
	size := math.Pow(linalg.Norm(factors.Data), 4) / float64(p)
	steepest := math.Inf(1)
	for sweep := 0; sweep < mostSweeps && steepest > 1e-13*size; sweep++ {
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

// sharpen turns a varimax rotation into promax: it regresses the loadings'
// signed fourth powers on the loadings, and rescales the factors to variance 1.
func (t *factorTurn) sharpen(loadings linalg.Dense) error {
	var varimax, target, fit, pattern, inverse mat.Dense
	varimax.Mul(linalg.ToMat(loadings), linalg.ToMat(t.pattern))
	target.Apply(func(_, _ int, v float64) float64 { return math.Copysign(v*v*v*v, v) }, &varimax)
	collapsed := errors.New("promax makes some factors the same; use fewer factors, or Varimax")
	if fit.Solve(&varimax, &target) != nil {
		return collapsed
	}
	pattern.Mul(linalg.ToMat(t.pattern), &fit)
	if inverse.Inverse(&pattern) != nil {
		return collapsed
	}
	lengths := make([]float64, loadings.Cols)
	for j := range lengths {
		lengths[j] = linalg.Norm(inverse.RawRowView(j))
	}
	t.pattern, t.structure = linalg.FromMat(&pattern), linalg.Clone(linalg.FromMat(&inverse).T())
	scaleColumns(t.pattern, lengths)
	scaleColumns(t.structure, reciprocals(lengths))
	return nil
}

// sortBy puts the factors in falling order of their contributions.
func (t factorTurn) sortBy(contributions []float64) {
	order := make([]int, len(contributions))
	floats.Scale(-1, contributions)
	floats.ArgsortStable(contributions, order)
	linalg.ToMat(t.pattern).PermuteCols(order, false)
	linalg.ToMat(t.structure).PermuteCols(order, false)
}
