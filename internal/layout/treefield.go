package layout

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

const (
	// groupSize nearby points share one list of the bodies that repel them.
	groupLevel, groupSize = 4, 2 * lanes
	// As many groups make a region. The bodies far from it push all of a group's
	// points alike, so a point's work does not grow with their number.
	regionSize = groupSize * groupSize
)

// A treeField computes t-SNE's forces in up to three dimensions, in float32.
// The repulsion is Barnes and Hut's, unless it is asked to be exact.
type treeField struct {
	springs
	p     *affinity.Graph
	rows  []int32 // each point's number in p
	exact bool
	calls int // since the springs were arranged

	tree        *tree
	age         int     // in steps since the tree was built
	builtSpread float32 // of the points at that time
	builtTotal  float64
	lists       [][]int32 // by group
	distant     [][]int32 // by region
	totals      []float64 // by region
	out         forces[float32]
}

func newTreeField(d *Descent, y linalg.Matrix[float32], exact bool) *treeField {
	groups, regions := parallel.Blocks(y.Rows, groupSize), parallel.Blocks(y.Rows, regionSize)
	f := &treeField{
		springs: springs{width: lanes * (1 + int(d.Perplexity)/lanes)},
		p:       d.Joint, rows: ranking.Identity(y.Rows), exact: exact,
		tree: newTree(y.Rows, y.Cols), lists: make([][]int32, groups), distant: make([][]int32, regions),
		totals: make([]float64, regions), out: newForces(y),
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
// move little in a step, except while the layout grows, or its clusters do,
// which lowers q's total.
func (f *treeField) outworn() bool {
	const oldest, growth = 60, 1.5
	const flat = 0.01 // within this spread, the kernel is the same everywhere
	return f.age == 0 || f.age >= oldest || f.tree.spread() > growth*f.builtSpread+flat || growth*f.out.total < f.builtTotal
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
	err := parallel.For(ctx, y.Rows, regionSize, func(lo, hi int) {
		if rebuild {
			f.makeLists(y, lo, hi)
		}
		f.totals[lo/regionSize] = f.repel(lo, hi)
		f.pull(f.out.attraction, y, lo, hi, allEdges)
	})
	// Points very far apart could leave less than the rounding of their own terms.
	f.out.total = max(floats.Sum(f.totals), 1e-6)
	if f.out.logTotal = math.Log(f.out.total); rebuild {
		f.builtTotal = f.out.total
	}
	return &f.out, err
}

// makeLists makes those of the region at places lo to hi of the tree.
func (f *treeField) makeLists(y linalg.Matrix[float32], lo, hi int) {
	t, distant, near := f.tree, &f.distant[lo/regionSize], f.tree.root()
	if len(f.distant) > 1 && t.dims > 1 { // on a line the lists are short anyway
		reach := 64 * slices.Max(t.diagonals[t.first[groupLevel]:][lo/groupSize:parallel.Blocks(hi, groupSize)])
		*distant, near = t.divide((*distant)[:0], boxAround(y, t.order[lo:hi]), reach)
	}
	for at := lo; at < hi; at += groupSize {
		list := &f.lists[at/groupSize]
		*list = t.list((*list)[:0], near, boxAround(y, t.order[at:min(at+groupSize, hi)]))
	}
}

// repel sets the repulsion on a region's points, and returns their part of q's total.
func (f *treeField) repel(lo, hi int) (total float64) {
	t := f.tree
	var far, near bodyLanes
	if distant := f.distant[lo/regionSize]; len(distant) > 0 {
		t.push(&far, t.bodies[t.first[groupLevel]:][lo/groupSize:parallel.Blocks(hi, groupSize)], distant)
	}
	for at, g := lo, 0; at < hi; at, g = at+groupSize, g+1 {
		end := min(at+groupSize, hi)
		t.push(&near, t.bodies[at:end], f.lists[at/groupSize])
		for lane, i := range t.order[at:end] {
			out := f.out.repulsion.Data[int(i)*f.out.repulsion.Stride:]
			if out[0], out[1] = near[0][lane]+far[0][g], near[1][lane]+far[1][g]; t.dims > 2 {
				out[2] = near[2][lane] + far[2][g]
			}
			total += float64(near[3][lane]+far[3][g]) - 1 // less the point itself
		}
	}
	return total
}

// push sets the sums for up to groupSize targets, from the listed nodes.
func (t *tree) push(sums *bodyLanes, targets []body, nodes []int32) {
	var byAxis bodyLanes
	for lane := range targets {
		b := &targets[lane]
		byAxis[0][lane], byAxis[1][lane], byAxis[2][lane] = b[0], b[1], b[2]
	}
	repel(sums, &byAxis, t.bodies, nodes, t.dims)
}
