package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/spanning"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Linkage is a way to measure the distance between two clusters.
type Linkage int

const (
	// Ward is the root of twice the rise in the sum of squares that merging them
	// would bring, as in SciPy and R's ward.D2. It is the default.
	Ward Linkage = iota
	// Average is the mean distance between their rows.
	Average
	// Complete is the greatest distance between their rows.
	Complete
	// Single is the least distance between their rows.
	Single
)

// String returns the name of the linkage.
func (l Linkage) String() string {
	if l < Ward || l > Single {
		return fmt.Sprintf("Linkage(%d)", int(l))
	}
	return [...]string{"Ward", "Average", "Complete", "Single"}[l]
}

// HierarchicalOptions are the settings of [Hierarchical].
type HierarchicalOptions struct {
	// Linkage measures the distances between clusters. The default is Ward.
	Linkage Linkage
	// Metric measures the distances between rows. The default is Euclidean, which
	// Ward needs; it takes a Precomputed table to hold Euclidean distances.
	Metric Metric
}

// Merge is a step of hierarchical clustering.
type Merge = labeled.Merge

// HierarchicalResult holds a tree of clusters, and one cut through it.
type HierarchicalResult struct {
	// Labels has each row's cluster.
	Labels []int
	// Sizes has the number of rows in each cluster.
	Sizes []int
	// Merges is the whole tree, lowest first, as SciPy's linkage lists it.
	Merges []Merge

	options  HierarchicalOptions
	rowNames []string
}

// Hierarchical starts with each row alone, merges the two nearest clusters until
// one is left, and labels the rows by the stage at which there were k.
// display.Dendrogram draws the result. Time grows with the square of the n rows.
// Average and Complete need 8n² bytes; Ward and Single can do with linear memory.
func Hierarchical(X mat.Matrix, k int, options *HierarchicalOptions) (*HierarchicalResult, error) {
	return HierarchicalContext(context.Background(), X, k, options)
}

// HierarchicalContext is [Hierarchical] under a context.
func HierarchicalContext(ctx context.Context, X mat.Matrix, k int, options *HierarchicalOptions) (_ *HierarchicalResult, err error) {
	defer intake.Named("Hierarchical", &err)
	o := orDefault(options)
	switch {
	case o.Linkage < Ward || o.Linkage > Single:
		return nil, fmt.Errorf("the linkage is %v, but must be Ward, Average, Complete or Single", o.Linkage)
	case o.Linkage == Ward && (o.Metric == Cosine || o.Metric == Manhattan):
		return nil, fmt.Errorf("the metric is %v, but Ward's linkage needs Euclidean distances; set Linkage to Average or Complete", o.Metric)
	}
	x, _, err := intake.ReadMeasured(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	if err := checkCount(k, x.Rows); err != nil {
		return nil, err
	}
	links, err := o.links(ctx, x)
	if err != nil {
		return nil, err
	}
	r := &HierarchicalResult{Merges: mergesOf(links), options: o, rowNames: labeled.RowNames(X)}
	if r.rowNames == nil && o.Metric == Precomputed {
		r.rowNames = labeled.ColumnNames(X)
	}
	r.Labels, r.Sizes = cut(r.Merges, k)
	return r, nil
}

// links returns the merges, lowest first, each as a link between a row of either side.
func (o HierarchicalOptions) links(ctx context.Context, x linalg.Dense) ([]spanning.Link, error) {
	if o.Linkage == Single {
		return spanning.Tree(ctx, x, o.Metric, 0)
	}
	return agglomerate(ctx, x, o)
}

func mergesOf(links []spanning.Link) []Merge {
	n := len(links) + 1
	joined, merges := graph.NewComponents(n), make([]Merge, len(links))
	node, size := identity(n), slices.Repeat([]int{1}, n) // of each root
	for m, link := range links {
		a, b := joined.Root(int(link.From)), joined.Root(int(link.To))
		merges[m] = Merge{Left: min(node[a], node[b]), Right: max(node[a], node[b]), Height: link.Reach, Size: size[a] + size[b]}
		joined.Join(a, b)
		root := joined.Root(a)
		node[root], size[root] = n+m, merges[m].Size
	}
	return merges
}

// cut labels the rows as they stand before the last k-1 merges.
func cut(merges []Merge, k int) (labels, sizes []int) {
	n := len(merges) + 1
	top := identity(2*n - k)
	for m, merge := range slices.Backward(merges[:n-k]) {
		top[merge.Left], top[merge.Right] = top[n+m], top[n+m]
	}
	labels = slices.Clone(top[:n])
	_, sizes = renumber(labels, len(top))
	return labels, sizes
}

// Cut returns the same tree, cut into k clusters.
func (r *HierarchicalResult) Cut(k int) (_ *HierarchicalResult, err error) {
	defer intake.Named("Hierarchical.Cut", &err)
	other := orDefault(r)
	if len(other.Merges) == 0 {
		return nil, intake.ErrNotFitted
	}
	if err := checkCount(k, len(other.Merges)+1); err != nil {
		return nil, err
	}
	other.Labels, other.Sizes = cut(other.Merges, k)
	return &other, nil
}

// CutAt returns the same tree, cut so that no merge above height is made.
func (r *HierarchicalResult) CutAt(height float64) (*HierarchicalResult, error) {
	if math.IsNaN(height) {
		return nil, fmt.Errorf("Hierarchical.CutAt: the height is %v, but must be a number", height)
	}
	k := 1
	for _, merge := range orDefault(r).Merges {
		if merge.Height > height {
			k++
		}
	}
	return r.Cut(k)
}

// Tree gives display.Dendrogram the merges and the cut.
func (r *HierarchicalResult) Tree() labeled.Tree {
	fit := orDefault(r)
	return labeled.Tree{Merges: fit.Merges, Clusters: fit.Labels, RowNames: fit.rowNames}
}

// Tables describes the result for display.
func (r *HierarchicalResult) Tables() []labeled.Table {
	fit := orDefault(r)
	note := locale.Sprintf("%v linkage, %v distances.", fit.options.Linkage, fit.options.Metric)
	return partitionTables(locale.Text("Hierarchical clusters"), note, fit.Labels, fit.Sizes, fit.rowNames)
}
