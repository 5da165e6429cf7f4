package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Space projects three-dimensional data onto a set of points, and draws the
// three far walls of a box around it.
type Space struct {
	Data   [3][]float64
	Names  [3]string
	Points *Points
	Equal  bool // one scale for all three axes, rather than a cube
	// The eye's direction, in degrees around the third axis and above the floor.
	Azimuth, Elevation float64

	ranges          [3]Range
	units           vector // what an axis's values are divided by
	right, up, near vector // the view's axes
}

type vector [3]float64

// Project places the points for the current view.
func (s *Space) Project() {
	longest := 0.0
	for axis, values := range s.Data {
		s.ranges[axis] = RangeOf(values).Padded(0.04)
		longest = max(longest, s.ranges[axis].Span())
	}
	for axis, r := range s.ranges {
		s.units[axis] = r.Span()
		if s.Equal {
			s.units[axis], s.ranges[axis] = longest, r.WithSpan(max(r.Span(), 0.35*longest))
		}
	}
	sinA, cosA := math.Sincos(s.Azimuth * math.Pi / 180)
	sinE, cosE := math.Sincos(s.Elevation * math.Pi / 180)
	s.right = vector{-sinA, cosA, 0}
	s.up = vector{-sinE * cosA, -sinE * sinA, cosE}
	s.near = vector{cosE * cosA, cosE * sinA, sinE}

	n := len(s.Data[0])
	s.Points.X, s.Points.Y, s.Points.Order = make([]float64, n), make([]float64, n), make([]int, n)
	depths := make([]float64, n)
	for i := range n {
		v := vector{s.Data[0][i], s.Data[1][i], s.Data[2][i]}
		s.Points.X[i], s.Points.Y[i], depths[i] = s.along(s.right, v), s.along(s.up, v), s.along(s.near, v)
		s.Points.Order[i] = i
	}
	slices.SortFunc(s.Points.Order, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
}

func (s *Space) along(direction, v vector) (sum float64) {
	for axis, d := range direction {
		sum += d * (v[axis] - s.ranges[axis].Middle()) / s.units[axis]
	}
	return sum
}

// extremes returns the corners of the box farthest from the eye and nearest to it.
func (s *Space) extremes() (far, near vector) {
	for axis, r := range s.ranges {
		far[axis], near[axis] = r.Min, r.Max
		if s.near[axis] < 0 {
			far[axis], near[axis] = r.Max, r.Min
		}
	}
	return far, near
}

func (v vector) with(axis int, value float64) vector {
	v[axis] = value
	return v
}

// Cover implements Layer.
func (s *Space) Cover(include func(x, y float64)) {
	corner, other := s.extremes()
	for bits := range 8 {
		v := corner
		for axis := range v {
			if bits>>axis&1 == 1 {
				v[axis] = other[axis]
			}
		}
		include(s.along(s.right, v), s.along(s.up, v))
	}
}

// GlyphBoxes implements plot.GlyphBoxer: it reserves room for the numbers and
// names outside the box.
func (s *Space) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	floor := max(s.numberWidth(0), s.numberWidth(1))
	below, above := 20+floor/2, vg.Length(4)
	if s.Elevation < 0 { // the numbered edges are then at the top
		below, above = above, below
	}
	return []plot.GlyphBox{
		{X: 0, Y: 0, Rectangle: vg.Rectangle{Min: vg.Point{X: -max(floor, s.numberWidth(2)) - 20, Y: -below}}},
		{X: 1, Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: floor + 16, Y: above}}},
	}
}

func (s *Space) ticks(axis int, most float64) []plot.Tick {
	return Numbers{most: most}.Ticks(s.ranges[axis].Min, s.ranges[axis].Max)
}

func (s *Space) numberWidth(axis int) vg.Length {
	return widest(textStyle(smallSize), s.ticks(axis, 6))
}

// Plot implements plot.Plotter.
func (s *Space) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	at := func(v vector) vg.Point { return locate(s.along(s.right, v), s.along(s.up, v)) }
	far, near := s.extremes()
	for axis := range far {
		a, b := (axis+1)%3, (axis+2)%3
		wall := []vg.Point{at(far), at(far.with(a, near[a])), at(near.with(axis, far[axis])), at(far.with(b, near[b]))}
		c.FillPolygon(rgb([]uint32{0xf7f7f7, 0xf3f3f3, 0xfafafa}[axis]), wall)
	}
	// Numbers go along the floor's two near edges and the leftmost upright one.
	edges := [3]vector{near.with(2, far[2]), near.with(2, far[2]), far.with(0, near[0])}
	if other := far.with(1, near[1]); at(other).X < at(edges[2]).X {
		edges[2] = other
	}
	for axis, edge := range edges {
		from, to := at(edge.with(axis, far[axis])), at(edge.with(axis, near[axis]))
		room := length(to.Sub(from))
		ticks := s.ticks(axis, min(6, float64(room/(s.numberWidth(axis)+10))))
		a, b := (axis+1)%3, (axis+2)%3
		for _, tick := range ticks {
			corner := far.with(axis, tick.Value)
			c.StrokeLines(draw.LineStyle{Color: rgb(0xd8d8d8), Width: 0.6},
				[]vg.Point{at(corner.with(a, near[a])), at(corner), at(corner.with(b, near[b]))})
		}
		c.StrokeLines(axisLine, []vg.Point{from, to})
		if room > 20 { // an axis seen end on has no room for numbers
			s.annotate(c, axis, ticks, func(value float64) vg.Point { return at(edge.with(axis, value)) }, locate(0, 0))
		}
	}
}

// annotate writes an axis's numbers and name on the side away from the centre.
func (s *Space) annotate(c draw.Canvas, axis int, ticks []plot.Tick, at func(float64) vg.Point, centre vg.Point) {
	r := s.ranges[axis]
	slope := math.Remainder(angle(at(r.Max).Sub(at(r.Min))), math.Pi) // so that the name reads upright
	if slope < -math.Pi/2+1e-6 {
		slope += math.Pi
	}
	out := heading(slope + math.Pi/2)
	if out.Dot(at(r.Middle()).Sub(centre)) < 0 {
		out = out.Scale(-1)
	}
	style := aligned(textStyle(smallSize-0.5), draw.XCenter, middle)
	reach := max(out.X, -out.X)*widest(style, ticks)/2 + max(out.Y, -out.Y)*style.Font.Size/2
	for _, tick := range ticks {
		c.StrokeLines(axisLine, []vg.Point{at(tick.Value), at(tick.Value).Add(out.Scale(3))})
		c.FillText(style, at(tick.Value).Add(out.Scale(5+reach)), tick.Label)
	}
	style.Font.Size, style.Rotation = labelSize, slope
	c.FillText(style, at(r.Middle()).Add(out.Scale(12+2*reach)), oneLine(style, s.Names[axis], max(60, length(at(r.Max).Sub(at(r.Min))))))
}
