// Package typeset draws a plot's text as outlines, taking each character from
// the first font that has it. Outlines look the same in PNG, SVG and PDF, and
// need no font on the reader's machine.
package typeset

import (
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	_ "gonum.org/v1/plot" // fills font.DefaultCache
)

// Sans is the font of figures. Gonum embeds it.
var Sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

// Handler is a text.Handler for the fonts in gonum's default cache.
type Handler struct{}

// Cache returns the fonts that a style can ask for.
func (Handler) Cache() *font.Cache { return font.DefaultCache }

// Extents returns the font's vertical measures.
func (Handler) Extents(f font.Font) font.Extents {
	face := lookup(f)
	return face.Extents()
}

// Lines splits text into lines.
func (Handler) Lines(s string) []string {
	return strings.Split(strings.TrimRight(s, "\n"), "\n")
}

// Box measures one line.
func (Handler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	face := lookup(f)
	for _, char := range line {
		width += glyphFor(face.Face, char).advance * f.Size
	}
	extents := face.Extents()
	return width, extents.Ascent, extents.Descent
}

// Draw draws text with its anchor at the given point.
func (h Handler) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	face, size := lookup(style.Font), style.Font.Size
	extents, lines := face.Extents(), h.Lines(s)
	sin, cos := math.Sincos(style.Rotation)
	// The last baseline lies where text.Plain puts it, which gonum's axes and
	// legends allow for.
	pen := vg.Point{Y: style.Height(s)*vg.Length(style.YAlign) - extents.Ascent + size}
	pen.Y += vg.Length(len(lines)-1) * extents.Height
	place := func(p vg.Point) vg.Point {
		p = pen.Add(p.Scale(size))
		return at.Add(vg.Point{X: p.X*vg.Length(cos) - p.Y*vg.Length(sin), Y: p.X*vg.Length(sin) + p.Y*vg.Length(cos)})
	}
	var path vg.Path
	for _, line := range lines {
		width, _, _ := h.Box(line, style.Font)
		pen.X = width * vg.Length(style.XAlign)
		var base glyph
		for _, char := range line {
			g, shift := glyphFor(face.Face, char), vg.Point{}
			if g.advance == 0 {
				shift = g.accentShift(base)
			} else {
				base = g
			}
			for _, part := range g.outline {
				part.Pos = place(part.Pos.Add(shift))
				if part.Type == vg.CurveComp {
					part.Control = []vg.Point{place(part.Control[0].Add(shift)), place(part.Control[1].Add(shift))}
				}
				path = append(path, part)
			}
			pen.X += g.advance * size
		}
		pen.Y -= extents.Height
	}
	if len(path) > 0 {
		c.SetColor(style.Color)
		c.Fill(path)
	}
}

func lookup(f font.Font) font.Face {
	face := font.DefaultCache.Lookup(f, f.Size)
	if face.Face == nil {
		return font.DefaultCache.Lookup(Sans, f.Size)
	}
	return face
}
