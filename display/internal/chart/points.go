package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Past these counts, marks are painted as pixels rather than drawn as shapes.
const (
	maxShapesOnPixels = 1500
	maxShapesInVector = 10_000
)

func isDense(c draw.Canvas, marks int) bool {
	return marks > maxShapesInVector || marks > maxShapesOnPixels && !canvas.IsVector(c)
}

// locator returns the function that finds where data lies on the canvas.
func locator(c draw.Canvas, p *plot.Plot) func(x, y float64) vg.Point {
	return func(x, y float64) vg.Point {
		return vg.Point{X: c.X(p.X.Scale.Normalize(p.X.Min, p.X.Max, x)), Y: c.Y(p.Y.Scale.Normalize(p.Y.Min, p.Y.Max, y))}
	}
}

// Points is a marker for each row. Rows with a NaN coordinate are skipped.
type Points struct {
	X, Y     []float64
	Style    Style     // of every row, if Styles is nil
	Styles   []Style   // of each row
	Values   []float64 // if not nil, they choose the colours through Scale
	Scale    *Scale
	Order    []int     // the rows from back to front; nil is first to last
	Radius   vg.Length // zero suits it to the number of rows
	Faint    bool      // paler, because they are many or other marks matter more
	Outlined bool      // to stand out on a background of their own hue

	crowd int // how many such layers the figure has, if several
}

// Cover implements Layer.
func (s *Points) Cover(include func(x, y float64)) {
	for i := range s.X {
		if s.Has(i) {
			include(s.X[i], s.Y[i])
		}
	}
}

// Has reports whether a row has a place.
func (s *Points) Has(row int) bool { return Finite(s.X[row]) && Finite(s.Y[row]) }

// Look returns a row's style and colour.
func (s *Points) Look(row int) (Style, color.NRGBA) {
	switch {
	case s.Values != nil:
		return s.Style, s.Scale.Color(s.Values[row])
	case s.Styles != nil:
		return s.Styles[row], s.Styles[row].Color()
	}
	return s.Style, s.Style.Color()
}

// radius shrinks the markers as they grow in number or the frame gets smaller.
func (s *Points) radius(c draw.Canvas) vg.Length {
	if s.Radius > 0 {
		return s.Radius
	}
	roomEach := float64(c.Size().X*c.Size().Y) / float64(len(s.X))
	return vg.Length(max(0.55, min(0.62*math.Pow(roomEach, 0.27), 3.4)))
}

// Plot implements plot.Plotter.
func (s *Points) Plot(c draw.Canvas, p *plot.Plot) {
	locate, radius, opacity := locator(c, p), s.radius(c), 0.9
	if s.Faint {
		opacity = 0.5
	}
	each := func(mark func(step int, at vg.Point, style Style, fill color.NRGBA) bool) {
		for step := range s.X {
			row := step
			if s.Order != nil {
				row = s.Order[step]
			}
			if at := locate(s.X[row], s.Y[row]); c.Contains(at) {
				if style, fill := s.Look(row); !mark(step, at, style, fill) {
					return
				}
			}
		}
	}
	if !isDense(c, len(s.X)*max(1, s.crowd)) {
		each(func(_ int, at vg.Point, style Style, fill color.NRGBA) bool {
			if s.Outlined {
				style.drawMarker(c, at, radius*1.18, mix(fill, ink, 0.6))
			} else if radius > 2 { // a pale rim tells overlapping markers apart
				style.drawMarker(c, at, radius+0.45, faded(white, 0.7))
			}
			style.drawMarker(c, at, radius, faded(fill, opacity))
			return true
		})
		return
	}
	canvas.Paint(c, func(pixels *canvas.Pixels) {
		var stamps [len(shapes)]*canvas.Stamp
		each(func(step int, at vg.Point, style Style, fill color.NRGBA) bool {
			stamp := &stamps[style.shape()]
			if *stamp == nil {
				*stamp = pixels.NewStamp(style.Marker(vg.Point{}, radius))
			}
			(*stamp).Put(at, faded(fill, 0.9*opacity))
			return !pixels.Stopped(step)
		})
	})
}

// Rings circles some rows of a set of points.
type Rings struct {
	attached
	Points *Points
	Rows   []int
}

// Plot implements plot.Plotter.
func (r *Rings) Plot(c draw.Canvas, p *plot.Plot) {
	locate, radius := locator(c, p), r.Points.radius(c)+2.2
	for _, row := range r.Rows {
		if at := locate(r.Points.X[row], r.Points.Y[row]); c.Contains(at) && !canvas.Stopped(c) {
			c.SetLineStyle(draw.LineStyle{Color: ink, Width: 0.9})
			c.Stroke(circle(at, radius))
		}
	}
}

// attached is embedded by layers that lie within what other layers cover.
type attached struct{}

// Cover implements Layer.
func (attached) Cover(func(x, y float64)) {}
