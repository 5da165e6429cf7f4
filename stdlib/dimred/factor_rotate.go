package dimred

import (
	"context"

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

// sortBy puts the factors in falling order of their contributions.
func (t factorTurn) sortBy(contributions []float64) {
	order := make([]int, len(contributions))
	floats.Scale(-1, contributions)
	floats.ArgsortStable(contributions, order)
	linalg.ToMat(t.pattern).PermuteCols(order, false)
	linalg.ToMat(t.structure).PermuteCols(order, false)
}
