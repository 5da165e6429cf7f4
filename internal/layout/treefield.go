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

// groupSize nearby points share one list of the bodies that repel them.
const groupSize = 2 * lanes

// A treeField computes t-SNE's forces in up to three dimensions, in float32.
// The repulsion is Barnes and Hut's, unless it is asked to be exact.
type treeField struct {
	springs
	p     *affinity.Graph
	rows  []int32 // each point's number in p
	exact bool
	calls int // since the springs were arranged

	tree        *tree
	age         int       // in steps since the tree was built
	builtSpread float32   // of the points at that time
	lists       [][]int32 // by group
	totals      []float64 // by group
	out         forces[float32]
}

func newTreeField(p *affinity.Graph, y linalg.Matrix[float32], exact bool) *treeField {
	groups := parallel.Blocks(y.Rows, groupSize)
	f := &treeField{
		p: p, rows: ranking.Identity(y.Rows), exact: exact,
		tree: newTree(y.Rows, y.Cols), lists: make([][]int32, groups), totals: make([]float64, groups), out: newForces(y),
	}
	if exact {
		points := ranking.Identity(y.Rows)
		for group := range f.lists {
			f.lists[group] = points
		}
	}
	return f
}

func (f *treeField) regroup(ctx context.Context, y linalg.Matrix[float32], step int) (order []int32, err error) {
	// Neighbours find each other early, and then mostly stay together.
	const cachedRows = 4096
	if !f.exact && len(f.rows) > cachedRows && (step == 0 || step == 45 || step == 325) {
		if step == 0 {
			err = f.tree.build(ctx, y)
		}
		order, f.tree.order = f.tree.order, ranking.Identity(len(f.rows))
		permute(f.rows, order)
	}
	if err == nil && (step == 0 || order != nil) {
		f.calls, err = 0, f.arrange(ctx, f.p, f.rows)
	}
	return order, err
}

// outworn says whether the tree's shape and the lists should be made again. Points
// move little in a step, except while the layout grows.
func (f *treeField) outworn() bool {
	const oldest, growth = 30, 1.5
	const flat = 0.01 // within this spread, the kernel is the same everywhere
	return f.age == 0 || f.age >= oldest || f.tree.spread() > growth*f.builtSpread+flat
}

func (f *treeField) forces(ctx context.Context, y linalg.Matrix[float32]) (*forces[float32], error) {
	if err := f.tree.refit(ctx, y); err != nil {
		return nil, err
	}
	const allEdgesEvery = 7
	rebuild, allEdges := !f.exact && f.outworn(), f.exact || f.calls%allEdgesEvery == 0
	if rebuild {
		if err := f.tree.build(ctx, y); err != nil {
			return nil, err
		}
		f.age, f.builtSpread = 0, f.tree.spread()
	}
	f.age, f.calls = f.age+1, f.calls+1
	err := parallel.For(ctx, y.Rows, 16*groupSize, func(lo, hi int) {
		for at := lo; at < hi; at += groupSize {
			list, rows := &f.lists[at/groupSize], f.tree.order[at:min(at+groupSize, hi)]
			if rebuild {
				*list = f.tree.list((*list)[:0], boxAround(y, rows))
			}
			f.totals[at/groupSize] = f.repel(at, rows, *list)
		}
		f.pull(f.out.attraction, y, lo, hi, allEdges)
	})
	// Points very far apart could leave less than the rounding of their own terms.
	f.out.total = max(floats.Sum(f.totals), 1e-6)
	f.out.logTotal = math.Log(f.out.total)
	return &f.out, err
}

// repel sets the repulsion on a group's rows, which lie in the tree from the
// given place on, and returns their part of q's total.
func (f *treeField) repel(place int, rows, list []int32) (total float64) {
	var targets, sums bodyLanes
	for lane := range rows {
		b := &f.tree.bodies[place+lane]
		targets[0][lane], targets[1][lane], targets[2][lane] = b[0], b[1], b[2]
	}
	repel(&sums, &targets, f.tree.bodies, list, f.tree.dims)
	for lane, i := range rows {
		out := (*body)(f.out.repulsion.Data[int(i)*pointSize:])
		out[0], out[1], out[2] = sums[0][lane], sums[1][lane], sums[2][lane]
		total += float64(sums[3][lane]) - 1 // less the point itself
	}
	return total
}
