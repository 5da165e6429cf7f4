package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

const lineWidth vg.Length = 1.6

// Line joins points in order, with a break at each NaN.
type Line struct {
	Points
	Marked bool // each point also gets a marker
}

// Plot implements plot.Plotter.
func (l *Line) Plot(c draw.Canvas, p *plot.Plot) {
	locate, style := locator(c, p), draw.LineStyle{Color: l.Style.Color(), Width: lineWidth}
	var run []vg.Point
	for i := 0; i <= len(l.X); i++ {
		if i < len(l.X) && l.Has(i) {
			run = append(run, locate(l.X[i], l.Y[i]))
			continue
		}
		if len(run) == 1 && !l.Marked && c.Contains(run[0]) {
			Style(0).drawMarker(c, run[0], lineWidth, style.Color)
		}
		stroke(c, style, thinned(run))
		run = run[:0]
	}
	if l.Marked {
		l.Radius = 2.6
		l.Points.Plot(c, p)
	}
}

// thinned keeps only the first, lowest, highest and last of successive points
// that are too close together along x to be told apart.
func thinned(line []vg.Point) []vg.Point {
	const resolution = 0.25
	var kept []vg.Point
	for start, end := 0, 0; start < len(line); start = end {
		low, high := start, start
		for end = start + 1; end < len(line) && math.Abs(float64(line[end].X-line[start].X)) < resolution; end++ {
			if line[end].Y < line[low].Y {
				low = end
			} else if line[end].Y > line[high].Y {
				high = end
			}
		}
		previous := -1
		for _, i := range []int{start, min(low, high), max(low, high), end - 1} {
			if i != previous {
				kept, previous = append(kept, line[i]), i
			}
		}
	}
	return kept
}

// stroke draws the part of a line that lies inside the frame.
func stroke(c draw.Canvas, style draw.LineStyle, line []vg.Point) {
	if len(line) > maxShapesInVector {
		clr := color.NRGBAModel.Convert(style.Color).(color.NRGBA)
		canvas.Paint(c, func(pixels *canvas.Pixels) {
			for i := 1; i < len(line) && !pixels.Stopped(i); i++ {
				hairline(c, pixels, line[i-1], line[i], clr)
			}
		})
		return
	}
	// Filling one long zigzag takes quadratic time, so it goes in pieces that overlap.
	const piece = 32
	for start := 0; start < len(line)-1 && !canvas.Stopped(c); start += piece {
		c.StrokeLines(style, c.ClipLinesXY(line[start:min(start+piece+2, len(line))])...)
	}
}

func hairline(c draw.Canvas, pixels *canvas.Pixels, from, to vg.Point, clr color.NRGBA) {
	if c.Contains(from) && c.Contains(to) {
		pixels.Hairline(from, to, clr)
		return
	}
	for _, part := range c.ClipLinesXY([]vg.Point{from, to}) {
		pixels.Hairline(part[0], part[len(part)-1], clr)
	}
}

// Edges joins pairs of rows of a set of points with faint lines.
type Edges struct {
	attached
	Points *Points
	Pairs  [][2]int
}

// Plot implements plot.Plotter.
func (e *Edges) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	at := func(row int) vg.Point { return locate(e.Points.X[row], e.Points.Y[row]) }
	if !isDense(c, len(e.Pairs)) {
		for _, pair := range e.Pairs {
			stroke(c, draw.LineStyle{Color: faded(faintInk, 0.55), Width: 0.5}, []vg.Point{at(pair[0]), at(pair[1])})
		}
		return
	}
	canvas.Paint(c, func(pixels *canvas.Pixels) {
		for i := 0; i < len(e.Pairs) && !pixels.Stopped(i); i++ {
			hairline(c, pixels, at(e.Pairs[i][0]), at(e.Pairs[i][1]), faded(faintInk, 0.55))
		}
	})
}

// Route is a bold line through some rows of a set of points.
type Route struct {
	attached
	Points *Points
	Rows   []int
	Style  Style
}

// Plot implements plot.Plotter.
func (r *Route) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	var line []vg.Point
	for _, row := range r.Rows {
		if r.Points.Has(row) {
			line = append(line, locate(r.Points.X[row], r.Points.Y[row]))
		}
	}
	stroke(c, draw.LineStyle{Color: white, Width: 2*lineWidth + 1}, line)
	stroke(c, draw.LineStyle{Color: r.Style.Color(), Width: lineWidth + 0.6}, line)
	for _, row := range r.Rows {
		if at := locate(r.Points.X[row], r.Points.Y[row]); c.Contains(at) && !canvas.Stopped(c) {
			style, fill := r.Points.Look(row)
			style.drawMarker(c, at, r.Points.radius(c), fill)
		}
	}
}

// Guide is a dashed line across the frame: at X, at Y, or, if both are NaN,
// along y = x.
type Guide struct{ X, Y float64 }

// Cover implements Layer.
func (g Guide) Cover(include func(x, y float64)) { include(g.X, g.Y) }

// Plot implements plot.Plotter.
func (g Guide) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	line := []vg.Point{locate(p.X.Min, p.X.Min), locate(p.X.Max, p.X.Max)}
	if Finite(g.X) {
		line = []vg.Point{locate(g.X, p.Y.Min), locate(g.X, p.Y.Max)}
	} else if Finite(g.Y) {
		line = []vg.Point{locate(p.X.Min, g.Y), locate(p.X.Max, g.Y)}
	}
	stroke(c, draw.LineStyle{Color: rgb(0x444444), Width: 0.9, Dashes: []vg.Length{4, 3}}, line)
}

// Rules is a faint line across the frame at each tick of the y axis.
type Rules struct{ attached }

// Plot implements plot.Plotter.
func (Rules) Plot(c draw.Canvas, p *plot.Plot) {
	for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		if y := c.Y(p.Y.Norm(tick.Value)); y > c.Min.Y+1 && c.ContainsY(y) && !tick.IsMinor() {
			c.StrokeLine2(gridLine, c.Min.X+axisLine.Width/2, y, c.Max.X, y)
		}
	}
}
