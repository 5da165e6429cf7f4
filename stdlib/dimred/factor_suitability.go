package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// KMOResult holds the Kaiser-Meyer-Olkin measure of sampling adequacy.
type KMOResult struct {
	// Overall runs from 0 to 1. Above 0.6, factor analysis is worth doing.
	Overall float64
	// PerVariable is the same measure for each column. One below 0.5 shares
	// little with the others.
	PerVariable []float64

	columns columns
}

// KMO measures how far the correlations between the columns of X could come
// from common factors, by comparing them with the partial correlations.
func KMO(X mat.Matrix) (*KMOResult, error) { return KMOContext(context.Background(), X) }

// KMOContext is [KMO] under a context.
func KMOContext(ctx context.Context, X mat.Matrix) (_ *KMOResult, err error) {
	defer named("KMO", &err)
	return kmo(ctx, X, false)
}

// KMOFromCorrelation is [KMO] given a correlation or covariance matrix.
func KMOFromCorrelation(R mat.Matrix) (*KMOResult, error) {
	return KMOFromCorrelationContext(context.Background(), R)
}

// KMOFromCorrelationContext is [KMOFromCorrelation] under a context.
func KMOFromCorrelationContext(ctx context.Context, R mat.Matrix) (_ *KMOResult, err error) {
	defer named("KMOFromCorrelation", &err)
	return kmo(ctx, R, true)
}

func kmo(ctx context.Context, X mat.Matrix, given bool) (*KMOResult, error) {
	c, spectrum, err := invertibleCorrelations(ctx, X, given, "use KMOFromCorrelation")
	if err != nil {
		return nil, err
	}
	inverse, err := linalg.Mul(ctx, spectrum.Vectors.Standardized(nil, reciprocals(spectrum.Values)), spectrum.Vectors.T())
	if err != nil {
		return nil, err
	}
	// As correlations vanish they come to equal the partial ones, which makes the measure ½.
	measure := func(plain, partial float64) float64 {
		if plain < 1e-24 {
			return 0.5
		}
		return plain / (plain + partial)
	}
	r := &KMOResult{PerVariable: make([]float64, c.size()), columns: c.in.columns()}
	var allPlain, allPartial float64
	for i := range r.PerVariable {
		var plain, partial float64
		for j, v := range inverse.Row(i) {
			if j != i {
				plain += c.matrix.At(i, j) * c.matrix.At(i, j)
				partial += v * v / (inverse.At(i, i) * inverse.At(j, j))
			}
		}
		r.PerVariable[i] = measure(plain, partial)
		allPlain, allPartial = allPlain+plain, allPartial+partial
	}
	r.Overall = measure(allPlain, allPartial)
	return r, nil
}

// Tables describes the result for display.
func (r *KMOResult) Tables() []labeled.Table {
	if r == nil {
		return nil
	}
	t := labeled.Columns(locale.Sprintf("Kaiser-Meyer-Olkin measure: %.4f overall", r.Overall), r.columns.labels(), labeled.Column{Name: "KMO", Values: r.PerVariable})
	t.Notes = []string{locale.Text("Above 0.6 overall, the data suits factor analysis. A variable below 0.5 shares little with the others.")}
	return []labeled.Table{t}
}

// BartlettResult holds Bartlett's test of sphericity.
type BartlettResult struct {
	// ChiSquare is the test statistic, and DF its degrees of freedom.
	ChiSquare, DF float64
	// P is the chance of so large a statistic if the columns were uncorrelated.
	// Below 0.05, there are correlations for factors to explain.
	P float64
}

// Bartlett tests whether the columns of X are correlated at all.
func Bartlett(X mat.Matrix) (*BartlettResult, error) {
	return BartlettContext(context.Background(), X)
}

// BartlettContext is [Bartlett] under a context.
func BartlettContext(ctx context.Context, X mat.Matrix) (_ *BartlettResult, err error) {
	defer named("Bartlett", &err)
	c, spectrum, err := invertibleCorrelations(ctx, X, false, "use BartlettFromCorrelation")
	if err != nil {
		return nil, err
	}
	return sphericity(spectrum.Values, c.samples), nil
}

// BartlettFromCorrelation is [Bartlett] given a correlation or covariance
// matrix, and the number of rows that it came from.
func BartlettFromCorrelation(R mat.Matrix, samples int) (*BartlettResult, error) {
	return BartlettFromCorrelationContext(context.Background(), R, samples)
}

// BartlettFromCorrelationContext is [BartlettFromCorrelation] under a context.
func BartlettFromCorrelationContext(ctx context.Context, R mat.Matrix, samples int) (_ *BartlettResult, err error) {
	defer named("BartlettFromCorrelation", &err)
	c, spectrum, err := invertibleCorrelations(ctx, R, true, "")
	if err != nil {
		return nil, err
	}
	if samples <= c.size() {
		return nil, fmt.Errorf("samples is %d, but must exceed the number of variables, %d", samples, c.size())
	}
	return sphericity(spectrum.Values, samples), nil
}

func sphericity(eigenvalues []float64, samples int) *BartlettResult {
	var logDeterminant float64
	for _, v := range eigenvalues {
		logDeterminant += math.Log(v)
	}
	n, p := float64(samples), float64(len(eigenvalues))
	r := &BartlettResult{ChiSquare: max(0, -(n-1-(2*p+5)/6)*logDeterminant), DF: p * (p - 1) / 2}
	r.P = distuv.ChiSquared{K: r.DF}.Survival(r.ChiSquare)
	return r
}

// Tables describes the result for display.
func (r *BartlettResult) Tables() []labeled.Table {
	if r == nil {
		return nil
	}
	t := figuresTable(locale.Text("Bartlett's test of sphericity"), figure("χ²", r.ChiSquare), figure("df", r.DF), pValue(r.P))
	t.Notes = []string{locale.Text("With p below 0.05, there are correlations for factors to explain.")}
	return t.Tables()
}

// invertibleCorrelations returns the correlations and all their eigenpairs, or
// says why they have no inverse.
func invertibleCorrelations(ctx context.Context, X mat.Matrix, given bool, ifGiven string) (c *correlations, spectrum linalg.Eigen, err error) {
	c, err = readCorrelations(ctx, X, given, ifGiven)
	switch {
	case err != nil:
		return nil, spectrum, err
	case c.size() < c.in.Cols:
		return nil, spectrum, fmt.Errorf("a constant column has no correlations; drop %s", c.in.columns().list(c.constant()))
	case c.size() < 2:
		return nil, spectrum, errors.New("at least 2 columns are needed")
	case c.mostRank() < c.size():
		return nil, spectrum, fmt.Errorf("more rows than columns are needed, but the matrix is %d×%d", c.samples, c.size())
	}
	if spectrum, err = c.eigen(ctx, c.size()); err != nil {
		return nil, spectrum, err
	}
	if least := spectrum.Values[c.size()-1]; least < indefinite {
		return nil, spectrum, fmt.Errorf("the matrix has a negative eigenvalue, %.3g, which no data can give; check it for slips, or compute it from complete rows", least)
	}
	if c.rank(spectrum.Values) < c.size() {
		var dependent []int
		for j := range c.size() {
			if math.Abs(spectrum.Vectors.At(j, c.size()-1)) > 1e-4 {
				dependent = append(dependent, j)
			}
		}
		return nil, spectrum, fmt.Errorf("the correlation matrix is singular, because one of these columns repeats or combines the others: %s; drop one", c.in.columns().list(dependent))
	}
	return c, spectrum, nil
}
