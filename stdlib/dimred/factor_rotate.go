package dimred

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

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
	// the fourth power of the loadings, as in R's psych::fa.
	Promax
	// Oblimin is direct oblimin with δ = 0: it lets the factors correlate, and gives
	// each variable as few large loadings as it can.
	Oblimin
)

// String returns the name of the rotation.
func (r Rotation) String() string {
	return optionName(r, "Rotation", "NoRotation", "Varimax", "Quartimax", "Equamax", "Promax", "Oblimin")
}

// factorTurn holds the matrices by which unrotated loadings are multiplied to
// give the pattern and the structure. Each is the other's inverse transposed,
// so for an orthogonal rotation they are equal.
type factorTurn struct {
	pattern, structure linalg.Dense
	converged          bool
}

func (r Rotation) isOblique() bool { return r == Promax || r == Oblimin }

func (r Rotation) find(ctx context.Context, loadings linalg.Dense, normalize bool) (factorTurn, error) {
	k := loadings.Cols
	if r == NoRotation || k == 1 {
		return factorTurn{pattern: identity(k), structure: identity(k), converged: true}, nil
	}
	weighted := loadings
	if normalize {
		weighted = kaiserNormalized(loadings)
	}
	start, gamma := weighted, map[Rotation]float64{Quartimax: 0, Varimax: 1, Promax: 1, Oblimin: 1, Equamax: float64(k) / 2}[r]
	if r == Promax {
		start = kaiserNormalized(loadings)
	}
	orthogonal, converged, err := orthomax(ctx, start, gamma)
	switch {
	case err != nil:
		return factorTurn{}, err
	case r == Oblimin:
		return oblimin(ctx, weighted, orthogonal)
	case r == Promax:
		turn, err := promax(weighted, orthogonal)
		turn.converged = converged
		return turn, err
	}
	return factorTurn{pattern: orthogonal, structure: linalg.Clone(orthogonal), converged: converged}, nil
}

// kaiserNormalized returns the loadings with each row at length 1.
func kaiserNormalized(loadings linalg.Dense) linalg.Dense {
	normalized := linalg.Clone(loadings)
	for i := range normalized.Rows {
		// A variable that the factors do not touch has no direction, only rounding.
		if length := linalg.Norm(loadings.Row(i)); length > 1e-10 {
			floats.Scale(1/length, normalized.Row(i))
		}
	}
	return normalized
}

// orthomax returns the rotation that maximises Σλ⁴ - (γ/p) Σ (column sum of λ²)².
// It turns one pair of factors at a time through the best angle, which has a
// closed form, so the criterion rises at every step for any γ.
func orthomax(ctx context.Context, loadings linalg.Dense, gamma float64) (rotation linalg.Dense, converged bool, err error) {
	const mostSweeps = 5000
	p, k := loadings.Rows, loadings.Cols
	factors, turned := linalg.Clone(loadings.T()), identity(k)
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

// sortBy puts the factors in falling order of their contributions.
func (t factorTurn) sortBy(contributions []float64) {
	order := make([]int, len(contributions))
	floats.Scale(-1, contributions)
	floats.ArgsortStable(contributions, order)
	linalg.ToMat(t.pattern).PermuteCols(order, false)
	linalg.ToMat(t.structure).PermuteCols(order, false)
}
