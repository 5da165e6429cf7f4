package layout

import (
	"context"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

const bodySize = 4

// toPoints returns a layout of up to three dimensions as the kernels take it: a
// point has two numbers, or for three dimensions four, of which those not used are zero.
func toPoints(y linalg.Dense) linalg.Matrix[float32] { return convert[float32](y, (y.Cols+1)&^1) }

// A body is a point, or the centre of several: three coordinates and a count.
type body [bodySize]float32

// A box bounds some points.
type box struct{ lower, upper [3]float32 }

func boxAround(y linalg.Matrix[float32], rows []int32) (b box) {
	for c := range y.Cols {
		b.lower[c], b.upper[c] = extent(y, c, rows)
	}
	return b
}

// A tree is a complete binary k-d tree over a layout. Node j of level l holds
// places j·2ˡ up to (j+1)·2ˡ of order, so level 0 is the points themselves.
type tree struct {
	dims   int
	order  []int32 // the row at each place
	first  []int32 // each level's first node, and at the end the number of nodes
	bodies []body  // by node
	// diagonals holds the squared diagonal of each node's box when it was built.
	diagonals []float32
	keys      []ranking.Key // scratch, by place
}

func newTree(n, dims int) *tree {
	t := &tree{dims: dims, order: ranking.Identity(n), first: []int32{0, int32(n)}, keys: make([]ranking.Key, n)}
	for count := n; count > 1; {
		count = (count + 1) / 2
		t.first = append(t.first, t.first[len(t.first)-1]+int32(count))
	}
	nodes := t.first[len(t.first)-1]
	t.bodies, t.diagonals = memory.Make[body](int(nodes)), memory.Make[float32](int(nodes))
	return t
}

func (t *tree) top() int            { return len(t.first) - 2 }
func (t *tree) width(level int) int { return int(t.first[level+1] - t.first[level]) }

// blockLevel is the level of the subtrees that threads take whole.
const blockLevel = 9

// build sorts the points into the tree, and fits it to them.
func (t *tree) build(ctx context.Context, y linalg.Matrix[float32]) error {
	lowest := min(blockLevel, t.top())
	for level := t.top(); level >= lowest; level-- {
		if err := parallel.For(ctx, t.width(level), 1, func(j, _ int) { t.split(y, level, j, level == lowest) }); err != nil {
			return err
		}
	}
	return t.refit(ctx, y)
}

// split divides a node's points between its children along its widest axis, and
// if deep goes on to divide theirs.
func (t *tree) split(y linalg.Matrix[float32], level, j int, deep bool) {
	lo, half := j<<level, 1<<(level-1)
	rows := t.order[lo:min(lo+2*half, len(t.order))]
	var diagonal, widest, origin float32
	axis := 0
	for c := range t.dims {
		lower, upper := extent(y, c, rows)
		diagonal += (upper - lower) * (upper - lower)
		if upper-lower > widest {
			axis, widest, origin = c, upper-lower, lower
		}
	}
	t.diagonals[int(t.first[level])+j] = diagonal
	if level == 1 {
		return
	}
	keys := t.keys[lo:][:len(rows)]
	for at, i := range rows {
		keys[at] = ranking.NewKey(y.At(int(i), axis)-origin, i)
	}
	ranking.SelectLeast(keys, half)
	for at, key := range keys {
		rows[at] = key.Index()
	}
	if deep {
		t.split(y, level-1, 2*j, true)
		if len(rows) > half {
			t.split(y, level-1, 2*j+1, true)
		}
	}
}

// extent returns the least and greatest of a column over the rows.
func extent(y linalg.Matrix[float32], c int, rows []int32) (lower, upper float32) {
	// Integers that sort as the floats do need no branches and no care for NaN.
	flip := func(bits int32) int32 { return bits ^ int32(uint32(bits>>31)>>1) }
	lo, hi, column, stride := int32(math.MaxInt32), int32(math.MinInt32), y.Data[c:], y.Stride
	for _, i := range rows {
		v := flip(int32(math.Float32bits(column[int(i)*stride])))
		lo, hi = min(lo, v), max(hi, v)
	}
	return math.Float32frombits(uint32(flip(lo))), math.Float32frombits(uint32(flip(hi)))
}

// refit moves every body to the centre of its points, keeping the tree's shape.
func (t *tree) refit(ctx context.Context, y linalg.Matrix[float32]) error {
	const levels = 10
	err := parallel.For(ctx, len(t.order), 1<<levels, func(lo, hi int) {
		bodies, data, stride := t.bodies[lo:hi], y.Data, y.Stride
		for at, i := range t.order[lo:hi] {
			b, point := &bodies[at], data[int(i)*stride:]
			if b[0], b[1], b[3] = point[0], point[1], 1; stride > 2 {
				b[2] = point[2]
			}
		}
		for level := 1; level <= min(levels, t.top()); level++ {
			t.merge(level, lo>>level, (hi-1)>>level+1)
		}
	})
	for level := levels + 1; level <= t.top(); level++ {
		t.merge(level, 0, t.width(level))
	}
	return err
}

// merge computes nodes lo to hi of a level from their children.
func (t *tree) merge(level, lo, hi int) {
	children, parents := t.bodies[t.first[level-1]:t.first[level]], t.bodies[t.first[level]:]
	for j := lo; j < hi; j++ {
		a, p := &children[2*j], &parents[j]
		if 2*j+1 == len(children) {
			*p = *a
			continue
		}
		b := &children[2*j+1]
		count := a[3] + b[3]
		share := b[3] / count
		p[0], p[1], p[2], p[3] = a[0]+share*(b[0]-a[0]), a[1]+share*(b[1]-a[1]), a[2]+share*(b[2]-a[2]), count
	}
}

// spread returns roughly the mean squared distance of the points from their centre.
func (t *tree) spread() (sum float32) {
	level, root := max(t.top()-5, 0), &t.bodies[len(t.bodies)-1]
	for _, b := range t.bodies[t.first[level]:t.first[level+1]] {
		for c := range t.dims {
			sum += b[3] * (b[c] - root[c]) * (b[c] - root[c])
		}
	}
	return sum / root[3]
}
