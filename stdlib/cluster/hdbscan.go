package cluster

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/spanning"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// HDBSCANOptions are the settings of [HDBSCAN].
type HDBSCANOptions struct {
	// MinClusterSize is the fewest rows that count as a cluster. The default is 5.
	MinClusterSize int
	// MinSamples is the number of rows, itself included, over which the density
	// at a row is measured. More gives more noise. The default is MinClusterSize.
	MinSamples int
	// Metric measures the distances between rows. The default is Euclidean.
	Metric Metric
	// Leaves chooses the finest clusters instead of the most persistent.
	Leaves bool
}

// HDBSCANResult holds the clusters found by [HDBSCAN].
type HDBSCANResult struct {
	// Labels has each row's cluster, or [Noise].
	Labels []int
	// Sizes has the number of rows in each cluster.
	Sizes []int
	// Probabilities says how firmly each row is in its cluster: 1 in its densest
	// part, and 0 for noise.
	Probabilities []float64

	rowNames []string
}

// HDBSCAN finds the dense regions of the data, whatever their number and shape,
// and labels the other rows as noise (Campello, Moulavi and Sander, 2013). The
// whole is never one cluster, so data without gaps may be all noise. Memory is
// linear in the rows. Time is nearly so up to 8 columns, and quadratic beyond.
func HDBSCAN(X mat.Matrix, options *HDBSCANOptions) (*HDBSCANResult, error) {
	return HDBSCANContext(context.Background(), X, options)
}

// HDBSCANContext is [HDBSCAN] under a context.
func HDBSCANContext(ctx context.Context, X mat.Matrix, options *HDBSCANOptions) (_ *HDBSCANResult, err error) {
	defer intake.Named("HDBSCAN", &err)
	o := orDefault(options)
	x, _, err := intake.ReadMeasured(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	minSize := cmp.Or(o.MinClusterSize, min(5, x.Rows))
	minSamples := cmp.Or(o.MinSamples, minSize)
	if minSize < 2 || minSize > x.Rows {
		return nil, fmt.Errorf("MinClusterSize is %d, but must be from 2 to %d (the number of rows)", minSize, x.Rows)
	}
	if minSamples < 1 || minSamples > x.Rows {
		return nil, fmt.Errorf("MinSamples is %d, but must be from 1 to %d (the number of rows)", minSamples, x.Rows)
	}
	links, err := spanning.Tree(ctx, x, o.Metric, minSamples-1)
	if err != nil {
		return nil, err
	}
	tree := condense(mergesOf(links), minSize)
	r := &HDBSCANResult{rowNames: labeled.RowNames(X)}
	r.Labels, r.Probabilities = tree.label(tree.choose(o.Leaves))
	_, r.Sizes = renumber(r.Labels, len(tree.branches))
	return r, nil
}

// Tables describes the result for display.
func (r *HDBSCANResult) Tables() []labeled.Table {
	fit := orDefault(r)
	noise := len(fit.Labels)
	for _, size := range fit.Sizes {
		noise -= size
	}
	note := locale.Sprintf("Noise (label -1): %d of %d rows.", noise, len(fit.Labels))
	return partitionTables(locale.Text("HDBSCAN clusters"), note, fit.Labels, fit.Sizes, fit.rowNames)
}
