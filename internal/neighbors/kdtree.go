package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/ranking"
)

// suitsTree reports whether the data has so few columns that a k-d tree prunes
// enough to beat the sweep.
func (s *search) suitsTree() bool {
	const fewQueries = 64
	return s.metric != Cosine && s.query.n > fewQueries && s.ref.d <= 8 && s.ref.n >= 64<<s.ref.d
}

func (s *search) walkTree(ctx context.Context) error {
	tree, err := newKDTree(ctx, s.ref, s.metric)
	if err != nil {
		return err
	}
	return s.walk(ctx, tree)
}

func (s *search) walk(ctx context.Context, tree *kdTree) error {
	if !s.self {
		return s.eachQuery(ctx, nil, func(i int, best *shortlist) { tree.visit(0, s.query.row(i), -1, best) })
	}
	// In the tree's order, one query after another visits the same leaves.
	return s.eachQuery(ctx, tree.order, func(i int, best *shortlist) { tree.visit(0, s.query.row(i), int32(i), best) })
}

// A kdTree halves the rows again and again along their widest column.
type kdTree struct {
	metric Metric
	d      int
	order  []int32   // row indices, leaf by leaf
	data   []float64 // the rows in that order
	nodes  []kdNode
	boxes  []float64 // for each node, d lower and d upper limits
}

func newKDTree(ctx context.Context, p *points, metric Metric) (*kdTree, error) {
	t := &kdTree{metric: metric, d: p.d, order: ranking.Identity(p.n), data: make([]float64, 0, p.n*p.d)}
	if _, err := t.build(ctx, p, 0, p.n); err != nil {
		return nil, err
	}
	for _, i := range t.order {
		t.data = append(t.data, p.row(int(i))...)
	}
	return t, nil
}

type kdNode struct {
	lo, hi int32 // its part of order
	right  int32 // zero in a leaf; the left child is the next node
	column int32
	split  float64
	copies bool // a leaf of equal rows, in order of index
}

func (t *kdTree) box(node int32) (lower, upper []float64) {
	box := t.boxes[2*t.d*int(node):]
	return box[:t.d], box[t.d : 2*t.d]
}

func (t *kdTree) build(ctx context.Context, p *points, lo, hi int) (node int32, err error) {
	const leafSize = 16
	node, rows := int32(len(t.nodes)), t.order[lo:hi]
	t.nodes = append(t.nodes, kdNode{lo: int32(lo), hi: int32(hi)})
	t.boxes = append(append(t.boxes, p.row(int(rows[0]))...), p.row(int(rows[0]))...)
	lower, upper := t.box(node)
	for _, i := range rows {
		for c, v := range p.row(int(i)) {
			lower[c], upper[c] = min(lower[c], v), max(upper[c], v)
		}
	}
	widest := 0
	for c := range lower {
		if upper[c]-lower[c] > upper[widest]-lower[widest] {
			widest = c
		}
	}
	if lower[widest] == upper[widest] {
		slices.Sort(rows)
		t.nodes[node].copies = true
		return node, nil
	}
	if len(rows) <= leafSize {
		return node, ctx.Err()
	}
	split, left := splitRows(p, rows, widest)
	if _, err := t.build(ctx, p, lo, lo+left); err != nil {
		return 0, err
	}
	right, err := t.build(ctx, p, lo+left, hi)
	t.nodes[node].right, t.nodes[node].column, t.nodes[node].split = right, int32(widest), split
	return node, err
}

// splitRows moves the rows below a sampled median of the column to the front,
// and returns how many they are. Equal values stay together, so that copies end
// in one leaf. The column must not be constant.
func splitRows(p *points, rows []int32, column int) (split float64, left int) {
	var sample [15]float64
	for i := range sample {
		sample[i] = p.row(int(rows[i*len(rows)/len(sample)]))[column]
	}
	slices.Sort(sample[:])
	for split = sample[len(sample)/2]; ; split = math.Nextafter(split, math.Inf(1)) {
		for i, row := range rows {
			if p.row(int(row))[column] < split {
				rows[i], rows[left] = rows[left], row
				left++
			}
		}
		if left > 0 {
			return split, left
		}
	}
}

func (t *kdTree) visit(node int32, query []float64, skip int32, best *shortlist) {
	// No row of a box is nearer than its nearest corner or face.
	var nearest [8]float64
	lower, upper := t.box(node)
	for c, v := range query {
		nearest[c] = min(max(v, lower[c]), upper[c])
	}
	if t.beyond(query, nearest[:t.d], best.bound) {
		return
	}
	n := &t.nodes[node]
	if n.right != 0 {
		near, far := node+1, n.right
		if query[n.column] >= n.split {
			near, far = far, near
		}
		t.visit(near, query, skip, best)
		t.visit(far, query, skip, best)
		return
	}
	hi := int(n.hi)
	if n.copies && best.k > 0 {
		hi = min(hi, int(n.lo)+best.k+1)
	}
	for at := int(n.lo); at < hi; at++ {
		row := t.data[at*t.d:][:t.d]
		if t.order[at] != skip && !t.beyond(query, row, best.bound) {
			best.add(match{t.metric.Distance(query, row), t.order[at]})
		}
	}
}

// beyond is a quick test that a and b are surely farther apart than bound.
func (t *kdTree) beyond(a, b []float64, bound float64) bool {
	const rounding, underflow = 1 + 1e-12, 1e-300
	var sum float64
	if t.metric == Manhattan {
		for c, v := range a {
			sum += math.Abs(v - b[c])
		}
		return sum > bound*rounding
	}
	for c, v := range a {
		sum += (v - b[c]) * (v - b[c])
	}
	return sum > bound*bound*rounding+underflow
}
