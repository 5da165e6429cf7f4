package layout

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// A pairField sums exact forces over all pairs, for any model and any number
// of dimensions, one row of q at a time.
type pairField struct {
	p      *affinity.Graph
	model  Model
	out    forces[float64]
	totals []float64    // by row: Σw, or its logarithm for ConditionalGaussian
	axes   linalg.Dense // the layout transposed, with a last row of ones
	// Under ConditionalGaussian a row also pushes the others. Each block of rows
	// adds up its q(j|i)·(yᵢ, 1) apart, laid out like axes.
	received []linalg.Dense
}

const pairBlocks = 16

func newPairField(p *affinity.Graph, y linalg.Dense, model Model) *pairField {
	f := &pairField{p: p, model: model, out: newForces(y), totals: make([]float64, y.Rows), axes: linalg.New[float64](y.Cols+1, y.Rows)}
	floats.AddConst(1, f.axes.Row(y.Cols))
	if model == ConditionalGaussian {
		for range pairBlocks {
			f.received = append(f.received, linalg.New[float64](y.Cols+1, y.Rows))
		}
	}
	return f
}

func (f *pairField) regroup(context.Context, linalg.Dense, int) ([]int32, error) { return nil, nil }

func (f *pairField) forces(ctx context.Context, y linalg.Dense) (*forces[float64], error) {
	n := y.Rows
	linalg.Copy(f.axes.RowRange(0, y.Cols), y.T())
	grain := max(32, parallel.Blocks(n, pairBlocks))
	err := parallel.For(ctx, n, grain, func(lo, hi int) {
		w := make([]float64, n)
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			f.attract(y, i)
			f.repel(y.Row(i), i, w, lo/grain)
		}
	})
	f.out.total = floats.Sum(f.totals)
	f.out.logTotal = math.Log(f.out.total)
	if f.model == ConditionalGaussian {
		f.out.total, f.out.logTotal = float64(2*n), f.out.total/float64(n)
		for _, received := range f.received {
			for i := range n {
				for c, v := range y.Row(i) {
					f.out.repulsion.Row(i)[c] += v*received.At(y.Cols, i) - received.At(c, i)
				}
			}
			clear(received.Data)
		}
	}
	return &f.out, err
}

func (f *pairField) attract(y linalg.Dense, i int) {
	index, weight := f.p.Row(i)
	own, out := y.Row(i), f.out.attraction.Row(i)
	clear(out)
	for e, j := range index {
		other, pull := y.Row(int(j)), float64(weight[e])
		if f.model == Student {
			pull /= 1 + squaredGap(own, other)
		}
		for c, v := range own {
			out[c] += pull * (v - other[c])
		}
	}
}

// repel sets row i's repulsion and total, with w as scratch.
func (f *pairField) repel(own []float64, i int, w []float64, block int) {
	clear(w)
	for c, v := range own {
		addSquaredGaps(w, f.axes.Row(c), v)
	}
	w[i] = math.Inf(1)
	ones, scale := f.axes.Row(len(own)), 1.0
	switch f.model {
	case Student:
		f.totals[i] = studentSquared(w)
	case JointGaussian:
		f.totals[i] = gaussian(w, 0)
	case ConditionalGaussian:
		nearest := least(w) // taken out, so that an outlier's row does not vanish
		total := gaussian(w, nearest)
		f.totals[i], scale = math.Log(total)-nearest, 1/total
		for c, v := range own {
			linalg.Axpy(v*scale, w, f.received[block].Row(c))
		}
		linalg.Axpy(scale, w, f.received[block].Row(len(own)))
	}
	sum := linalg.Dot(w, ones)
	for c, v := range own {
		f.out.repulsion.Set(i, c, scale*(v*sum-linalg.Dot(w, f.axes.Row(c))))
	}
}

func (f *pairField) strain(y linalg.Dense, lo, hi int) (sum float64) {
	for i := lo; i < hi; i++ {
		index, weight := f.p.Row(i)
		for e, j := range index {
			strain := squaredGap(y.Row(i), y.Row(int(j)))
			if f.model == Student {
				strain = math.Log1p(strain)
			}
			sum += float64(weight[e]) * strain
		}
	}
	return sum
}
