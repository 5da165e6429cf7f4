package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Names labels the positions 0, 1, 2, … of an axis.
type Names []string

// mostNames is how many get room of their own in a figure of natural size.
const mostNames = 120

// The least distances between names that lie along an axis, or across it.
const (
	uprightPitch = smallSize * 1.1
	slantedPitch = uprightPitch * 1.25
)

// Ticks implements plot.Ticker.
func (n Names) Ticks(float64, float64) []plot.Tick {
	return n.every(1+len(n)/mostNames, nameBox{textStyle(smallSize), nameWidth, 1})
}

func (n Names) every(step int, box nameBox) (ticks plot.ConstantTicks) {
	var shown []string
	for i := 0; i < len(n); i += step {
		shown = append(shown, n[i])
	}
	for i, label := range box.fit(shown) {
		ticks = append(ticks, plot.Tick{Value: float64(i * step), Label: label})
	}
	return ticks
}

// Width is the room that the names take beside the y axis.
func (n Names) Width() vg.Length { return min(n.fullWidth(), nameWidth) }

func (n Names) fullWidth() (width vg.Length) {
	style := textStyle(smallSize)
	for _, name := range n {
		width = max(width, style.Width(name))
	}
	return width
}

// Beside returns the length of a y axis that shows every name, wrapped if need be.
func (n Names) Beside() vg.Length {
	pitch := uprightPitch
	if width := n.fullWidth(); width > nameWidth && len(n) <= mostNames/mostLines {
		pitch = vg.Length(min(math.Ceil(float64(1.1*width/nameWidth)), 2))*lineHeight + 4
	}
	return (pitch + 1) * vg.Length(min(len(n), mostNames))
}

// Under returns how much longer an x axis must be to show every name, and the
// height that they add to a single line.
func (n Names) Under(length vg.Length) vg.Point {
	pitch := length / vg.Length(len(n))
	if lines := n.levelLines(pitch); lines > 0 {
		return vg.Point{Y: vg.Length(lines-1) * lineHeight}
	}
	if pitch >= slantedPitch {
		return vg.Point{X: max(0, 0.7*n.Width()-50), Y: 0.7 * n.Width()}
	}
	return vg.Point{X: max(0, (uprightPitch+0.5)*vg.Length(min(len(n), mostNames))-length), Y: n.Width()}
}

// levelLines returns how many lines let every name stand level and whole, with
// no word broken, or else zero.
func (n Names) levelLines(pitch vg.Length) int {
	style := textStyle(smallSize)
	if pitch < 3*smallSize && n.fullWidth()+4 > pitch { // not a column of single Chinese characters
		return 0
	}
	for lines := 1; lines <= mostLines; lines++ {
		if !slices.ContainsFunc(n, func(name string) bool {
			_, whole := wrap(style, name, pitch-4, lines)
			return !whole || widestWord(style, name) > pitch-4
		}) {
			return lines
		}
	}
	return 0
}

// fit wraps the names, or turns them. It skips some only if they would still touch.
func (n Names) fit(axis *plot.Axis, length, room vg.Length, horizontal bool) (ticks plot.ConstantTicks, step int) {
	style := &axis.Tick.Label
	pitch := length / vg.Length(axis.Max-axis.Min)
	box := nameBox{textStyle(smallSize), room, linesIn(pitch)}
	if horizontal {
		switch lines := n.levelLines(pitch); {
		case lines > 0:
			style.YAlign = -1 - 0.2/draw.YAlignment(lines)
			return n.every(1, nameBox{box.style, pitch - 4, lines}), 1
		case pitch >= slantedPitch:
			*style = aligned(*style, draw.XRight, -0.9)
			style.Rotation, box.lines = math.Pi/4, min(linesIn(pitch/2), 2)
		default:
			*style = aligned(*style, draw.XRight, -0.58)
			style.Rotation = math.Pi / 2
			defer func() {
				for i := range ticks {
					ticks[i].Label += " " // keeps it off the tick
				}
			}()
		}
	}
	const leastPitch = 6.5 // smaller print is still better than none
	step = max(1, int(math.Ceil(float64(leastPitch/pitch))))
	if step > 1 {
		step = int(math.Ceil(float64(uprightPitch / pitch)))
	} else if pitch < uprightPitch {
		style.Font.Size *= pitch / uprightPitch
	}
	return n.every(step, box), step
}
