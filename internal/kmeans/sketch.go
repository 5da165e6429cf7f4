package kmeans

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// A sketch is the data in float32, centred and scaled, in panels.
type sketch struct {
	x      linalg.Dense
	origin []float64
	scale  float64
	panels linalg.Matrix[float32] // one in each row
	// blank is the verdict before any point, and lastBlank that of the last panel,
	// whose spare rows count as already at distance 0.
	blank, lastBlank verdict
}

func newSketch(ctx context.Context, x linalg.Dense) (*sketch, error) {
	s := &sketch{x: x, origin: neighbors.Center(linalg.ToMat(x)), panels: linalg.New[float32](parallel.Blocks(x.Rows, panelRows), panelRows*x.Cols)}
	for r := range panelRows {
		s.blank.least[r], s.blank.second[r] = float32(math.Inf(1)), float32(math.Inf(1))
	}
	s.lastBlank = s.blank
	clear(s.lastBlank.least[1+(x.Rows-1)%panelRows:])

	reach := make([]float64, s.panels.Rows)
	err := s.eachPanel(ctx, 1, func(p int) {
		for i := range s.rowsOf(p) {
			reach[p] = max(reach[p], neighbors.Euclidean.Distance(x.Row(p*panelRows+i), s.origin))
		}
	})
	if err != nil {
		return nil, err
	}
	farthest := slices.Max(reach)
	if !(farthest < 1e300) {
		return nil, neighbors.ErrOverflow
	}
	// Squares then lie high in float32's range, and small gaps do not vanish.
	s.scale = min(linalg.UnitScale(farthest)*0x1p50, 0x1p1000)
	return s, s.eachPanel(ctx, 1, func(p int) {
		panel := s.panels.Row(p)
		for i := range s.rowsOf(p) {
			for j, v := range x.Row(p*panelRows + i) {
				panel[j*panelRows+i] = float32((v - s.origin[j]) * s.scale)
			}
		}
	})
}

func (s *sketch) rowsOf(panel int) int { return min(panelRows, s.x.Rows-panel*panelRows) }

func (s *sketch) blankOf(panel int) *verdict {
	if panel == s.panels.Rows-1 {
		return &s.lastBlank
	}
	return &s.blank
}

// grain is the number of panels worth handing to a core, to be shown so many points.
func (s *sketch) grain(points int) int { return parallel.Grain((s.x.Cols + 4) * (points + 4) * 4) }

func (s *sketch) eachPanel(ctx context.Context, points int, visit func(p int)) error {
	return parallel.For(ctx, s.panels.Rows, s.grain(points), func(lo, hi int) {
		for p := lo; p < hi; p++ {
			visit(p)
		}
	})
}

// narrow appends a point as the sketch would hold it.
func (s *sketch) narrow(dst []float32, point []float64) []float32 {
	for j, v := range point {
		dst = append(dst, float32((v-s.origin[j])*s.scale))
	}
	return dst
}
