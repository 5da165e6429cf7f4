package dimred

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/neighbors"
)

// neighborhood is the rule by which Isomap and LLE choose a row's neighbours.
type neighborhood struct {
	count  int // 0 if the radius decides
	radius float64
	metric Metric
}

func (h neighborhood) String() string {
	if h.count == 0 {
		return fmt.Sprintf("a radius of %v", h.radius)
	}
	return fmt.Sprintf("%d neighbours", h.count)
}

// note describes a fit on this graph, under its table.
func (h neighborhood) note(reconstructionError float64) string {
	if h.count == 0 {
		return locale.Sprintf("A graph with a radius of %v; reconstruction error %.4g.", h.radius, reconstructionError)
	}
	return locale.Sprintf("A graph with %d neighbours; reconstruction error %.4g.", h.count, reconstructionError)
}

// neighborCount returns the Neighbors option, or else the default that fits.
func neighborCount(option, usual, rows int) (int, error) {
	if option == 0 {
		return min(usual, rows-1), nil
	}
	if option < 1 || option >= rows {
		return 0, fmt.Errorf("the number of Neighbors is %d, but must be from 1 to %d (the number of rows less one)", option, rows-1)
	}
	return option, nil
}

// find lists the neighbours among fitted of each row of query or, if that is
// nil, of each row of fitted.
func (h neighborhood) find(ctx context.Context, fitted linalg.Dense, query *mat.Dense) (*neighbors.Lists, error) {
	if h.count == 0 {
		return neighbors.Within(ctx, linalg.ToMat(fitted), query, h.radius, h.metric)
	}
	return neighbors.Nearest(ctx, linalg.ToMat(fitted), query, h.count, h.metric)
}

// findConnected lists the neighbours of each row. If they do not join all rows,
// the error says which setting would.
func (h neighborhood) findConnected(ctx context.Context, in input) (*neighbors.Lists, error) {
	lists, err := h.find(ctx, in.Dense, nil)
	if err != nil {
		return nil, err
	}
	parts := graph.NewComponents(in.Rows)
	for i := range in.Rows {
		index, _ := lists.Row(i)
		for _, j := range index {
			parts.Join(i, int(j))
		}
	}
	if parts.Count() == 1 {
		return lists, nil
	}

	fault := fmt.Sprintf("falls into %d components, with no path between them (the largest has %d of the %d rows)", parts.Count(), parts.Largest(), in.Rows)
	var advice string
	if h.count == 0 {
		advice, err = h.adviseRadius(ctx, in)
	} else {
		advice, err = h.adviseCount(ctx, in, parts)
	}
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("with %v the graph %s; %s, or embed each group on its own", h, fault, advice)
}

// adviseCount finds the fewest neighbours that join the parts. It gives up where
// the search would take much longer than the user expects an error to.
func (h neighborhood) adviseCount(ctx context.Context, in input, parts *graph.Components) (string, error) {
	most := min(max((1<<23)/in.Rows, 2*h.count), in.Rows-1)
	for h.count < most {
		tried := h.count
		h.count = min(4*tried, most)
		lists, err := h.find(ctx, in.Dense, nil)
		if err != nil {
			return "", err
		}
		for rank := tried; rank < h.count; rank++ {
			for i := range in.Rows {
				parts.Join(i, int(lists.Index[lists.Start[i]+rank]))
			}
			if parts.Count() == 1 {
				return fmt.Sprintf("%d neighbours join them: set Neighbors to that or more", rank+1), nil
			}
		}
	}
	return fmt.Sprintf("even %d neighbours do not join them: use UMAP or t-SNE", most), nil
}

// adviseRadius finds the least radius that joins all rows, which is the longest
// edge of their minimum spanning tree.
func (h neighborhood) adviseRadius(ctx context.Context, in input) (string, error) {
	table := in.Dense
	if h.metric != Precomputed {
		distances, err := DistancesContext(ctx, linalg.ToMat(in.Dense), h.metric)
		if err != nil {
			return "", err
		}
		table = linalg.FromMat(distances)
	}
	var longest float64
	gap := slices.Clone(table.Row(0)) // from the tree so far; NaN once in it
	for next := 0; next >= 0 && ctx.Err() == nil; {
		longest, gap[next] = max(longest, gap[next]), math.NaN()
		row, least := table.Row(next), math.Inf(1)
		next = -1
		for j := range gap {
			if gap[j] = min(gap[j], row[j]); gap[j] < least {
				next, least = j, gap[j]
			}
		}
	}
	// Rounded up, so that the printed value is enough.
	digit := math.Pow(10, math.Floor(math.Log10(longest))-2)
	return fmt.Sprintf("a radius of %.3g joins them: set Radius to that or more", digit*math.Ceil(longest/digit+1e-6)), ctx.Err()
}
