// Package spanning finds the shortest tree that joins the rows of a matrix, in
// linear memory. It is the ground of single linkage and of HDBSCAN.
//
// The method is Borůvka's: in each round, every group of rows takes its shortest
// link to another group. Most of those are in the rows' lists of neighbours, and
// only a row that might have a shorter one searches further.
package spanning

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Link is an edge of the tree.
type Link = neighbors.Link

// none is the To of a link that only states a length.
const none = -1

var endless = Link{Reach: math.Inf(1), Distance: math.Inf(1), To: none}

// Tree returns the links that join the rows of x with the least total reach,
// shortest first. A row's core distance is that to its coreRank-th nearest other
// row, so with coreRank 0 a link's reach is its distance. x has two rows or more.
func Tree(ctx context.Context, x linalg.Dense, metric neighbors.Metric, coreRank int) ([]Link, error) {
	f, err := newForest(ctx, x, metric, coreRank)
	if err != nil {
		return nil, err
	}
	for f.joined.Count() > 1 {
		if err := f.round(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(f.links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.Reach, b.Reach), cmp.Compare(a.Distance, b.Distance))
	})
	return f.links, nil
}

// A forest is the tree as far as it is known.
type forest struct {
	lists  *neighbors.Lists
	core   []float64
	search searcher

	links  []Link
	joined *graph.Components
	group  []int32
	// floor is, for each row, no longer than its links to other groups beyond
	// those in its list. Unless its To is none, it is a real link.
	floor []Link
	best  []Link // the shortest known link out of each group
}

func newForest(ctx context.Context, x linalg.Dense, metric neighbors.Metric, coreRank int) (*forest, error) {
	const spare = 8 // neighbours beyond the core, which save searches
	n := x.Rows
	lists, err := neighbors.Nearest(ctx, linalg.ToMat(x), nil, min(coreRank+spare, n-1), metric)
	if err != nil {
		return nil, err
	}
	f := &forest{
		lists: lists, core: make([]float64, n), joined: graph.NewComponents(n),
		group: make([]int32, n), floor: make([]Link, n), best: make([]Link, n),
	}
	for i := range n {
		_, distances := lists.Row(i)
		if coreRank > 0 {
			f.core[i] = distances[coreRank-1]
		}
		last := distances[len(distances)-1]
		f.floor[i] = Link{Reach: last, Distance: last, To: none}
	}
	f.search, err = newSearcher(ctx, x, metric, f.core)
	return f, err
}

// round joins each group to another. The largest, whose search would cost most,
// leaves that to the others.
func (f *forest) round(ctx context.Context) error {
	largest := f.regroup()
	if err := f.offerKnown(ctx); err != nil {
		return err
	}
	// Searching in batches lets the links found early spare later rows.
	const batchRows = 3072
	var batch []Link
	for i, group := range f.group {
		if best := f.best[group]; group != largest && f.floor[i].Shorter(best) {
			batch = append(batch, Link{Reach: best.Reach, Distance: best.Distance, From: int32(i), To: none})
		}
		if len(batch) == batchRows || len(batch) > 0 && i == len(f.group)-1 {
			if err := f.search.shorten(ctx, batch); err != nil {
				return err
			}
			for _, link := range batch {
				f.floor[link.From] = link
				f.offer(link)
			}
			batch = batch[:0]
		}
	}
	for i, link := range f.best {
		if f.group[i] != int32(i) || int32(i) == largest {
			continue
		}
		if link.To == none {
			return neighbors.ErrOverflow
		}
		if f.joined.Root(int(link.From)) != f.joined.Root(int(link.To)) {
			f.joined.Join(int(link.From), int(link.To))
			f.links = append(f.links, link)
		}
	}
	return progress.Report(ctx, "spanning tree", len(f.links), len(f.group)-1)
}

// regroup starts a round, and returns the largest group.
func (f *forest) regroup() (largest int32) {
	sizes := make([]int, len(f.group))
	for i := range f.group {
		f.group[i], f.best[i] = int32(f.joined.Root(i)), endless
		sizes[f.group[i]]++
	}
	f.search.regroup(f.group)
	return int32(slices.Index(sizes, slices.Max(sizes)))
}

// offerKnown offers each row's links from its list and its last search.
func (f *forest) offerKnown(ctx context.Context) error {
	type links = []Link
	return parallel.Fold(ctx, len(f.group), 2048, func(part *links, lo, hi int) {
		*part = (*part)[:0]
		for i := lo; i < hi; i++ {
			*part = append(*part, f.shortestKnown(i))
		}
	}, func(part *links) {
		for _, link := range *part {
			f.offer(link)
		}
	})
}

func (f *forest) shortestKnown(i int) Link {
	best := endless
	if found := f.floor[i]; found.To != none && f.group[found.To] != f.group[i] {
		best = found
	}
	index, distances := f.lists.Row(i)
	for e, j := range index {
		if distances[e] > best.Reach {
			break
		}
		if f.group[j] == f.group[i] {
			continue
		}
		if link := newLink(f.core, int32(i), j, distances[e]); link.Shorter(best) {
			best = link
		}
	}
	return best
}

func (f *forest) offer(link Link) {
	if best := &f.best[f.group[link.From]]; link.To != none && link.Shorter(*best) {
		*best = link
	}
}

func newLink(core []float64, from, to int32, distance float64) Link {
	return Link{Reach: max(distance, core[from], core[to]), Distance: distance, From: from, To: to}
}
