package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Silhouette returns the mean of the rows' [Silhouettes]: near 1 for tight
// clusters far apart, and near 0 for clusters that overlap.
func Silhouette(X mat.Matrix, labels labeled.Labels, metric ...Metric) (float64, error) {
	return SilhouetteContext(context.Background(), X, labels, metric...)
}

// SilhouetteContext is [Silhouette] under a context.
func SilhouetteContext(ctx context.Context, X mat.Matrix, labels labeled.Labels, metric ...Metric) (float64, error) {
	scores, err := SilhouettesContext(ctx, X, labels, metric...)
	if err != nil {
		return 0, err
	}
	return floats.Sum(scores) / float64(len(scores)), nil
}

// Silhouettes returns (b − a) / max(a, b) for each row, where a is its mean
// distance to the rest of its cluster and b that to the nearest other cluster. A
// row alone in its cluster scores 0. Labels are []int or []string, and each is a
// cluster, [Noise] too, as in scikit-learn. The metric is Euclidean unless one is
// given. Time grows with the square of the rows, memory linearly. From 128
// columns on, the scores are good to about six decimals.
func Silhouettes(X mat.Matrix, labels labeled.Labels, metric ...Metric) ([]float64, error) {
	return SilhouettesContext(context.Background(), X, labels, metric...)
}

// SilhouettesContext is [Silhouettes] under a context.
func SilhouettesContext(ctx context.Context, X mat.Matrix, labels labeled.Labels, metric ...Metric) (_ []float64, err error) {
	defer intake.Named("Silhouette", &err)
	if len(metric) > 1 {
		return nil, fmt.Errorf("got %d metrics; give one at most", len(metric))
	}
	measure := cmp.Or(metric...)
	x, _, err := intake.ReadMeasured(ctx, X, measure, 3)
	if err != nil {
		return nil, err
	}
	ofRow, classes, err := intake.Classes(labels, x.Rows)
	if err != nil {
		return nil, err
	}
	if classes.Len() < 2 || classes.Len() == x.Rows {
		return nil, fmt.Errorf("the number of clusters is %d, but must be from 2 to %d (the rows less one)", classes.Len(), x.Rows-1)
	}
	order := identity(x.Rows)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ofRow[a], ofRow[b]) })
	source, err := distancesInOrder(ctx, x, measure, order)
	if err != nil {
		return nil, err
	}
	sums := newClusterSums(ofRow, order, classes.Len())
	if err := sums.addAll(ctx, source); err != nil {
		return nil, err
	}
	scores := make([]float64, x.Rows)
	for at, i := range order {
		if scores[i] = sums.score(at); math.IsNaN(scores[i]) {
			return nil, neighbors.ErrOverflow
		}
	}
	return scores, nil
}

// distancesInOrder measures between the rows of x as order arranges them.
func distancesInOrder(ctx context.Context, x linalg.Dense, metric Metric, order []int) (pairwise.Source, error) {
	if metric == Precomputed {
		scale, err := unitScale(ctx, x, metric)
		return func(tile linalg.Dense, i, j int) {
			for r := range tile.Rows {
				row, from := tile.Row(r), x.Row(order[i+r])
				for c := range row {
					row[c] = scale * max(from[order[j+c]], 0)
				}
			}
		}, err
	}
	ruler, err := pairwise.NewRuler(ctx, gather(x, order), metric)
	if err != nil {
		return nil, err
	}
	return ruler.RoughDistances(ctx)
}
