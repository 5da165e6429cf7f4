package pairwise

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Spectrum describes a table after double centring, which subtracts the means
// of its rows and columns.
type Spectrum struct {
	// Eigen holds the leading pairs. A value lost in rounding is exactly 0.
	linalg.Eigen
	// Means are those of the table's columns.
	Means []float64
	// Trace is the sum of all eigenvalues, and Norm the root of their squares' sum.
	Trace, Norm float64
}

// iterates says whether k eigenpairs are few enough to be found by iteration.
func iterates(n, k int) bool { return n > 200 && 10*k < n }

// SpectrumBytes is the memory that a Table of n rows and its Spectrum take.
func SpectrumBytes(n, k int) float64 {
	if iterates(n, k) {
		return Bytes(n) + 8*float64(n)*float64(8*k+200)
	}
	return Bytes(n) + 8*float64(n)*float64(2*n+2*k)
}

// Spectrum returns the k leading eigenpairs of the double-centred table.
func (t *Table) Spectrum(ctx context.Context, k int) (Spectrum, error) {
	if !(t.norm*float64(t.n) <= math.MaxFloat64) {
		return Spectrum{}, linalg.ErrNotFinite
	}
	n := float64(t.n)
	uniform, means := linalg.New[float64](1, t.n), linalg.New[float64](1, t.n)
	floats.AddConst(1/n, uniform.Data)
	err := t.multiply(ctx, means, uniform)
	if err != nil {
		return Spectrum{}, err
	}
	s := Spectrum{Means: means.Data, Trace: t.trace - floats.Sum(means.Data)}
	if t.norm > 0 {
		edge, whole := linalg.Norm(s.Means)/t.norm, floats.Sum(s.Means)/t.norm
		s.Norm = t.norm * math.Sqrt(max(0, 1-2*n*edge*edge+whole*whole))
	}

	if iterates(t.n, k) {
		s.Eigen, err = linalg.TopEigenOf(ctx, t.centeredOperator(ctx), k)
	} else {
		s.Eigen, err = linalg.TopEigen(ctx, t.centeredCopy(s.Means), k)
	}
	for i, value := range s.Values {
		if math.Abs(value) <= 0x1p-46*t.norm {
			s.Values[i] = 0
		}
	}
	return s, err
}

// centeredCopy returns the upper triangle of the double-centred table.
func (t *Table) centeredCopy(means []float64) linalg.Dense {
	grand := floats.Sum(means) / float64(t.n)
	full := linalg.New[float64](t.n, t.n)
	for _, part := range t.tiles {
		for i := range part.Rows {
			row := full.Row(part.i + i)[part.j:]
			for j, v := range part.Row(i) {
				row[j] = (v - means[part.j+j]) - (means[part.i+i] - grand)
			}
		}
	}
	return full
}

// centeredOperator centres the vectors before and after each product, which
// spares a pass over the table.
func (t *Table) centeredOperator(ctx context.Context) linalg.Operator {
	return linalg.Centered(linalg.Operator{Size: t.n, Block: group, Apply: func(dst, src linalg.Dense) error {
		return t.multiply(ctx, dst, src)
	}})
}

// group is the number of vectors that multiplyTile takes at once.
const group = 4

// multiply sets each row of dst to the table times that row of src.
func (t *Table) multiply(ctx context.Context, dst, src linalg.Dense) error {
	// Each group of vectors is interleaved: one row holds a point's entry of each.
	groups := parallel.Blocks(src.Rows, group)
	x, y := linalg.New[float64](groups, t.n*group), linalg.New[float64](groups, t.n*group)
	for v := range src.Rows {
		for i, value := range src.Row(v) {
			x.Set(v/group, i*group+v%group, value)
		}
	}
	err := t.accumulate(ctx, y, group, func(part tile, down, across linalg.Dense) {
		for g := range groups {
			multiplyTile(part.Dense, x.Row(g)[part.i*group:], x.Row(g)[part.j*group:], down.Row(g), across.Row(g))
			if part.i == part.j {
				clear(across.Row(g)) // it only repeats down
			}
		}
	})
	for v := range dst.Rows {
		for i := range dst.Row(v) {
			dst.Set(v, i, y.At(v/group, i*group+v%group))
		}
	}
	return err
}
