package neighbors

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// ErrOverflow is the error for rows too far apart to compute with.
var ErrOverflow = errors.New("the distances between rows overflow float64; divide the data by a constant")

// A sketch is a centred and scaled float32 copy of the points, from which
// scores are computed quickly. A pair's score rises with its distance: it is
// half the squared gap, or for Manhattan the sum of absolute gaps.
//
// With t the pair's entry in a tile, the true score lies between
// t + bias[i] + bias[j] and that plus slack[i] + slack[j].
type sketch struct {
	rows        linalg.Matrix[float32] // the stride is a multiple of lanes
	bias, slack []float32
	every       []int32   // the rows' numbers
	origin      []float32 // a padded row of zeros
}

// padded returns row i with the zeros that follow it.
func (k *sketch) padded(i int) []float32 { return k.rows.Data[i*k.rows.Stride:][:k.rows.Stride] }

// halfSquare returns half the squared length of row i.
func (k *sketch) halfSquare(i int32) float32 {
	squares, _ := gapSizes(k.padded(int(i)), k.origin)
	return squares / 2
}

// gather returns the listed rows side by side, to be read only. Unless they
// already lie so, it copies them to space, which it enlarges as needed.
func (k *sketch) gather(space *[]float32, rows []int32) linalg.Matrix[float32] {
	m := k.rows
	m.Rows = len(rows)
	if first := int(rows[0]); int(rows[len(rows)-1]) == first+len(rows)-1 && slices.IsSorted(rows) {
		m.Data = m.Data[first*m.Stride:]
		return m
	}
	*space = slices.Grow((*space)[:0], len(rows)*m.Stride)
	for _, i := range rows {
		*space = append(*space, k.padded(int(i))...)
	}
	m.Data = *space
	return m
}

// A sketchedSearch is a search with sketches of its references and queries.
type sketchedSearch struct {
	*search
	refSketch, querySketch *sketch
	center                 []float64
	scale                  float64
}

func (s *search) sketched(ctx context.Context) (*sketchedSearch, error) {
	center := s.ref.center()
	scale, err := s.scaleAround(ctx, center)
	if err != nil {
		return nil, err
	}
	k := &sketchedSearch{search: s, center: center, scale: scale}
	if k.refSketch, err = s.ref.sketch(ctx, center, scale, s.metric); err != nil {
		return nil, err
	}
	k.querySketch = k.refSketch
	if !s.self {
		k.querySketch, err = s.query.sketch(ctx, center, scale, s.metric)
	}
	return k, err
}

// factor is what row i is multiplied by before it is centred.
func (p *points) factor(i int) float64 {
	if p.inverseNorm == nil {
		return 1
	}
	return p.inverseNorm[i]
}

// Center returns a point amid the rows of x, from which to measure in float32.
func Center(x *mat.Dense) []float64 { return newPoints(x, Euclidean).center() }

// center returns the column medians of a few rows, which outliers cannot drag away.
func (p *points) center() []float64 {
	center, sample := make([]float64, p.d), make([]float64, min(p.n, 31))
	for c := range center {
		for at := range sample {
			i := at * p.n / len(sample)
			sample[at] = p.row(i)[c] * p.factor(i)
		}
		slices.Sort(sample)
		center[c] = sample[len(sample)/2]
	}
	return center
}

// scaleAround returns the power of two that puts the farthest row near 2⁴⁰,
// whose square is high in float32's range.
func (s *search) scaleAround(ctx context.Context, center []float64) (float64, error) {
	farthest := 2.0
	if s.metric != Cosine {
		farthest = 0
		for _, p := range slices.Compact([]*points{s.ref, s.query}) {
			reach := make([]float64, p.n)
			if err := parallel.For(ctx, p.n, parallel.Grain(p.d), func(lo, hi int) {
				for i := lo; i < hi; i++ {
					reach[i] = euclidean(p.row(i), center)
				}
			}); err != nil {
				return 0, err
			}
			if farthest = max(farthest, floats.Max(reach)); floats.HasNaN(reach) || farthest > math.MaxFloat64 {
				return 0, ErrOverflow
			}
		}
	}
	_, exponent := math.Frexp(farthest)
	return math.Ldexp(1, min(40-exponent, 1000)), nil
}

func (p *points) sketch(ctx context.Context, center []float64, scale float64, metric Metric) (*sketch, error) {
	const rounding, underflow = 0x1p-24, 1e-30
	cols := p.d
	if metric == Cosine {
		cols++ // a direction of their own for rows of zeros
	}
	stride := (cols + lanes - 1) / lanes * lanes
	if err := memory.Check(float64(p.n)*float64(8*p.d+4*stride), fmt.Sprintf("searching %d rows for neighbours", p.n)); err != nil {
		return nil, err
	}
	k := &sketch{rows: linalg.New[float32](p.n, stride), bias: make([]float32, p.n), slack: make([]float32, p.n), every: ranking.Identity(p.n), origin: make([]float32, stride)}
	k.rows.Cols = cols
	scales := slices.Repeat([]float64{scale}, p.d)
	return k, parallel.For(ctx, p.n, parallel.Grain(p.d), func(lo, hi int) {
		unit := make([]float64, p.d)
		for i := lo; i < hi; i++ {
			factor, out := p.factor(i), k.rows.Row(i)
			row, aside := p.row(i), 0.0
			if metric == Cosine {
				if row = floats.ScaleTo(unit, factor, row); factor == 0 {
					aside, out[p.d] = scale, float32(scale)
				}
			}
			simd.Narrow(out, row, center, scales, 4*p.stride)
			// Each addition in a sum rounds once; a dozen roundings cover the rest.
			var base, size float64
			if metric == Manhattan {
				size = absoluteGap(row, center) * scale
			} else {
				length := euclidean(row, center) * scale
				size = (length*length + aside*aside) / 2
				base = size
			}
			worst := float64(cols+24)*rounding*size + underflow
			k.bias[i], k.slack[i] = float32(base-worst), float32(2*worst)
		}
	})
}

// score converts a distance to a score, rounding up.
func (s *sketchedSearch) score(distance float64) float32 {
	score := distance * s.scale
	switch s.metric {
	case Euclidean:
		score *= score / 2
	case Cosine:
		score *= s.scale
	}
	return float32(min(score*(1+1e-6), math.MaxFloat32))
}

// The most queries and references in a tile.
const tileRows, tileCols = 384, 384

// everyColumn lists all the references of a tile.
var everyColumn = ranking.Identity(tileCols)

// fillTile returns the entries for all pairs of the given sketched rows.
func (s *sketchedSearch) fillTile(space []float32, queries, refs linalg.Matrix[float32]) linalg.Matrix[float32] {
	tile := linalg.Wrap(queries.Rows, refs.Rows, space)
	if s.metric != Manhattan {
		linalg.GemmSerial(-1, queries, refs.T(), 0, tile)
		return tile
	}
	const cached = 8 // references that stay in the first-level cache
	for lo := 0; lo < refs.Rows; lo += cached {
		for i := range queries.Rows {
			query := queries.Data[i*queries.Stride:][:queries.Stride]
			absoluteGaps(tile.Row(i)[lo:], query, refs.Data, everyColumn[lo:min(lo+cached, refs.Rows)])
		}
	}
	return tile
}
