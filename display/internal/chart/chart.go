// Package chart draws figures on gonum's plots. Gonum supplies the axes; this
// package adds the marks, equal scales, legends beside the data, and panels.
package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// Layer is one set of marks.
type Layer interface {
	plot.Plotter
	// Cover calls include for each place that the axes must reach. A NaN
	// coordinate asks nothing of its axis.
	Cover(include func(x, y float64))
}

// Aspect relates the scales of a chart's two axes.
type Aspect int

// The aspects.
const (
	Free        Aspect = iota
	EqualRanges        // equal scales, by widening one axis's range
	EqualFrame         // equal scales, by narrowing the frame
)

// Chart is one pair of axes with its marks, title and legend.
type Chart struct {
	Plot     *plot.Plot
	Layers   []Layer // drawn in order, but text last
	Legend   Legend
	Notes    []string // small print under the chart
	Footnote *string  // if set, it stands in for all the small print
	Aspect   Aspect
	Size     vg.Point // its natural size, without the title and legend

	// Margin is the room around the marks, as a share of their extent.
	Margin float64
	// Grounded makes the y axis reach zero, for bars to stand on.
	Grounded bool
	// Bare says that the axes are hidden, so that among panels it needs an outline.
	Bare bool

	fitted  [2]Range // the ranges that Fit gave the axes
	offAxis int      // how many values a log axis cannot show
}

// New returns an empty chart.
func New() *Chart {
	p := plot.New()
	p.Title.TextStyle = textStyle(titleSize)
	p.Legend.TextStyle = textStyle(smallSize)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Padding = 0
		axis.LineStyle = axisLine
		axis.Label.TextStyle = aligned(textStyle(labelSize), draw.XCenter, draw.YBottom)
		axis.Label.Padding = 4
		axis.Tick.LineStyle = axisLine
		axis.Tick.Length = 3.5
		axis.Tick.Marker = Numbers{}
	}
	p.X.Tick.Label = aligned(textStyle(smallSize), draw.XCenter, -1.2)
	p.Y.Tick.Label = aligned(textStyle(smallSize), draw.XRight, -0.58)
	c := &Chart{Plot: p, Size: Pixels(500, 340), Margin: 0.05}
	p.Add(layers{c})
	c.fitted = [2]Range{rangeOf(p.X), rangeOf(p.Y)}
	return c
}

// Around returns a chart that draws a plot made elsewhere, in its own style.
func Around(p *plot.Plot) *Chart {
	return &Chart{Plot: p, Size: Pixels(560, 380), fitted: [2]Range{Empty, Empty}}
}

// Pixels converts a size in CSS pixels.
func Pixels(width, height float64) vg.Point {
	return vg.Point{X: vg.Length(width), Y: vg.Length(height)}.Scale(canvas.Pixel)
}

// headroom is for a number at the very top of the y axis. It is always kept, so
// that panels line up.
const headroom = smallSize / 2

// layers shows a chart's layers to gonum as one plotter.
type layers struct{ chart *Chart }

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	var text []Layer
	for _, layer := range l.chart.Layers {
		if _, ok := layer.(*Labels); ok {
			text = append(text, layer)
		} else {
			layer.Plot(c, p)
		}
	}
	for _, layer := range text {
		layer.Plot(c, p)
	}
}

func (l layers) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	boxes := []plot.GlyphBox{{Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{Y: headroom}}}}
	for _, layer := range l.chart.Layers {
		if boxer, ok := layer.(plot.GlyphBoxer); ok {
			boxes = append(boxes, boxer.GlyphBoxes(p)...)
		}
	}
	return boxes
}

// Add puts layers on top of the others, and fits the axes around them all.
func (c *Chart) Add(layers ...Layer) {
	c.Layers = append(c.Layers, layers...)
	c.Fit()
}

// Fit sets the axes' ranges from the layers. It leaves alone an axis whose range
// someone else has set.
func (c *Chart) Fit() {
	axes := [2]*plot.Axis{&c.Plot.X, &c.Plot.Y}
	logX, logY := isLog(*axes[0]), isLog(*axes[1])
	ranges := [2]Range{Empty, Empty}
	c.offAxis = 0
	for _, layer := range c.Layers {
		layer.Cover(func(x, y float64) {
			if logX && x <= 0 || logY && y <= 0 {
				c.offAxis++
				return
			}
			ranges[0].Include(x)
			ranges[1].Include(y)
		})
	}
	for i, axis := range axes {
		if rangeOf(*axis) != c.fitted[i] {
			continue
		}
		switch r := ranges[i]; {
		case isLog(*axis):
			r = Range{math.Log10(r.Min), math.Log10(r.Max)}.Padded(c.Margin)
			c.fitted[i] = Range{math.Pow(10, r.Min), math.Pow(10, r.Max)}
		case i == 1 && c.Grounded:
			r.Include(0)
			c.fitted[i] = r.Padded(c.Margin)
			if r.Min == 0 {
				c.fitted[i].Min = 0
			}
		default:
			c.fitted[i] = r.Padded(c.Margin)
		}
		setRange(axis, c.fitted[i])
	}
}

func (c *Chart) notes() []string {
	if c.Footnote != nil {
		return []string{*c.Footnote}
	}
	if c.offAxis == 0 {
		return c.Notes
	}
	return append([]string{locale.Sprintf("Values off the log axis (zero or negative): %d", c.offAxis)}, c.Notes...)
}
