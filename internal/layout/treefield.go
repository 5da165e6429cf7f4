package layout

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

const (
	// groupSize nearby points share one list of the bodies that repel them.
	groupSize = 2 * lanes
	// Points move little in a step, so the tree's shape and the lists serve for
	// several; the bodies follow their points at every step.
	rebuildEvery = 10
)

// A treeField computes t-SNE's forces in up to three dimensions, in float32.
// The repulsion is Barnes and Hut's, unless it is asked to be exact.
type treeField struct {
	given  *affinity.Graph
	p      *affinity.Graph // given, renumbered
	rows   []int32         // each point's number in given
	tree   *tree
	exact  bool
	calls  int
	lists  [][]int32 // by group
	totals []float64 // by group
	out    forces[float32]
}

func newTreeField(p *affinity.Graph, y linalg.Matrix[float32], exact bool) *treeField {
	groups := parallel.Blocks(y.Rows, groupSize)
	f := &treeField{given: p, p: p, rows: ranking.Identity(y.Rows), tree: newTree(y.Rows, y.Cols), exact: exact, lists: make([][]int32, groups), totals: make([]float64, groups), out: newForces(y)}
	if exact {
		points := ranking.Identity(y.Rows)
		for group := range f.lists {
			f.lists[group] = points
		}
	}
	return f
}

func (f *treeField) regroup(ctx context.Context, step int) ([]int32, error) {
	// Neighbours find each other early, and then mostly stay together.
	const cachedRows = 4096
	if f.exact || len(f.rows) <= cachedRows || step != 1 && step != 41 && step != 321 {
		return nil, nil
	}
	order := f.tree.order
	f.tree.order = ranking.Identity(len(order))
	permute(f.rows, order)
	place := make([]int32, len(order))
	for at, i := range f.rows {
		place[i] = int32(at)
	}
	if f.p == f.given {
		f.p = new(affinity.Graph)
	}
	return order, affinity.Renumber(ctx, f.p, f.given, f.rows, place)
}

func (f *treeField) forces(ctx context.Context, y linalg.Matrix[float32]) (*forces[float32], error) {
	rebuild, update := !f.exact && f.calls%rebuildEvery == 0, f.tree.refit
	if f.calls++; rebuild {
		update = f.tree.build
	}
	if err := update(ctx, y); err != nil {
		return nil, err
	}
	err := parallel.For(ctx, y.Rows, 8*groupSize, func(lo, hi int) {
		for at := lo; at < hi; at += groupSize {
			rows := f.tree.order[at:min(at+groupSize, hi)]
			list := &f.lists[at/groupSize]
			if rebuild {
				var target box
				for c := range y.Cols {
					target.lower[c], target.upper[c] = extent(y.Data[c:], rows)
				}
				*list = f.tree.list((*list)[:0], target)
			}
			f.totals[at/groupSize] = f.repel(at, rows, *list)
		}
		for i := lo; i < hi; i++ {
			index, weight := f.p.Row(i)
			attract((*body)(f.out.attraction.Data[i*pointSize:]), (*body)(y.Data[i*pointSize:]), y.Data, index, weight)
		}
	})
	// Points very far apart could leave less than the rounding of their own terms.
	f.out.total = max(floats.Sum(f.totals), 1e-6)
	f.out.logTotal = math.Log(f.out.total)
	return &f.out, err
}

// repel sets the repulsion on the given rows, which lie in the tree from the
// given place on, and returns their part of q's total.
func (f *treeField) repel(place int, rows, list []int32) (total float64) {
	for lo := 0; lo < len(rows); lo += lanes {
		part := rows[lo:min(lo+lanes, len(rows))]
		var targets, sums bodyLanes
		for lane := range part {
			b := &f.tree.bodies[place+lo+lane]
			targets[0][lane], targets[1][lane], targets[2][lane] = b[0], b[1], b[2]
		}
		repel(&sums, &targets, f.tree.bodies, list, f.tree.dims)
		for lane, i := range part {
			out := (*body)(f.out.repulsion.Data[int(i)*pointSize:])
			out[0], out[1], out[2] = sums[0][lane], sums[1][lane], sums[2][lane]
			total += float64(sums[3][lane]) - 1 // less the point itself
		}
	}
	return total
}

func (f *treeField) strain(y linalg.Matrix[float32], lo, hi int) (sum float64) {
	for i := lo; i < hi; i++ {
		index, weight := f.p.Row(i)
		sum += float64(strain((*body)(y.Data[i*pointSize:]), y.Data, index, weight))
	}
	return sum * math.Ln2
}
