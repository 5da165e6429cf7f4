package chart

import (
	"math"
	"slices"
	"strings"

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
	locate, items := locator(c, p), slices.Clone(l.Items)
	for row, name := range l.Names {
		items = append(items, Label{Text: name, X: l.Points.X[row], Y: l.Points.Y[row]})
	}
	room := l.newPlacer(c, locate)
	for _, item := range l.Items {
		if item.Arrow {
			room.taken = append(room.taken, drawArrow(c, locate(item.FromX, item.FromY), locate(item.X, item.Y))...)
		}
	}
	items = slices.DeleteFunc(items, func(item Label) bool { return item.Text == "" || !c.Contains(locate(item.X, item.Y)) })
	var texts []string
	for _, item := range items {
		room.anchors, texts = append(room.anchors, locate(item.X, item.Y)), append(texts, item.Text)
	}
	style := aligned(textStyle(smallSize), draw.XCenter, middle)
	texts = nameBox{style, min(nameRoom(c.Size().X), c.Size().X-2), 2}.fit(texts)
	boxes := make([]vg.Rectangle, len(items))
	for i, item := range items {
		side := preference{strength: 1}
		if item.Arrow {
			side = preference{angle(room.anchors[i].Sub(locate(item.FromX, item.FromY))), 60}
		}
		size := vg.Point{X: style.Width(texts[i]) + 2, Y: smallSize + 2 + lineHeight*vg.Length(strings.Count(texts[i], "\n"))}
		boxes[i] = room.place(room.anchors[i], size, side)
		if item.Arrow {
			c.FillPolygon(faded(white, 0.7), corners(boxes[i]))
		}
	}
	for i, box := range boxes {
		at := room.anchors[i]
		if edge := nearest(box, at); length(edge.Sub(at)) > room.gap+2 {
			c.StrokeLines(draw.LineStyle{Color: faintInk, Width: 0.5}, []vg.Point{at, edge})
		}
		c.FillText(style, box.Min.Add(box.Max).Scale(0.5), texts[i])
	}
}

// placer finds room for labels, one after another.
type placer struct {
	frame   vg.Rectangle
	taken   []obstacle
	anchors []vg.Point // all the places that have a label
	gap     vg.Length  // the least distance from a place to its label
}

func (l *Labels) newPlacer(c draw.Canvas, locate func(x, y float64) vg.Point) *placer {
	const maxAvoided = 2000
	p := &placer{frame: c.Rectangle, gap: 3}
	if l.Points == nil || len(l.Points.X) > maxAvoided {
		return p
	}
	radius, weight := l.Points.radius(c), vg.Length(0.2)
	if l.Names != nil { // the points are then what the figure is about
		p.gap, weight = radius+2.5, 5
	}
	for row := range l.Points.X {
		if at := locate(l.Points.X[row], l.Points.Y[row]); c.Contains(at) {
			p.taken = append(p.taken, obstacle{square(at, radius), weight})
		}
	}
	return p
}

// preference is the direction in which a label should lie from its place, and
// the cost of turning from it by an eighth of a circle.
type preference struct{ direction, strength float64 }

// place tries boxes of the given size all around a point, near and far, and
// takes the one that is least in the way.
func (p *placer) place(at, size vg.Point, side preference) (best vg.Rectangle) {
	half, least := size.Scale(0.5), vg.Length(math.Inf(1))
	centres := vg.Rectangle{Min: p.frame.Min.Add(half), Max: p.frame.Max.Sub(half)}
	for ring := range 4 {
		for _, eighths := range []float64{0, 1, -1, 2, -2, 3, -3, 4} {
			way := heading(side.direction + eighths*math.Pi/4)
			push := way.Scale(1 / max(way.X, -way.X, way.Y, -way.Y))
			wanted := at.Add(way.Scale(p.gap + 9*vg.Length(ring))).Add(vg.Point{X: push.X * half.X, Y: push.Y * half.Y})
			centre := nearest(centres, wanted)
			box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
			cost := vg.Length(side.strength*math.Abs(eighths)) + vg.Length(40*ring) + 3*length(centre.Sub(wanted))
			if cost < least {
				cost += p.clash(box, at)
			}
			if cost < least {
				best, least = box, cost
			}
		}
	}
	p.taken = append(p.taken, obstacle{best, 10})
	return best
}

// clash is the cost of what a label's box covers, and of its lying so close to
// another label's place that it would be taken for that one.
func (p *placer) clash(box vg.Rectangle, own vg.Point) (cost vg.Length) {
	for _, o := range p.taken {
		cost += o.weight * overlap(box, o.Rectangle)
	}
	for _, anchor := range p.anchors {
		if d := nearest(box, anchor).Sub(anchor); anchor != own && d.Dot(d) < (p.gap+5)*(p.gap+5) {
			cost += 250
		}
	}
	return cost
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
	return taken
}
