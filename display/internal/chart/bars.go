package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Bars are rectangles that stand on zero, at equal distances.
type Bars struct {
	Heights      []float64
	First, Pitch float64 // the centre of bar i is First + i×Pitch
	Width        float64
	Style        Style
	Translucent  bool // for touching bars that overlap others
}

func (b *Bars) sides(i int) (left, right float64) {
	centre := b.First + float64(i)*b.Pitch
	return centre - b.Width/2, centre + b.Width/2
}

// Cover implements Layer.
func (b *Bars) Cover(include func(x, y float64)) {
	for i, height := range b.Heights {
		left, right := b.sides(i)
		include(left, NaN)
		include(right, NaN)
		if height != 0 {
			include(NaN, height)
		}
	}
}

// Plot implements plot.Plotter.
func (b *Bars) Plot(c draw.Canvas, p *plot.Plot) {
	locate, fill := locator(c, p), b.Style.Color()
	if b.Translucent {
		fill = faded(fill, 0.3)
	}
	for i, height := range b.Heights {
		if !Finite(height) || height == 0 || canvas.Stopped(c) {
			continue
		}
		left, right := b.sides(i)
		bar := vg.Rectangle{Min: locate(left, 0), Max: locate(right, height)}
		if width := bar.Size().X; width > 4 && !b.Translucent { // a slit between bars that touch
			bar.Min.X, bar.Max.X = bar.Min.X+0.3, bar.Max.X-0.3
		} else if width < 0.75 {
			bar.Max.X = bar.Min.X + 0.75
		}
		c.FillPolygon(fill, c.ClipPolygonXY(corners(bar)))
	}
	if b.Translucent {
		b.outline(c, locate)
	}
}

// outline traces the bars' tops, which the eye can follow where fills mix.
func (b *Bars) outline(c draw.Canvas, locate func(x, y float64) vg.Point) {
	style := draw.LineStyle{Color: b.Style.Color(), Width: 1.2}
	var line []vg.Point
	for i := 0; i <= len(b.Heights); i++ {
		left, right := b.sides(i)
		if i < len(b.Heights) && b.Heights[i] != 0 {
			if line == nil {
				line = append(line, locate(left, 0))
			}
			line = append(line, locate(left, b.Heights[i]), locate(right, b.Heights[i]))
		} else if line != nil {
			stroke(c, style, append(line, locate(left, 0)))
			line = nil
		}
	}
}
