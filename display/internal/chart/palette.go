package chart

import (
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// palette is Petroff's ten colours, which stay apart under the common kinds of
// colour blindness (arXiv:2107.02270), with the greys moved back.
var palette = [...]uint32{0x3f90da, 0xffa90e, 0xbd1f01, 0x832db6, 0x94a4a2, 0xa96b59, 0x92dadd, 0xe76300, 0xb9ac70, 0x717581}

// Style is the look of a series. Its low bits number a marker and a colour. Above
// them may stand a colour that the user chose.
type Style int64

const (
	// Colors is how many styles have the palette's own colours.
	Colors = len(palette)
	// Contrasting is the first style that stands out against the Sequential ramp.
	Contrasting Style = 2
	// Noise is for rows that are in no cluster.
	Noise = chosen | noiseGrey<<numberBits

	noiseGrey        = 0xc4c4c4
	numberBits       = 32
	chosen     Style = 1 << (numberBits + 24)
)

func (s Style) number() int { return int(s & (1<<numberBits - 1)) }

func (s Style) shape() int { return s.number() % len(shapes) }

// In returns the style in another colour.
func (s Style) In(c color.NRGBA) Style {
	return chosen | (Style(c.R)<<16|Style(c.G)<<8|Style(c.B))<<numberBits | Style(s.number())
}

// Color returns the style's colour.
func (s Style) Color() color.NRGBA {
	switch {
	case s&chosen != 0:
		return rgb(uint32(s >> numberBits))
	case s.number() < Colors:
		return rgb(palette[s])
	}
	return furtherColors()[(s.number()-Colors)%len(furtherColors())]
}

// Tint returns the style's colour made pale, as a background for its markers.
func (s Style) Tint() color.NRGBA { return mix(white, s.Color(), 0.22) }

// furtherColors follow the palette. Each is as far as can be from all before
// it, among the colours that are neither pale, dark nor glaring.
var furtherColors = sync.OnceValue(func() (colors []color.NRGBA) {
	var candidates []color.NRGBA
	var places [][]float64
	for i := range uint32(16 * 16 * 16) {
		c := rgb(0x11 * (i>>8<<16 | i>>4&15<<8 | i&15))
		if p := perceived(c); p[0] > 0.35 && p[0] < 0.85 && math.Hypot(p[1], p[2]) < 0.2 {
			candidates, places = append(candidates, c), append(places, p)
		}
	}
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(candidates))
	take := func(c color.NRGBA) {
		taken := perceived(c)
		for i, place := range places {
			gaps[i] = min(gaps[i], floats.Distance(place, taken, 2))
		}
	}
	take(rgb(noiseGrey))
	for _, hex := range palette {
		take(rgb(hex))
	}
	for range 200 {
		colors = append(colors, candidates[floats.MaxIdx(gaps)])
		take(colors[len(colors)-1])
	}
	return colors
})

// perceived places a colour in Ottosson's Oklab, where distance is how unlike two colours look.
func perceived(c color.NRGBA) []float64 {
	light := func(channel uint8) float64 { return math.Pow(float64(channel)/255, 2.2) }
	r, g, b := light(c.R), light(c.G), light(c.B)
	long, medium, short := math.Cbrt(0.4122*r+0.5363*g+0.0514*b), math.Cbrt(0.2119*r+0.6807*g+0.1074*b), math.Cbrt(0.0883*r+0.2817*g+0.6300*b)
	return []float64{
		0.2105*long + 0.7936*medium - 0.0041*short,
		1.9780*long - 2.4286*medium + 0.4506*short,
		0.0259*long + 0.7828*medium - 0.8087*short,
	}
}
