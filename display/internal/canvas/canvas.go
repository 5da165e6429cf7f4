// Package canvas turns a drawing into a PNG, SVG or PDF file, and lets the dense
// parts of a drawing write pixels directly.
package canvas

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"io"

	"git.sr.ht/~sbinet/gg"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Pixel is the length of one CSS pixel.
const Pixel = vg.Inch / 96

// PrintDPI is the density of saved pictures, and of the pixels inside vector files.
const PrintDPI = 300

// Drawing is something that fills a canvas of the given size.
type Drawing struct {
	Size vg.Point
	Draw func(draw.Canvas) error
}

// surface is the canvas beneath every drawing made here.
type surface struct {
	vg.Canvas
	ctx    context.Context
	pixels *Pixels // nil in a vector file
}

func (d Drawing) drawOn(s *surface) error {
	c := draw.NewCanvas(s, d.Size.X, d.Size.Y)
	if s.pixels == nil { // pixels start white
		c.SetColor(color.White)
		c.Fill(c.Path())
	}
	if err := d.Draw(c); err != nil {
		return err
	}
	return s.ctx.Err()
}

// Image draws d at the given number of pixels to the inch.
func (d Drawing) Image(ctx context.Context, dpi int) (*image.RGBA, error) {
	// Left to itself, vgimg makes the image twice.
	dots := func(length vg.Length) int { return int(length/vg.Inch*vg.Length(dpi) + 0.5) }
	img := image.NewRGBA(image.Rect(0, 0, dots(d.Size.X), dots(d.Size.Y)))
	pen := gg.NewContextForRGBA(img)
	pen.SetLineCapButt()
	pen.InvertY()
	c := vgimg.NewWith(vgimg.UseImageWithContext(img, pen), vgimg.UseDPI(dpi))
	pixels := &Pixels{ctx: ctx, image: img, topLeft: vg.Point{Y: d.Size.Y}, scale: vg.Length(dpi) / vg.Inch}
	return pixels.image, d.drawOn(&surface{c, ctx, pixels})
}

// PNG returns d as a PNG file with the given number of pixels to the inch.
func (d Drawing) PNG(ctx context.Context, dpi int) ([]byte, error) {
	img, err := d.Image(ctx, dpi)
	if err != nil {
		return nil, err
	}
	return encodePNG(ctx, img, dpi)
}

// SVG returns d as an SVG file.
func (d Drawing) SVG(ctx context.Context) ([]byte, error) {
	c := vgsvg.New(d.Size.X, d.Size.Y)
	file, err := d.vector(ctx, c, c)
	// Gonum calls the PNG data that it embeds JPEG, and some editors believe it.
	return bytes.ReplaceAll(file, []byte("data:image/jpg;"), []byte("data:image/png;")), err
}

// PDF returns d as a PDF file of one page.
func (d Drawing) PDF(ctx context.Context) ([]byte, error) {
	c := vgpdf.New(d.Size.X, d.Size.Y)
	return d.vector(ctx, pdfCanvas{c}, c)
}

func (d Drawing) vector(ctx context.Context, c vg.Canvas, file io.WriterTo) ([]byte, error) {
	if err := d.drawOn(&surface{Canvas: c, ctx: ctx}); err != nil {
		return nil, err
	}
	var buffer bytes.Buffer
	_, err := file.WriteTo(&buffer)
	return buffer.Bytes(), err
}

// pdfCanvas corrects gonum's PDF canvas, which darkens translucent colours,
// draws images upside down, and fades them by the last colour's opacity.
type pdfCanvas struct{ vg.Canvas }

func (c pdfCanvas) SetColor(clr color.Color) {
	if clr != nil {
		clr = color.RGBA(color.NRGBAModel.Convert(clr).(color.NRGBA))
	}
	c.Canvas.SetColor(clr)
}

func (c pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	c.SetColor(color.Black)
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, img)
}

// surfaceOf finds the surface under the layers that gonum wraps around it. A
// canvas made elsewhere counts as a vector file.
func surfaceOf(c vg.Canvas) *surface {
	switch c := c.(type) {
	case *surface:
		return c
	case draw.Canvas:
		return surfaceOf(c.Canvas)
	}
	return &surface{Canvas: c, ctx: context.Background()}
}

// Stopped reports whether the drawing on c has been cancelled.
func Stopped(c draw.Canvas) bool { return surfaceOf(c).ctx.Err() != nil }

// IsVector reports whether c keeps shapes rather than pixels.
func IsVector(c draw.Canvas) bool { return surfaceOf(c).pixels == nil }
