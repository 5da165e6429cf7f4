package chart

import (
	"image"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Field is a grid of values, row by row from the top, coloured by a scale.
type Field struct {
	Values []float64
	Width  int
	Scale  *Scale
}

// Image has a pixel for each value.
func (f Field) Image() image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, f.Width, len(f.Values)/f.Width))
	for i, value := range f.Values {
		img.SetNRGBA(i%f.Width, i/f.Width, f.Scale.Color(value))
	}
	return img
}

// Picture is an image stretched over a rectangle of the data's plane.
type Picture struct {
	X, Y Range
	// Image is called at each drawing, so that it follows changes of scale.
	Image func() image.Image
}

// Cover implements Layer.
func (pic *Picture) Cover(include func(x, y float64)) {
	include(pic.X.Min, pic.Y.Min)
	include(pic.X.Max, pic.Y.Max)
}

// Plot implements plot.Plotter.
func (pic *Picture) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	canvas.Paint(c, func(pixels *canvas.Pixels) {
		pixels.Stretch(vg.Rectangle{Min: locate(pic.X.Min, pic.Y.Min), Max: locate(pic.X.Max, pic.Y.Max)}, pic.Image())
	})
}

// Cells draws a small field as tiles centred on (column, row), with each value
// written in its tile where there is room. The y axis must run downwards.
type Cells struct{ Field }

// Cover implements Layer.
func (t Cells) Cover(include func(x, y float64)) {
	include(-0.5, -0.5)
	include(float64(t.Width)-0.5, float64(len(t.Values)/t.Width)-0.5)
}

// Plot implements plot.Plotter.
func (t Cells) Plot(c draw.Canvas, p *plot.Plot) {
	const slit, leastSize = 0.35, 6
	locate, texts := locator(c, p), t.texts()
	style := aligned(textStyle(smallSize), draw.XCenter, middle)
	var longest vg.Length
	for _, text := range texts {
		longest = max(longest, style.Width(text))
	}
	tile := locate(1, 0).Sub(locate(0, 1))
	style.Font.Size = min(smallSize, smallSize*(tile.X-3)/longest, tile.Y-3)
	for i, value := range t.Values {
		x, y := float64(i%t.Width), float64(i/t.Width)
		fill, inset := t.Scale.Color(value), vg.Point{X: slit, Y: slit}
		c.FillPolygon(fill, c.ClipPolygonXY(corners(vg.Rectangle{Min: locate(x-0.5, y+0.5).Add(inset), Max: locate(x+0.5, y-0.5).Sub(inset)})))
		if centre := locate(x, y); style.Font.Size >= leastSize && c.Contains(centre) {
			style.Color = ink
			if brightness := 0.3*float64(fill.R) + 0.59*float64(fill.G) + 0.11*float64(fill.B); brightness < 125 {
				style.Color = white
			}
			c.FillText(style, centre, texts[i])
		}
	}
}

// texts writes the values with two or three digits of the largest.
func (t Cells) texts() []string {
	whole, r := true, RangeOf(t.Values)
	for _, value := range t.Values {
		whole = whole && (value == math.Trunc(value) || math.IsNaN(value))
	}
	largest := max(-r.Min, r.Max)
	format, digits := byte('f'), 0
	if largest >= 1e7 || largest < 1e-3 && !whole {
		format, digits = 'g', 2
	} else if !whole {
		digits = max(0, min(2, 2-int(math.Log10(largest))), 1-int(math.Floor(math.Log10(largest))))
	}
	texts := make([]string, len(t.Values))
	for i, value := range t.Values {
		if format == 'f' && math.Abs(value) < math.Pow10(-digits)/2 {
			value = 0 // not −0.00
		}
		texts[i] = withMinus(strconv.FormatFloat(value, format, digits, 64))
	}
	return texts
}

// Tiles is a grid of small images of one shape, each with an optional caption.
type Tiles struct {
	attached
	Fields   []Field
	Captions []string
	Columns  int
	Total    int // how many images there are, of which Fields holds the first
}

const tileGap vg.Length = 3

// pitch returns the distance between tiles for images of the given width, and
// the images' height.
func (t *Tiles) pitch(width vg.Length) (pitch vg.Point, height vg.Length) {
	f := t.Fields[0]
	height = width * vg.Length(len(f.Values)/f.Width) / vg.Length(f.Width)
	pitch = vg.Point{X: width + tileGap, Y: height + tileGap}
	if t.Captions != nil {
		pitch.Y += rowHeight
	}
	return pitch, height
}

func (t *Tiles) rows() vg.Length { return vg.Length((len(t.Fields) + t.Columns - 1) / t.Columns) }

// NaturalSize is the size of a chart that holds only the tiles.
func (t *Tiles) NaturalSize() vg.Point {
	_, ratio := t.pitch(1)
	pitch, _ := t.pitch(max(12, min(480/vg.Length(t.Columns), 90, 90/ratio)))
	return vg.Point{X: max(pitch.X*vg.Length(t.Columns), 120) + 2*border, Y: max(pitch.Y*t.rows(), 24) + 2*border + headroom}
}

// Plot implements plot.Plotter.
func (t *Tiles) Plot(c draw.Canvas, _ *plot.Plot) {
	spacing, _ := t.pitch(0)
	_, ratio := t.pitch(1)
	columns := vg.Length(t.Columns)
	width := max(1, min(c.Size().X/columns-spacing.X, (c.Size().Y/t.rows()-spacing.Y)/ratio))
	pitch, height := t.pitch(width)
	first := c.Center().Add(vg.Point{X: tileGap - pitch.X*columns, Y: pitch.Y*t.rows() - tileGap}.Scale(0.5))
	topLeft := func(i int) vg.Point {
		return first.Add(vg.Point{X: pitch.X * vg.Length(i%t.Columns), Y: -pitch.Y * vg.Length(i/t.Columns)})
	}
	canvas.Paint(c, func(pixels *canvas.Pixels) {
		for i, f := range t.Fields {
			pixels.Stretch(vg.Rectangle{Min: vg.Point{Y: -height}, Max: vg.Point{X: width}}.Add(topLeft(i)), f.Image())
		}
	})
	style := aligned(textStyle(smallSize), draw.XCenter, middle)
	for i, text := range (nameBox{style, pitch.X, 1}).fit(t.Captions) {
		c.FillText(style, topLeft(i).Add(vg.Point{X: width / 2, Y: -height - rowHeight/2}), text)
	}
}
