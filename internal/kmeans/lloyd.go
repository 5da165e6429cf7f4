package kmeans

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// lloyd gives each row to the nearest centre and moves each centre to the mean
// of its rows, in turn, on the sketch. The means are of the data itself.
type lloyd struct {
	*sketch
	iterations int
	verdicts   []verdict // of each panel, at the last step
	sums       linalg.Dense
	sizes      []int
}

// A solution is where a run ended.
type solution struct {
	centers linalg.Dense
	inertia float64 // in the sketch's units
}

// run moves the centres, in place, until no row changes cluster or until enough
// says so, given the inertia and how much the last step lowered it.
func (l *lloyd) run(ctx context.Context, centers linalg.Dense, enough func(inertia, gain float64) bool) (solution, error) {
	found := solution{centers, math.Inf(1)}
	for step := range l.iterations {
		inertia, moved, err := l.assign(ctx, centers, step == 0)
		if err != nil {
			return found, err
		}
		for c, size := range l.sizes {
			if size > 0 {
				floats.ScaleTo(centers.Row(c), 1/float64(size), l.sums.Row(c))
			}
		}
		gain := found.inertia - inertia
		if found.inertia = inertia; moved == 0 || enough(inertia, gain) {
			break
		}
	}
	return found, nil
}

// A change is what some panels add to the clusters' sums and sizes.
type change struct {
	sums    linalg.Dense
	sizes   []int
	inertia float64
	moved   int
}

// assign gives each row to its nearest centre. Unless it starts afresh, only the
// rows that move touch the sums.
func (l *lloyd) assign(ctx context.Context, centers linalg.Dense, afresh bool) (inertia float64, moved int, err error) {
	var points []float32
	for c := range centers.Rows {
		points = l.narrow(points, centers.Row(c))
	}
	if afresh {
		clear(l.sums.Data)
		clear(l.sizes)
	}
	err = parallel.Fold(ctx, l.panels.Rows, max(l.grain(centers.Rows), 4), func(part *change, lo, hi int) {
		if part.sizes == nil {
			part.sums, part.sizes = linalg.New[float64](centers.Rows, centers.Cols), make([]int, centers.Rows)
		}
		part.inertia, part.moved = 0, 0
		for p := lo; p < hi; p++ {
			l.assignPanel(p, points, afresh, part)
		}
	}, func(part *change) {
		inertia, moved = inertia+part.inertia, moved+part.moved
		if part.moved > 0 {
			floats.Add(l.sums.Data, part.sums.Data)
			for c, size := range part.sizes {
				l.sizes[c] += size
			}
			clear(part.sums.Data)
			clear(part.sizes)
		}
	})
	return inertia, moved, err
}

func (l *lloyd) assignPanel(p int, points []float32, afresh bool, part *change) {
	v := &l.verdicts[p]
	before := v.label
	*v = *l.blankOf(p)
	part.inertia += float64(approach(v, l.panels.Row(p), points))
	if !afresh && v.label == before {
		return
	}
	for i, to := range v.label[:l.rowsOf(p)] {
		if from := before[i]; afresh || from != to {
			row := l.x.Row(p*panelRows + i)
			if !afresh {
				part.add(from, row, -1)
			}
			part.add(to, row, 1)
			part.moved++
		}
	}
}

func (c *change) add(cluster int32, row []float64, count int) {
	c.sizes[cluster] += count
	sum := c.sums.Row(int(cluster))
	if len(row) >= 8 {
		linalg.Axpy(float64(count), row, sum)
		return
	}
	for j, v := range row {
		sum[j] += float64(count) * v
	}
}
