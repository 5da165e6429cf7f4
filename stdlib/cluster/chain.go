package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/internal/spanning"
)

// clusters are what is left to merge. Each goes by the number of its last row.
// Gaps are in units, and squared for Ward.
type clusters interface {
	// nearest returns the first of the clusters nearest to a.
	nearest(a int) (b int, gap float64)
	// merge moves a into b, which is the greater.
	merge(a, b int)
}

// agglomerate returns the merges of Ward's, average or complete linkage, lowest first.
func agglomerate(ctx context.Context, x linalg.Dense, o HierarchicalOptions) ([]spanning.Link, error) {
	scale, err := unitScale(ctx, x, o.Metric)
	if err != nil {
		return nil, err
	}
	remaining, err := newClusters(ctx, x, scale, o)
	if err != nil {
		return nil, err
	}
	links, err := followChains(ctx, remaining, x.Rows)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(links, func(a, b spanning.Link) int { return cmp.Compare(a.Reach, b.Reach) })
	for i := range links {
		if o.Linkage == Ward {
			links[i].Reach = math.Sqrt(links[i].Reach)
		}
		if links[i].Reach /= scale; math.IsInf(links[i].Reach, 1) {
			return nil, neighbors.ErrOverflow
		}
	}
	return links, nil
}

// newClusters chooses between a table of all gaps, and Ward's centroids. Those
// need no memory, but their cost grows with the columns.
func newClusters(ctx context.Context, x linalg.Dense, scale float64, o HierarchicalOptions) (clusters, error) {
	const narrow, bytesWorthAColumn = 16, 64 << 20
	bytes := 8 * float64(x.Rows) * float64(x.Rows)
	hasCentroids := o.Linkage == Ward && o.Metric == Euclidean
	if hasCentroids && (x.Cols <= narrow || bytes > bytesWorthAColumn*float64(x.Cols)) {
		return newCentroids(x, scale), nil
	}
	switch err := memory.Check(bytes, fmt.Sprintf("the table of all pairs of %d rows", x.Rows)); {
	case err == nil:
		return newGapTable(ctx, x, o)
	case hasCentroids:
		return newCentroids(x, scale), nil
	default:
		return nil, fmt.Errorf("%w; Ward's and single linkage of the rows themselves need no table", err)
	}
}

// followChains walks from cluster to nearest cluster until two are each other's
// nearest. Under these linkages such a pair will be merged whatever happens elsewhere.
func followChains(ctx context.Context, remaining clusters, n int) (links []spanning.Link, err error) {
	type step struct {
		cluster int
		gap     float64 // from the step before
	}
	var chain []step
	seen := make([]bool, n) // on the chain, or merged away
	for first := 0; len(links) < n-1; {
		if len(chain) == 0 {
			first += slices.Index(seen[first:], false)
			chain, seen[first] = append(chain, step{first, math.Inf(1)}), true
		}
		last := chain[len(chain)-1]
		next, gap := remaining.nearest(last.cluster)
		// Only rounding can make an earlier cluster of the chain look nearer.
		if gap < last.gap && !seen[next] {
			chain, seen[next] = append(chain, step{next, gap}), true
			continue
		}
		if len(chain) == 1 {
			return nil, neighbors.ErrOverflow
		}
		a, b := min(last.cluster, chain[len(chain)-2].cluster), max(last.cluster, chain[len(chain)-2].cluster)
		chain, seen[b] = chain[:len(chain)-2], false
		remaining.merge(a, b)
		links = append(links, spanning.Link{Reach: last.gap, From: int32(a), To: int32(b)})
		if err := progress.Report(ctx, "merging", len(links), n-1); err != nil {
			return nil, err
		}
	}
	return links, nil
}
