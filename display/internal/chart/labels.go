package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// NaN marks a coordinate that is absent.
var NaN = math.NaN()

// Label is text beside a place, which may be the tip of an arrow.
type Label struct {
	Text         string
	X, Y         float64
	Arrow        bool
	FromX, FromY float64 // the arrow's tail
}

// Labels places each text where it covers least of the others.
type Labels struct {
	Items []Label
	// Points, if not nil, are kept clear too, and Names labels their rows.
	Points *Points
	Names  []string
}

// Cover implements Layer.
func (l *Labels) Cover(include func(x, y float64)) {
	for _, item := range l.Items {
		include(item.X, item.Y)
		if item.Arrow {
			include(item.FromX, item.FromY)
		}
	}
}

// obstacle is an area that text should avoid, with the cost of covering it.
type obstacle struct {
	vg.Rectangle
	weight vg.Length
}

// Plot implements plot.Plotter.
func (l *Labels) Plot(c draw.Canvas, p *plot.Plot) {
	locate, items := locator(c, p), slices.Clip(l.Items)
	for row, name := range l.Names {
		if name != "" {
			items = append(items, Label{Text: name, X: l.Points.X[row], Y: l.Points.Y[row]})
		}
	}
	taken, gap := l.markers(c, locate)
	for _, item := range l.Items {
		if item.Arrow {
			taken = append(taken, drawArrow(c, locate(item.FromX, item.FromY), locate(item.X, item.Y))...)
		}
	}
	style := aligned(textStyle(smallSize), draw.XCenter, middle)
	for _, item := range items {
		at, text := locate(item.X, item.Y), oneLine(style, item.Text, min(nameWidth, c.Size().X-2))
		if text == "" || !c.Contains(at) {
			continue
		}
		side := preference{strength: 1}
		if item.Arrow { // beside the shaft, it could be another arrow's
			side = preference{angle(at.Sub(locate(item.FromX, item.FromY))), 60}
		}
		box, distant := place(c, at, vg.Point{X: style.Width(text) + 2, Y: smallSize + 2}, side, gap, taken)
		taken = append(taken, obstacle{box, 10})
		if distant {
			nearest := vg.Point{X: max(box.Min.X, min(at.X, box.Max.X)), Y: max(box.Min.Y, min(at.Y, box.Max.Y))}
			c.StrokeLines(draw.LineStyle{Color: faintInk, Width: 0.4}, []vg.Point{at, nearest})
		}
		if item.Arrow {
			c.FillPolygon(faded(white, 0.7), corners(box))
		}
		c.FillText(style, box.Min.Add(box.Max).Scale(0.5), text)
	}
}

// markers returns the points as obstacles, and how far from one a label starts.
func (l *Labels) markers(c draw.Canvas, locate func(x, y float64) vg.Point) (taken []obstacle, gap vg.Length) {
	const maxAvoided = 2000
	if l.Points == nil || len(l.Points.X) > maxAvoided {
		return nil, 2
	}
	radius, weight := l.Points.radius(c), vg.Length(0.2)
	if l.Names != nil { // the points are then what the figure is about
		weight = 5
	}
	for row := range l.Points.X {
		if at := locate(l.Points.X[row], l.Points.Y[row]); c.Contains(at) {
			taken = append(taken, obstacle{square(at, radius), weight})
		}
	}
	return taken, radius + 2.5
}

// preference is the direction in which a label should lie from its place, and
// the cost of turning from it by an eighth of a circle.
type preference struct{ direction, strength float64 }

// place tries boxes of the given size all around a point, near and far, and
// returns the one that is least in the way.
func place(c draw.Canvas, at, size vg.Point, side preference, gap vg.Length, taken []obstacle) (best vg.Rectangle, distant bool) {
	least := vg.Length(math.Inf(1))
	for ring := range 3 {
		for _, eighths := range []float64{0, 1, -1, 2, -2, 3, -3, 4} {
			way := heading(side.direction + eighths*math.Pi/4)
			push := way.Scale(0.5 / max(way.X, -way.X, way.Y, -way.Y))
			centre := at.Add(way.Scale(gap + 10*vg.Length(ring))).Add(vg.Point{X: push.X * size.X, Y: push.Y * size.Y})
			wanted := centre
			centre.X = max(c.Min.X+size.X/2, min(centre.X, c.Max.X-size.X/2))
			centre.Y = max(c.Min.Y+size.Y/2, min(centre.Y, c.Max.Y-size.Y/2))
			box := vg.Rectangle{Min: centre.Sub(size.Scale(0.5)), Max: centre.Add(size.Scale(0.5))}
			cost := vg.Length(side.strength*math.Abs(eighths)) + vg.Length(40*ring) + 10*length(centre.Sub(wanted))
			for i := 0; i < len(taken) && cost < least; i++ {
				cost += taken[i].weight * overlap(box, taken[i].Rectangle)
			}
			if cost < least {
				best, distant, least = box, ring > 0, cost
			}
		}
	}
	return best, distant
}

func overlap(a, b vg.Rectangle) vg.Length {
	return max(0, min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X)) * max(0, min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y))
}

func length(v vg.Point) vg.Length { return vg.Length(math.Hypot(float64(v.X), float64(v.Y))) }

func angle(v vg.Point) float64 { return math.Atan2(float64(v.Y), float64(v.X)) }

func heading(angle float64) vg.Point {
	sin, cos := math.Sincos(angle)
	return vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}
}

// drawArrow returns obstacles along the arrow.
func drawArrow(c draw.Canvas, tail, tip vg.Point) (taken []obstacle) {
	const samples = 16
	shaft := tip.Sub(tail)
	head := min(6.5, length(shaft))
	barb := func(turn float64) vg.Point { return tip.Sub(heading(angle(shaft) + turn).Scale(head)) }
	stroke(c, draw.LineStyle{Color: ink, Width: 1}, []vg.Point{tail, barb(0).Add(tip).Scale(0.5)})
	c.FillPolygon(ink, c.ClipPolygonXY([]vg.Point{tip, barb(0.36), barb(-0.36)}))
	for i := range samples {
		taken = append(taken, obstacle{square(tip.Sub(shaft.Scale(vg.Length(i)/samples)), 2), 6})
	}
	return append(taken, obstacle{square(tip, 4), 6})
}
