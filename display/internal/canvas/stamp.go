package canvas

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"
	"gonum.org/v1/plot/vg"
)

// phases is how many positions within a pixel a stamp tells apart, each way.
const phases = 4

// Stamp is a small shape, drawn once and then copied to many places.
type Stamp struct {
	pixels *Pixels
	reach  int // from the mask's corner to the pixel that holds the shape's centre
	masks  [phases][phases]*image.Alpha
}

// NewStamp prepares a polygon whose corners are given relative to its centre.
func (p *Pixels) NewStamp(polygon []vg.Point) *Stamp {
	s := &Stamp{pixels: p}
	for _, corner := range polygon {
		s.reach = max(s.reach, int(math.Ceil(float64(max(corner.X, -corner.X, corner.Y, -corner.Y)*p.scale))))
	}
	side := 2*s.reach + 1
	var r vector.Rasterizer
	for row := range phases {
		for col := range phases {
			r.Reset(side, side)
			for i, corner := range polygon {
				x := float32(s.reach) + (float32(col)+0.5)/phases + float32(corner.X*p.scale)
				y := float32(s.reach) + (float32(row)+0.5)/phases - float32(corner.Y*p.scale)
				if i == 0 {
					r.MoveTo(x, y)
				} else {
					r.LineTo(x, y)
				}
			}
			r.ClosePath()
			s.masks[row][col] = image.NewAlpha(r.Bounds())
			r.Draw(s.masks[row][col], r.Bounds(), image.Opaque, image.Point{})
		}
	}
	return s
}

// Put copies the shape with its centre at a point on the canvas.
func (s *Stamp) Put(at vg.Point, clr color.NRGBA) {
	x, y := s.pixels.locate(at)
	col, row := int(max(x, 0)*phases), int(max(y, 0)*phases)
	mask, dst, ink := s.masks[row%phases][col%phases], s.pixels.image, newInk(clr)
	corner := image.Pt(col/phases-s.reach, row/phases-s.reach)
	area := mask.Rect.Add(corner).Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pix := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for i, cover := range mask.Pix[mask.PixOffset(area.Min.X-corner.X, y-corner.Y):][:area.Dx()] {
			ink.blend(pix[4*i:], cover)
		}
	}
}
