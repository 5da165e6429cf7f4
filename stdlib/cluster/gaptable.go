package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// A gapTable holds the gaps between all clusters. A merge changes a row and a
// column, but writing a column misses the cache at every entry. So each row
// catches up with the merges when it is next read, from its own entries alone.
type gapTable struct {
	gaps    linalg.Dense
	linkage Linkage
	size    []float64
	live    []int32 // in order
	history []tableMerge
	applied []int // how much of the history each row has seen
}

type tableMerge struct {
	a, b              int32
	sizeA, sizeB, gap float64
}

// newGapTable measures in the units of unitScale, as the ruler does.
func newGapTable(ctx context.Context, x linalg.Dense, o HierarchicalOptions) (*gapTable, error) {
	n := x.Rows
	ruler, err := pairwise.NewRuler(ctx, x, o.Metric)
	if err != nil {
		return nil, err
	}
	gaps, err := linalg.NewLarge(ctx, n, n)
	if err != nil {
		return nil, err
	}
	t := &gapTable{gaps: gaps, linkage: o.Linkage, size: slices.Repeat([]float64{1}, n), live: ranking.Identity(n), applied: make([]int, n)}
	source := ruler.Distances
	if o.Linkage == Ward {
		source = ruler.Squares
	}
	if o.Metric == Euclidean && ruler.Unit < 1e9 && allWhole(x) {
		source = wholeGaps(ruler, o.Linkage == Ward)
	}
	return t, pairwise.Write(ctx, "distances", gaps, true, source)
}

func allWhole(x linalg.Dense) bool {
	for i := range x.Rows {
		if slices.ContainsFunc(x.Row(i), func(v float64) bool { return v != math.Trunc(v) }) {
			return false
		}
	}
	return true
}

// wholeGaps takes the rounding out of the distances between rows of whole numbers.
// It would break their many ties at random, and give another tree than SciPy's.
func wholeGaps(ruler *pairwise.Ruler, squared bool) pairwise.Source {
	unit := ruler.Unit * ruler.Unit
	return func(tile linalg.Dense, i, j int) {
		ruler.Squares(tile, i, j)
		for r := range tile.Rows {
			row := tile.Row(r)
			for c, square := range row {
				if row[c] = math.RoundToEven(square*unit) / unit; !squared {
					row[c] = math.Sqrt(row[c])
				}
			}
		}
	}
}

// combine is the rule of Lance and Williams: the gap from a cluster of the given
// size to the union of two others, from its gaps to each.
func (t *gapTable) combine(m *tableMerge, toA, toB, size float64) float64 {
	switch t.linkage {
	case Ward:
		return ((m.sizeA+size)*toA + (m.sizeB+size)*toB - size*m.gap) / (m.sizeA + m.sizeB + size)
	case Average:
		return (m.sizeA*toA + m.sizeB*toB) / (m.sizeA + m.sizeB)
	default:
		return max(toA, toB)
	}
}

// row returns a's gaps to the live clusters, and infinity for itself.
func (t *gapTable) row(a int) []float64 {
	row, size := t.gaps.Row(a), t.size[a]
	for i := t.applied[a]; i < len(t.history); i++ {
		m := &t.history[i]
		row[m.b] = t.combine(m, row[m.a], row[m.b], size)
	}
	row[a], t.applied[a] = math.Inf(1), len(t.history)
	return row
}

func (t *gapTable) nearest(a int) (nearest int, gap float64) {
	row, gap := t.row(a), math.Inf(1)
	for _, b := range t.live {
		if row[b] < gap {
			nearest, gap = int(b), row[b]
		}
	}
	return nearest, max(gap, 0) // rounding can take Ward's below
}

func (t *gapTable) merge(a, b int) {
	fromA, fromB := t.row(a), t.row(b)
	m := tableMerge{a: int32(a), b: int32(b), sizeA: t.size[a], sizeB: t.size[b], gap: fromA[b]}
	at, _ := slices.BinarySearch(t.live, m.a)
	t.live = slices.Delete(t.live, at, at+1)
	for _, c := range t.live {
		fromB[c] = t.combine(&m, fromA[c], fromB[c], t.size[c])
	}
	t.history = append(t.history, m)
	t.size[b], t.applied[b] = m.sizeA+m.sizeB, len(t.history)
}
