package pairwise

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// Ruler measures from one set of points, the rows of its tables, to another,
// their columns. It keeps the matrices that it is given.
type Ruler struct {
	// Unit is the length in which the tables count. It is a power of two that
	// suits the data, so that squares neither overflow nor vanish.
	Unit float64

	metric       neighbors.Metric
	shift, scale []float64 // move the points to the origin, in units
	from, to     points
	within       bool // from and to are the same points
}

type points struct {
	linalg.Dense
	centered linalg.Dense // after shift and scale
	norms    []float64    // of those rows, squared
}

// NewRuler returns the ruler between the rows of x. With Precomputed, x is
// their table of distances.
func NewRuler(ctx context.Context, x linalg.Dense, metric neighbors.Metric) (*Ruler, error) {
	r := &Ruler{metric: metric, Unit: 1, within: true}
	if metric != neighbors.Cosine {
		if err := r.fit(ctx, x); err != nil {
			return nil, err
		}
	}
	var err error
	r.to, err = r.prepare(ctx, x)
	r.from = r.to
	return r, err
}

// GivenRuler returns a ruler that reads its distances from a table, in the given unit.
func GivenRuler(table linalg.Dense, unit float64) *Ruler {
	return &Ruler{metric: neighbors.Precomputed, Unit: unit, from: points{Dense: table}}
}

// fit chooses the origin and the unit.
func (r *Ruler) fit(ctx context.Context, x linalg.Dense) error {
	summary, err := linalg.Describe(ctx, x)
	if err != nil {
		return err
	}
	inverse := linalg.UnitScale(slices.Max(summary.Deviation))
	r.Unit, r.shift, r.scale = 1/inverse, summary.Mean, slices.Repeat([]float64{inverse}, x.Cols)
	return nil
}

// From returns the ruler from the rows of x to the same points as r. With
// Precomputed, x is the table of those distances.
func (r *Ruler) From(ctx context.Context, x linalg.Dense) (*Ruler, error) {
	from, err := r.prepare(ctx, x)
	other := *r
	other.from, other.within = from, false
	return &other, err
}

func (r *Ruler) prepare(ctx context.Context, x linalg.Dense) (points, error) {
	if r.metric == neighbors.Precomputed || r.metric == neighbors.Manhattan {
		return points{Dense: x}, nil
	}
	p := points{Dense: x, norms: make([]float64, x.Rows)}
	if r.metric == neighbors.Cosine {
		p.centered = linalg.New[float64](x.Rows, x.Cols+1)
		p.Dense = p.centered
	} else {
		p.centered = linalg.New[float64](x.Rows, x.Cols)
	}
	return p, parallel.For(ctx, x.Rows, parallel.Grain(x.Cols), func(lo, hi int) {
		if r.metric == neighbors.Euclidean {
			linalg.Copy(p.centered.RowRange(lo, hi), x.RowRange(lo, hi).Standardized(r.shift, r.scale))
		}
		for i := lo; i < hi; i++ {
			// Rows of zeros point along an extra axis, at right angles to all others.
			if r.metric == neighbors.Cosine && !Normalize(p.Row(i), x.Row(i)) {
				p.Set(i, x.Cols, 1)
			}
			p.norms[i] = linalg.Dot(p.centered.Row(i), p.centered.Row(i))
		}
	})
}

// Normalize writes src at length 1 to dst, or returns false if src is all zeros.
func Normalize(dst, src []float64) bool {
	length := linalg.Norm(src)
	if length == 0 {
		return false
	}
	for j, v := range src {
		dst[j] = v / length
	}
	return true
}

// Distances is the Source of the distances, in units.
func (r *Ruler) Distances(tile linalg.Dense, i, j int) {
	if r.metric == neighbors.Euclidean || r.metric == neighbors.Cosine {
		r.squaredGaps(tile, i, j)
		r.fromSquaredGaps(tile)
		return
	}
	inverse := 1 / r.Unit
	for a := range tile.Rows {
		row, from := tile.Row(a), r.from.Row(i+a)
		switch r.metric {
		case neighbors.Manhattan:
			for b := range row {
				row[b] = inverse * neighbors.Manhattan.Distance(from, r.to.Row(j+b))
			}
		case neighbors.Precomputed:
			for b, distance := range from[j:][:len(row)] {
				row[b] = inverse * distance
			}
		}
	}
}

// fromSquaredGaps turns squared gaps into Euclidean or cosine distances.
func (r *Ruler) fromSquaredGaps(tile linalg.Dense) {
	for a := range tile.Rows {
		row := tile.Row(a)
		if r.metric == neighbors.Cosine {
			floats.Scale(0.5, row)
			continue
		}
		for b, square := range row {
			row[b] = math.Sqrt(square)
		}
	}
}

// Squares is the Source of the squared distances, in units.
func (r *Ruler) Squares(tile linalg.Dense, i, j int) {
	if r.metric == neighbors.Euclidean {
		r.squaredGaps(tile, i, j)
		return
	}
	r.Distances(tile, i, j)
	for a := range tile.Rows {
		row := tile.Row(a)
		for b, distance := range row {
			row[b] = distance * distance
		}
	}
}

// slack bounds the relative error of an entry of Squares.
const slack = 1e-9

// squaredGaps finds squared Euclidean distances as |a|² + |b|² − 2a·b, and
// measures again directly where that cancels.
func (r *Ruler) squaredGaps(tile linalg.Dense, i, j int) {
	from, to := r.from.centered.RowRange(i, i+tile.Rows), r.to.centered.RowRange(j, j+tile.Cols)
	crossProducts(tile, from, to, r.within && i == j)
	from, to = r.from.RowRange(i, i+tile.Rows), r.to.RowRange(j, j+tile.Cols) // the rows as given have all their digits
	norms := r.to.norms[j:]
	for a := range tile.Rows {
		row, norm := tile.Row(a), r.from.norms[i+a]
		if !addNorms(row, norms, norm) {
			continue
		}
		for b, square := range row {
			if !(square > closeShare*(norm+norms[b])) {
				distance := neighbors.Euclidean.Distance(from.Row(a), to.Row(b)) / r.Unit
				row[b] = distance * distance
			}
		}
	}
}

// crossProducts sets tile to −2·from·toᵀ, in half the time if they start alike and are the same.
func crossProducts[T linalg.Float](tile, from, to linalg.Matrix[T], startAlike bool) {
	if startAlike && tile.Rows == tile.Cols {
		linalg.SyrkSerial(-2, from, 0, tile)
		tile.Mirror()
	} else {
		linalg.GemmSerial(-2, from, to.T(), 0, tile)
	}
}
