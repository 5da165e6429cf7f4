package neighbors

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A Link leads from one row to another. Its reach is the greatest of their
// distance and their two core distances.
type Link struct {
	Reach, Distance float64
	From, To        int32
}

// Shorter orders links by reach. Reaches often tie, and the distance then
// decides, so that the order of the rows does not.
func (l Link) Shorter(other Link) bool {
	return l.Reach < other.Reach || l.Reach == other.Reach && l.Distance < other.Distance
}

// MaxForeignColumns is the most columns that a ForeignTree takes. With more it
// would prune too little.
const MaxForeignColumns = 12

// A ForeignTree finds the shortest link from a row to any group but its own.
type ForeignTree struct {
	*kdTree
	rows      *points
	core      []float64
	group     []int32
	leastCore []float64 // of each node
	nodeGroup []int32   // that all of a node's rows are in, or mixed
}

const mixed = -1

// NewForeignTree indexes the rows of x, for the Euclidean or Manhattan metric.
func NewForeignTree(ctx context.Context, x *mat.Dense, metric Metric, core []float64) (*ForeignTree, error) {
	rows := newPoints(x, metric)
	tree, err := newKDTree(ctx, rows, metric)
	if err != nil {
		return nil, err
	}
	count := len(tree.nodes)
	return &ForeignTree{kdTree: tree, rows: rows, core: core, leastCore: make([]float64, count), nodeGroup: make([]int32, count)}, nil
}

// Regroup says which group each row is in.
func (t *ForeignTree) Regroup(group []int32) {
	t.group = group
	for node, n := range slices.Backward(t.nodes) {
		least, shared := math.Inf(1), group[t.order[n.lo]]
		include := func(core float64, group int32) {
			if least = min(least, core); group != shared {
				shared = mixed
			}
		}
		if n.right == 0 {
			for _, i := range t.order[n.lo:n.hi] {
				include(t.core[i], group[i])
			}
		} else {
			include(t.leastCore[node+1], t.nodeGroup[node+1])
			include(t.leastCore[n.right], t.nodeGroup[n.right])
		}
		t.leastCore[node], t.nodeGroup[node] = least, shared
	}
}

// Shorten replaces best by the shortest link from its row to another group, if
// that is shorter.
func (t *ForeignTree) Shorten(best *Link) { t.shorten(0, t.rows.row(int(best.From)), best) }

func (t *ForeignTree) shorten(node int32, query []float64, best *Link) {
	group, core := t.group[best.From], t.core[best.From]
	if t.nodeGroup[node] == group {
		return
	}
	var nearest [MaxForeignColumns]float64
	lower, upper := t.box(node)
	for c, v := range query {
		nearest[c] = min(max(v, lower[c]), upper[c])
	}
	if t.longer(query, nearest[:t.d], max(core, t.leastCore[node]), best) {
		return
	}
	n := &t.nodes[node]
	if n.right != 0 {
		near, far := node+1, n.right
		if query[n.column] >= n.split {
			near, far = far, near
		}
		t.shorten(near, query, best)
		t.shorten(far, query, best)
		return
	}
	for at := int(n.lo); at < int(n.hi); at++ {
		j, row := t.order[at], t.data[at*t.d:][:t.d]
		if t.group[j] == group {
			continue
		}
		if cores := max(core, t.core[j]); !t.longer(query, row, cores, best) {
			distance := t.metric.Distance(query, row)
			if link := (Link{max(cores, distance), distance, best.From, j}); link.Shorter(*best) {
				*best = link
			}
		}
		if n.copies {
			return
		}
	}
}

// longer is a quick test that a link from a to b, whose reach is at least
// cores, is surely longer than best.
func (t *ForeignTree) longer(a, b []float64, cores float64, best *Link) bool {
	if cores == best.Reach {
		return t.beyond(a, b, best.Distance)
	}
	return cores > best.Reach || t.beyond(a, b, best.Reach)
}
