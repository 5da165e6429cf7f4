package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Pairs fills a chart with a small scatter of each variable against each other.
type Pairs struct {
	attached
	Variables []Variable
	// Points gives the rows their looks. Its X and Y are not used.
	Points *Points
	// Level, if not zero, adds Ellipses.
	Level float64
}

// Variable is a row and a column of Pairs.
type Variable struct {
	Name      string
	Values    []float64
	Histogram []*Bars // for the diagonal
}

const (
	pairGap     vg.Length = 4
	pairNumbers vg.Length = 7.5 // the size of the ticks' text
	// pairMargin holds the numbers and two lines of each name.
	pairMargin = 30 + 2*lineHeight
)

// NaturalSize is the size of a chart that holds only the pairs.
func (m *Pairs) NaturalSize() vg.Point {
	n := vg.Length(len(m.Variables))
	side := n*max(62, min(440/n, 150)) + pairMargin + 2*border
	return vg.Point{X: side, Y: side}
}

func (m *Pairs) eachStyle(visit func(*Style)) {
	m.Points.eachStyle(visit)
	for _, v := range m.Variables {
		for _, bars := range v.Histogram {
			bars.eachStyle(visit)
		}
	}
}

// Plot implements plot.Plotter.
func (m *Pairs) Plot(c draw.Canvas, _ *plot.Plot) {
	n := len(m.Variables)
	tiles := draw.Tiles{Rows: n, Cols: n, PadX: pairGap, PadY: pairGap, PadLeft: pairMargin, PadBottom: pairMargin - 12}
	first := tiles.At(c, 0, 0)
	if min(first.Size().X, first.Size().Y) < 1 {
		return
	}
	var names []string
	var ranges []Range
	for _, v := range m.Variables {
		names, ranges = append(names, v.Name), append(ranges, RangeOf(v.Values).Padded(0.08+0.12*m.Level))
	}
	names = nameBox{textStyle(smallSize), min(first.Size().X, first.Size().Y), 2}.fit(names)
	for row := range n {
		for column := 0; column < n && !canvas.Stopped(c); column++ {
			m.plotCell(tiles.At(c, column, row), column, row, ranges)
		}
		labelPair(tiles.At(c, row, n-1), names[row], ranges[row], true)
		labelPair(tiles.At(c, 0, row), names[row], ranges[row], false)
	}
}

func (m *Pairs) plotCell(cell draw.Canvas, column, row int, ranges []Range) {
	var axes plot.Plot
	axes.X.Scale, axes.Y.Scale = plot.LinearScale{}, plot.LinearScale{}
	setRange(&axes.X, ranges[column])
	var layers []Layer
	if row == column {
		tallest := Range{0, 1}
		for _, bars := range m.Variables[row].Histogram {
			layers = append(layers, bars)
			tallest.Include(1.08 * RangeOf(bars.Heights).Max)
		}
		setRange(&axes.Y, tallest)
	} else {
		points := *m.Points
		points.X, points.Y = m.Variables[column].Values, m.Variables[row].Values
		points.Radius, points.crowd = min(points.radius(cell), max(points.Radius, 2)), len(ranges)*(len(ranges)-1)
		if m.Level != 0 {
			layers = Ellipses(&points, m.Level)
		}
		layers = append(layers, &points)
		setRange(&axes.Y, ranges[row])
	}
	for _, layer := range layers {
		layer.Plot(cell, &axes)
	}
	cell.SetLineStyle(draw.LineStyle{Color: NoValue, Width: 0.6})
	cell.Stroke(cell.Path())
}

// labelPair writes a variable's numbers and name under a cell, or on its left.
func labelPair(cell draw.Canvas, name string, r Range, under bool) {
	numbers, title := textStyle(pairNumbers), aligned(textStyle(smallSize), draw.XCenter, draw.YTop)
	// Along the cell's edge, and away from it.
	along, away := vg.Point{X: cell.Size().X}, vg.Point{Y: -1}
	numbers.XAlign, numbers.YAlign = draw.XCenter, draw.YTop
	titleAt := cell.Min.Add(along.Scale(0.5)).Add(away.Scale(15))
	if !under {
		along, away = vg.Point{Y: cell.Size().Y}, vg.Point{X: -1}
		numbers.XAlign, numbers.YAlign = draw.XRight, middle
		title.Rotation, title.YAlign = math.Pi/2, draw.YBottom
		titleAt = cell.Min.Add(along.Scale(0.5)).Add(away.Scale(pairMargin - 2*lineHeight + 2))
	}
	cell.FillText(title, titleAt, name)
	ticks := Numbers{most: 4}.Ticks(r.Min, r.Max)
	room := pairNumbers
	if under {
		room = widest(numbers, ticks)
	}
	free := room/2 - pairGap/2 // the next cell's numbers must not touch these
	for _, tick := range ticks {
		share := vg.Length((tick.Value - r.Min) / r.Span())
		at := cell.Min.Add(along.Scale(share))
		cell.StrokeLines(axisLine, []vg.Point{at, at.Add(away.Scale(2))})
		if distance := share * length(along); distance >= free && distance+room/2 <= length(along)+pairGap/2-2 {
			cell.FillText(numbers, at.Add(away.Scale(3.5)), tick.Label)
			free = distance + room + 3
		}
	}
}
