package canvas

import (
	"context"
	"encoding/binary"
	"image"
	"image/color"
	"math"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Pixels is a part of a canvas that is painted directly. That is many times
// faster than filling paths, and keeps vector files of large data small.
type Pixels struct {
	ctx     context.Context
	image   *image.RGBA // nothing is painted outside its bounds
	topLeft vg.Point    // where pixel (0, 0) lies on the canvas
	scale   vg.Length   // pixels per point
}

// Paint lets paint write the pixels of c's rectangle. In a vector file they
// become an embedded image.
func Paint(c draw.Canvas, paint func(*Pixels)) {
	s := surfaceOf(c)
	if s.pixels != nil {
		part := *s.pixels
		part.image = part.image.SubImage(part.bounds(c.Rectangle)).(*image.RGBA)
		paint(&part)
		return
	}
	layer := Pixels{ctx: s.ctx, topLeft: vg.Point{X: c.Min.X, Y: c.Max.Y}, scale: PrintDPI / vg.Inch}
	if layer.image = image.NewRGBA(layer.bounds(c.Rectangle)); !layer.image.Rect.Empty() {
		paint(&layer)
		c.DrawImage(c.Rectangle, layer.image)
	}
}

// Stopped reports whether the drawing has been cancelled. A loop passes its
// counter, so that only one step in many pays for the check.
func (p *Pixels) Stopped(step int) bool { return step%1024 == 0 && p.ctx.Err() != nil }

func (p *Pixels) locate(pt vg.Point) (x, y float64) {
	return float64((pt.X - p.topLeft.X) * p.scale), float64((p.topLeft.Y - pt.Y) * p.scale)
}

func (p *Pixels) bounds(r vg.Rectangle) image.Rectangle {
	left, bottom := p.locate(r.Min)
	right, top := p.locate(r.Max)
	return image.Rect(int(math.Round(left)), int(math.Round(top)), int(math.Round(right)), int(math.Round(bottom)))
}

// Stretch draws img over r. Enlarged pixels keep their sharp edges.
func (p *Pixels) Stretch(r vg.Rectangle, img image.Image) {
	target := p.bounds(r)
	if size := img.Bounds().Size(); target.Dx() < size.X || target.Dy() < size.Y {
		// Pixels that must share one are averaged, so that none is skipped.
		shrunk := image.NewRGBA(image.Rect(0, 0, min(target.Dx(), size.X), min(target.Dy(), size.Y)))
		xdraw.BiLinear.Scale(shrunk, shrunk.Rect, img, img.Bounds(), xdraw.Src, nil)
		img = shrunk
	}
	xdraw.NearestNeighbor.Scale(p.image, target, img, img.Bounds(), xdraw.Over, nil)
}

// Hairline draws a smooth line one pixel wide. Both ends must lie near the
// canvas, since every step between them is visited.
func (p *Pixels) Hairline(from, to vg.Point, clr color.NRGBA) {
	x0, y0 := p.locate(from)
	x1, y1 := p.locate(to)
	steep := math.Abs(y1-y0) > math.Abs(x1-x0)
	if steep {
		x0, y0, x1, y1 = y0, x0, y1, x1
	}
	if x0 > x1 {
		x0, y0, x1, y1 = x1, y1, x0, y0
	}
	ink, slope := newInk(clr), (y1-y0)/(x1-x0)
	for along := int(math.Ceil(x0 - 0.5)); float64(along)+0.5 < x1; along++ {
		y := y0 + slope*(float64(along)+0.5-x0) - 0.5
		across := math.Floor(y)
		share := uint8((y - across) * 255)
		for side, cover := range [2]uint8{255 - share, share} {
			at := image.Pt(along, int(across)+side)
			if steep {
				at.X, at.Y = at.Y, at.X
			}
			if at.In(p.image.Rect) {
				ink.blend(p.image.Pix[p.image.PixOffset(at.X, at.Y):], cover)
			}
		}
	}
}

// ink is a colour with its four channels 16 bits apart, so that one
// multiplication scales them all.
type ink struct{ channels, opacity uint64 }

const channelMask = 0x00ff00ff00ff00ff

func newInk(c color.NRGBA) ink {
	return ink{spread(uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24), uint64(c.A) + 2}
}

func spread(pixel uint32) uint64 { return (uint64(pixel) | uint64(pixel)<<24) & channelMask }

// blend lays the ink over the first pixel of pix, of which it covers cover/255.
func (k ink) blend(pix []byte, cover uint8) {
	weight := (uint64(cover)*k.opacity + 1) >> 8 // 0 to 256
	mixed := (k.channels*weight + spread(binary.LittleEndian.Uint32(pix))*(256-weight) + 0x0080008000800080) >> 8 & channelMask
	binary.LittleEndian.PutUint32(pix, uint32(mixed|mixed>>24))
}
