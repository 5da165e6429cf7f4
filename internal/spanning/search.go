package spanning

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// A searcher looks among all rows for links out of a group.
type searcher interface {
	regroup(group []int32)
	// shorten replaces each link by the shortest from the same row to another
	// group, if that is shorter.
	shorten(ctx context.Context, links []Link) error
}

func newSearcher(ctx context.Context, x linalg.Dense, metric neighbors.Metric, core []float64) (searcher, error) {
	if x.Cols <= neighbors.MaxForeignColumns && (metric == neighbors.Euclidean || metric == neighbors.Manhattan) {
		tree, err := neighbors.NewForeignTree(ctx, linalg.ToMat(x), metric, core)
		return treeSearcher{tree}, err
	}
	ruler, err := pairwise.NewRuler(ctx, x, metric)
	return &tileSearcher{x: x, metric: metric, ruler: ruler, core: core}, err
}

type treeSearcher struct{ tree *neighbors.ForeignTree }

func (s treeSearcher) regroup(group []int32) { s.tree.Regroup(group) }

func (s treeSearcher) shorten(ctx context.Context, links []Link) error {
	return parallel.For(ctx, len(links), 32, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.tree.Shorten(&links[i])
		}
	})
}

// A tileSearcher rules out rows by matrix products, and measures the rest exactly.
type tileSearcher struct {
	x      linalg.Dense
	metric neighbors.Metric
	ruler  *pairwise.Ruler
	core   []float64
	group  []int32
}

func (s *tileSearcher) regroup(group []int32) { s.group = group }

func (s *tileSearcher) shorten(ctx context.Context, links []Link) error {
	queries := linalg.New[float64](len(links), s.x.Cols)
	for i, link := range links {
		copy(queries.Row(i), s.x.Row(int(link.From)))
	}
	ruler, err := s.ruler.From(ctx, queries)
	if err != nil {
		return err
	}
	return pairwise.Scan(progress.Silent(ctx), "", len(links), s.x.Rows, ruler.Squares, func(tile linalg.Dense, i, j int) {
		for r := range tile.Rows {
			s.sift(&links[i+r], tile.Row(r), j)
		}
	})
}

// sift offers best the rows from first on, given their squared distances in units.
func (s *tileSearcher) sift(best *Link, squares []float64, first int) {
	group, limit := s.group[best.From], s.limit(best)
	for c, square := range squares {
		j := first + c
		if square > limit || s.group[j] == group || s.core[j] > best.Reach {
			continue
		}
		distance := s.distance(int(best.From), j)
		if link := newLink(s.core, best.From, int32(j), distance); link.Shorter(*best) {
			*best = link
			limit = s.limit(best)
		}
	}
}

// limit is the square above which a row is surely out of best's reach.
func (s *tileSearcher) limit(best *Link) float64 {
	const rounding = 1 + 1e-8
	reach := best.Reach / s.ruler.Unit
	return reach * reach * rounding
}

func (s *tileSearcher) distance(i, j int) float64 {
	if s.metric == neighbors.Precomputed {
		return s.x.At(i, j)
	}
	return s.metric.Distance(s.x.Row(i), s.x.Row(j))
}
