package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// shapes are the markers, as polygons of about the area of a unit circle.
var shapes = [...][]vg.Point{
	star(20, 90, 1, 1),       // circle
	star(4, 45, 1.25, 1.25),  // square
	star(3, 90, 1.42, 1.42),  // triangle
	star(4, 90, 1.28, 1.28),  // diamond
	star(3, 270, 1.42, 1.42), // triangle, point down
	cross(),                  // plus
	star(10, 90, 1.55, 0.66), // star
}

// star returns corners at equal angles from start degrees, at two radii in turn.
func star(corners int, start float64, even, odd vg.Length) []vg.Point {
	polygon := make([]vg.Point, corners)
	for i := range polygon {
		sin, cos := math.Sincos((start/180 + 2*float64(i)/float64(corners)) * math.Pi)
		polygon[i] = vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale([2]vg.Length{even, odd}[i%2])
	}
	return polygon
}

func cross() (polygon []vg.Point) {
	arm := []vg.Point{{X: 1.2, Y: -0.42}, {X: 1.2, Y: 0.42}, {X: 0.42, Y: 0.42}}
	for range 4 {
		polygon = append(polygon, arm...)
		for i, p := range arm {
			arm[i] = vg.Point{X: -p.Y, Y: p.X}
		}
	}
	return polygon
}

// Marker returns the corners of the style's marker around a centre.
func (s Style) Marker(centre vg.Point, radius vg.Length) []vg.Point {
	shape := shapes[s.shape()]
	polygon := make([]vg.Point, len(shape))
	for i, corner := range shape {
		polygon[i] = centre.Add(corner.Scale(radius))
	}
	return polygon
}

func (s Style) drawMarker(c draw.Canvas, at vg.Point, radius vg.Length, fill color.Color) {
	if s.shape() != 0 {
		c.FillPolygon(fill, s.Marker(at, radius))
		return
	}
	c.SetColor(fill)
	c.Fill(circle(at, radius))
}

// circle is made of curves, because gonum's PDF canvas mishandles arcs.
func circle(centre vg.Point, radius vg.Length) (path vg.Path) {
	const bulge = 0.5523
	from := vg.Point{X: radius}
	path.Move(centre.Add(from))
	for range 4 {
		to := vg.Point{X: -from.Y, Y: from.X}
		path.CubeTo(centre.Add(from).Add(to.Scale(bulge)), centre.Add(to).Add(from.Scale(bulge)), centre.Add(to))
		from = to
	}
	path.Close()
	return path
}
