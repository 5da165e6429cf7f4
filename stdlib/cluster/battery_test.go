package cluster_test

import (
	"context"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/cluster"
)

// partition makes a method of a fit whose result has labels.
func partition[Result any](name string, fit func(context.Context, mat.Matrix, int) (*Result, error), labels func(*Result) []int) battery.Method {
	return battery.Method{Name: name, Partition: true, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		r, err := fit(ctx, X, k)
		if err != nil {
			return nil, nil, err
		}
		return battery.Generate(len(labels(r)), 1, func(i, _ int) float64 { return float64(labels(r)[i]) }), r, nil
	}}
}

func TestBattery(t *testing.T) {
	battery.Run(t, partition("KMeans", func(ctx context.Context, X mat.Matrix, k int) (*cluster.KMeansResult, error) {
		return cluster.KMeansContext(ctx, X, k, nil)
	}, func(r *cluster.KMeansResult) []int { return r.Labels }))

	for linkage := cluster.Ward; linkage <= cluster.Single; linkage++ {
		battery.Run(t, partition(linkage.String(), func(ctx context.Context, X mat.Matrix, k int) (*cluster.HierarchicalResult, error) {
			return cluster.HierarchicalContext(ctx, X, k, &cluster.HierarchicalOptions{Linkage: linkage})
		}, func(r *cluster.HierarchicalResult) []int { return r.Labels }))
	}

	for _, metric := range []cluster.Metric{cluster.Euclidean, cluster.Cosine} {
		dense := partition("HDBSCAN "+metric.String(), func(ctx context.Context, X mat.Matrix, _ int) (*cluster.HDBSCANResult, error) {
			return cluster.HDBSCANContext(ctx, X, &cluster.HDBSCANOptions{Metric: metric})
		}, func(r *cluster.HDBSCANResult) []int { return r.Labels })
		dense.IgnoresK, dense.Uncentered = true, metric == cluster.Cosine
		battery.Run(t, dense)
	}
}
