package neighbors

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// Index finds the nearest of some fixed references for new rows. With many
// references it may miss a few, as Approximate does, but what it finds for a
// row never depends on the other rows of the query. It prepares itself at the
// first query, and is safe for concurrent use.
type Index struct {
	ref    linalg.Samples
	metric Metric
	seed   uint64

	preparing sync.Mutex
	sparse    *sparseRuler
	tree      *kdTree
	dense     *sketchedSearch // of the references among themselves
	cells     *cells          // nil if every reference is to be compared
}

// NewIndex keeps ref, which must not change. With Precomputed only its number
// of rows is used.
func NewIndex(ref linalg.Samples, metric Metric, seed uint64) *Index {
	return &Index{ref: ref, metric: metric, seed: seed}
}

// Nearest returns the k references nearest to each row of query.
func (x *Index) Nearest(ctx context.Context, query linalg.Samples, k int) (*Lists, error) {
	if x.metric == Precomputed {
		return NearestOf(ctx, x.ref, &query, k, x.metric)
	}
	if err := x.prepare(ctx); err != nil {
		return nil, err
	}
	if x.sparse != nil {
		return x.sparse.find(ctx, &query, func(s *search) error { return s.wantNearest(k) })
	}
	return inDenseBlocks(x.ref, &query, func(query *mat.Dense) (*Lists, error) { return x.nearestDense(ctx, query, k) })
}

func (x *Index) prepare(ctx context.Context) error {
	x.preparing.Lock()
	defer x.preparing.Unlock()
	switch {
	case x.sparse != nil || x.tree != nil || x.dense != nil:
		return nil
	case x.ref.Sparse == nil:
		return x.prepareDense(ctx)
	}
	ruler, err := newSparseRuler(ctx, x.ref.Sparse, x.metric)
	if err == nil {
		x.sparse = ruler
	}
	return err
}

// prepareDense chooses the number of probes by the references' own neighbours.
func (x *Index) prepareDense(ctx context.Context) error {
	s, err := newSearch(linalg.ToMat(x.ref.Dense), nil, x.metric)
	if err != nil {
		return err
	}
	if s.suitsTree() {
		x.tree, err = newKDTree(ctx, s.ref, s.metric)
		return err
	}
	sketched, err := s.sketched(ctx)
	if err != nil {
		return err
	}
	if s.repaysCells(fewRows) {
		const usualNeighbors = 16
		if err := s.wantNearest(usualNeighbors); err != nil {
			return err
		}
		cells, err := sketched.newCells(ctx, rand.New(rand.NewPCG(x.seed, 0)), rowBudget(s.ref.n))
		if err != nil {
			return err
		}
		if err := cells.fillAnew(ctx); err != nil {
			return err
		}
		x.cells = cells
		s.lists = nil
	}
	x.dense = sketched
	return nil
}

func (x *Index) nearestDense(ctx context.Context, query *mat.Dense, k int) (_ *Lists, err error) {
	if x.tree != nil {
		return x.nearestInTree(ctx, query, k)
	}
	s := &sketchedSearch{
		search:    &search{ref: x.dense.ref, query: newPoints(query, x.metric), metric: x.metric, radius: math.Inf(1)},
		refSketch: x.dense.refSketch, center: x.dense.center, scale: x.dense.scale,
	}
	if err := s.wantNearest(k); err != nil {
		return nil, err
	}
	if s.querySketch, err = s.query.sketch(ctx, s.center, s.scale, s.metric); err != nil {
		return nil, err
	}
	near, err := s.answerFarQueries(ctx)
	switch {
	case err != nil || len(near) == 0:
	case x.cells == nil:
		err = s.sweepQueries(ctx, near)
	default:
		err = x.cells.probeFor(ctx, s, near)
	}
	if err != nil {
		return nil, err
	}
	return s.result()
}

func (x *Index) nearestInTree(ctx context.Context, query *mat.Dense, k int) (*Lists, error) {
	s, err := newNearestSearch(linalg.ToMat(x.ref.Dense), query, k, x.metric)
	if err != nil {
		return nil, err
	}
	if err := s.walk(ctx, x.tree); err != nil {
		return nil, err
	}
	return s.result()
}

// answerFarQueries compares with every reference those queries whose sketches
// could overflow, and returns the others.
func (s *sketchedSearch) answerFarQueries(ctx context.Context) (near []int32, err error) {
	for i := 0; i < s.query.n && ctx.Err() == nil; i++ {
		if s.metric == Cosine || euclidean(s.query.row(i), s.center)*s.scale < 0x1p55 {
			near = append(near, int32(i))
			continue
		}
		best := s.newShortlist()
		for j := range s.ref.n {
			best.add(match{s.distance(i, j), int32(j)})
		}
		_ = s.store(i, best.matches) // with k fixed it cannot fail
	}
	return near, ctx.Err()
}

// probeFor is probe for queries whose routes are not known.
func (c *cells) probeFor(ctx context.Context, s *sketchedSearch, queries []int32) error {
	routes, err := c.route(ctx, s.querySketch, queries, c.probes)
	if err != nil {
		return err
	}
	return c.probe(ctx, s, routes)
}
