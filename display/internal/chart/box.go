package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/internal/ranking"
)

// Box is Tukey's box and whiskers. Its Points are the outliers.
type Box struct {
	Points
	At        float64 // on the x axis
	Quartiles [3]float64
	Whiskers  Range
}

// NewBox summarises some finite values, which it sorts.
func NewBox(at float64, values []float64, style Style) *Box {
	slices.Sort(values)
	b := &Box{Points: Points{Style: style, Radius: 2}, At: at}
	for i := range b.Quartiles {
		b.Quartiles[i] = ranking.Quantile(values, float64(i+1)/4)
	}
	body := Range{b.Quartiles[0], b.Quartiles[2]}
	b.Whiskers = body
	for _, v := range values {
		if reach := 1.5 * body.Span(); v < body.Min-reach || v > body.Max+reach {
			b.X, b.Y = append(b.X, at), append(b.Y, v)
		} else {
			b.Whiskers.Include(v)
		}
	}
	return b
}

// Cover implements Layer.
func (b *Box) Cover(include func(x, y float64)) {
	b.Points.Cover(include)
	include(b.At, b.Whiskers.Min)
	include(b.At, b.Whiskers.Max)
}

// Plot implements plot.Plotter.
func (b *Box) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	half := min(0.3*(locate(b.At+1, 1).X-locate(b.At, 1).X), 28)
	across := func(y float64, half vg.Length) []vg.Point {
		return []vg.Point{locate(b.At, y).Sub(vg.Point{X: half}), locate(b.At, y).Add(vg.Point{X: half})}
	}
	pen := draw.LineStyle{Color: b.Style.Color(), Width: 1.1}
	stroke(c, pen, []vg.Point{locate(b.At, b.Whiskers.Min), locate(b.At, b.Whiskers.Max)})
	stroke(c, pen, across(b.Whiskers.Min, half/2))
	stroke(c, pen, across(b.Whiskers.Max, half/2))
	body := corners(vg.Rectangle{Min: across(b.Quartiles[0], half)[0], Max: across(b.Quartiles[2], half)[1]})
	c.FillPolygon(b.Style.Tint(), c.ClipPolygonXY(body))
	stroke(c, pen, append(body, body[:2]...))
	stroke(c, draw.LineStyle{Color: ink, Width: lineWidth}, across(b.Quartiles[1], half))
	b.Points.Plot(c, p)
}
