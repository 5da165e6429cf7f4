package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Bracket joins two places to an upright line at X.
type Bracket struct {
	X     float64
	Ends  [2]struct{ X, Y float64 }
	Style [2]*Style // of each arm; nil is plain ink, as is the upright between unlike arms
}

// Brackets are the branches of a tree that grows sideways.
type Brackets []Bracket

// Cover implements Layer.
func (b Brackets) Cover(include func(x, y float64)) {
	for _, bracket := range b {
		include(bracket.X, NaN)
	}
}

// Plot implements plot.Plotter.
func (b Brackets) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	line := func(style *Style, from, to vg.Point) {
		pen := draw.LineStyle{Color: faintInk, Width: 1.2}
		if style != nil {
			pen.Color = style.Color()
		}
		stroke(c, pen, []vg.Point{from, to})
	}
	for _, bracket := range b {
		var corners [2]vg.Point
		for side, end := range bracket.Ends {
			corners[side] = locate(bracket.X, end.Y)
			line(bracket.Style[side], locate(end.X, end.Y), corners[side])
		}
		shared := bracket.Style[0]
		if shared != bracket.Style[1] {
			shared = nil
		}
		line(shared, corners[0], corners[1])
	}
}

func (b Brackets) eachStyle(visit func(*Style)) {
	seen := map[*Style]bool{nil: true} // the arms of a cluster share one
	for _, bracket := range b {
		for _, style := range bracket.Style {
			if !seen[style] {
				seen[style] = true
				visit(style)
			}
		}
	}
}
