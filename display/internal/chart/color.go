package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg/draw"
)

var (
	white    = rgb(0xffffff)
	ink      = rgb(0x1a1a1a)
	faintInk = rgb(0x666666)
	// NoValue is the colour of a NaN.
	NoValue = rgb(0xb8b8b8)

	axisLine = draw.LineStyle{Color: rgb(0x444444), Width: 0.75}
	gridLine = draw.LineStyle{Color: rgb(0xe4e4e4), Width: 0.6}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

func mix(a, b color.NRGBA, share float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: 0xff}
}

// Ramp is a sequence of colours for values from low to high.
type Ramp int

// The ramps.
const (
	Sequential Ramp = iota // van der Walt and Smith's viridis
	Diverging              // blue through white to red, after Brewer
	Gray
)

var ramps = [...][]uint32{
	Sequential: {0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725},
	Diverging:  {0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b},
	Gray:       {0x000000, 0xffffff},
}

// Scale turns values into colours. Values outside its range take the end colours.
type Scale struct {
	Range
	Ramp Ramp
}

// Centre makes the scale diverge from zero, equally far each way.
func (s *Scale) Centre() {
	reach := max(-s.Min, s.Max)
	*s = Scale{Range{-reach, reach}, Diverging}
}

// Color returns the colour of a value.
func (s *Scale) Color(value float64) color.NRGBA {
	share := (value/2 - s.Min/2) / (s.Max/2 - s.Min/2) // halves cannot overflow
	if share != share {
		return NoValue
	}
	stops := ramps[s.Ramp]
	at := max(0, min(share, 1)) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return mix(rgb(stops[i]), rgb(stops[i+1]), at-float64(i))
}
