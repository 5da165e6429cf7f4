package dimred_test

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// These methods spend their time in one product, which must not pass in silence.
func TestLongProductsReportAsTheyGo(t *testing.T) {
	const rows, cols = 8000, 100
	random := rand.New(rand.NewPCG(1, 2))
	X, y := mat.NewDense(rows, cols, nil), make([]int, rows)
	X.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, X)
	for i := range y {
		y[i] = i % 3
	}
	for name, fit := range map[string]func(context.Context) error{
		"PCA":        func(ctx context.Context) error { return errorOf(dimred.PCAContext(ctx, X, 2, nil)) },
		"wide SVD":   func(ctx context.Context) error { return errorOf(dimred.SVDContext(ctx, X.T(), 2, nil)) },
		"LDA":        func(ctx context.Context) error { return errorOf(dimred.LDAContext(ctx, X, y, 2, nil)) },
		"Covariance": func(ctx context.Context) error { return errorOf(dimred.CovarianceContext(ctx, X)) },
		"KMO":        func(ctx context.Context) error { return errorOf(dimred.KMOContext(ctx, X)) },
	} {
		var percents []int // of the first stage
		first := ""
		err := fit(dimred.WithProgress(t.Context(), func(stage string, done, total int) {
			if first = cmp.Or(first, stage); stage == first {
				percents = append(percents, 100*done/total)
			}
		}))
		if err != nil || len(percents) < 10 || !slices.IsSorted(percents) || percents[len(percents)-1] != 100 {
			t.Errorf("%s reported %v, and returned %v", name, percents, err)
		}
	}
}
