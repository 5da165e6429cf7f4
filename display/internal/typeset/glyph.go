package typeset

import (
	_ "embed"
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

//go:generate python3 fonts/subset.py

var (
	//go:embed fonts/symbols.ttf
	symbolsTTF []byte
	//go:embed fonts/math.ttf
	mathTTF []byte
	//go:embed fonts/cjk.ttf
	cjkTTF []byte
)

// fallbacks are tried in order for a character that the chosen font lacks.
var fallbacks = []func() *sfnt.Font{lazyFont(symbolsTTF), lazyFont(mathTTF), lazyFont(cjkTTF)}

func lazyFont(ttf []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		f, err := sfnt.Parse(ttf)
		if err != nil {
			panic("typeset: an embedded font is damaged: " + err.Error())
		}
		return f
	})
}

// glyph is a character's shape at a font size of 1, with y upwards.
type glyph struct {
	outline vg.Path
	advance vg.Length
	ink     vg.Rectangle // the outline's bounds
}

// accentShift returns how far to move an accent that follows base, to centre it
// and to lift it clear of a tall letter. Fonts leave that to layout tables,
// which are not read.
func (g glyph) accentShift(base glyph) vg.Point {
	const gap = 0.06
	shift := vg.Point{X: (base.ink.Min.X+base.ink.Max.X-g.ink.Min.X-g.ink.Max.X)/2 - base.advance}
	if g.ink.Min.Y > 0.4 { // an accent above
		shift.Y = base.ink.Max.Y + gap - g.ink.Min.Y
	}
	return shift
}

// missing is the hollow box that stands for a character that no font has.
var missing = glyph{advance: 0.7, outline: append(
	polygon(0.08, 0, 0.62, 0, 0.62, 0.72, 0.08, 0.72),
	polygon(0.14, 0.06, 0.14, 0.66, 0.56, 0.66, 0.56, 0.06)...)}

func polygon(xy ...vg.Length) (p vg.Path) {
	p.Move(vg.Point{X: xy[0], Y: xy[1]})
	for i := 2; i < len(xy); i += 2 {
		p.Line(vg.Point{X: xy[i], Y: xy[i+1]})
	}
	p.Close()
	return p
}

type glyphKey struct {
	font *sfnt.Font
	char rune
}

var glyphs sync.Map // glyphKey to glyph

// glyphFor returns char's shape in the preferred font or else in a fallback.
func glyphFor(preferred *sfnt.Font, char rune) glyph {
	switch {
	case unicode.IsControl(char) && unicode.IsSpace(char):
		char = ' '
	case unicode.In(char, unicode.Cf, unicode.Variation_Selector):
		return glyph{} // joiners and the like are invisible by design
	}
	key := glyphKey{preferred, char}
	if cached, ok := glyphs.Load(key); ok {
		return cached.(glyph)
	}
	g, ok := load(preferred, char)
	for i := 0; !ok && i < len(fallbacks); i++ {
		g, ok = load(fallbacks[i](), char)
	}
	if !ok {
		g = missing
	}
	glyphs.Store(key, g)
	return g
}

func load(f *sfnt.Font, char rune) (g glyph, ok bool) {
	var buffer sfnt.Buffer
	index, err := f.GlyphIndex(&buffer, char)
	if err != nil || index == 0 {
		return g, false
	}
	em := fixed.Int26_6(f.UnitsPerEm()) // so that coordinates come in font units
	advance, err := f.GlyphAdvance(&buffer, index, em, xfont.HintingNone)
	if err != nil {
		return g, false
	}
	segments, err := f.LoadGlyph(&buffer, index, em, nil)
	if err != nil || len(segments) == 0 && !unicode.IsSpace(char) {
		return g, false
	}
	g.advance = vg.Length(advance) / vg.Length(em)
	point := func(x, y fixed.Int26_6) vg.Point {
		return vg.Point{X: vg.Length(x), Y: -vg.Length(y)}.Scale(1 / vg.Length(em))
	}
	bounds := segments.Bounds()
	g.ink = vg.Rectangle{Min: point(bounds.Min.X, bounds.Max.Y), Max: point(bounds.Max.X, bounds.Min.Y)}
	var pen vg.Point
	for _, s := range segments {
		var p [3]vg.Point
		for i, arg := range s.Args {
			p[i] = point(arg.X, arg.Y)
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			g.outline.Move(p[0])
		case sfnt.SegmentOpLineTo:
			g.outline.Line(p[0])
		case sfnt.SegmentOpQuadTo:
			// PDF has no quadratic curves, and gonum's stand-in distorts them.
			g.outline.CubeTo(pen.Add(p[0].Scale(2)).Scale(1./3), p[1].Add(p[0].Scale(2)).Scale(1./3), p[1])
		case sfnt.SegmentOpCubeTo:
			g.outline.CubeTo(p[0], p[1], p[2])
		}
		pen = g.outline[len(g.outline)-1].Pos
	}
	return g, true
}
