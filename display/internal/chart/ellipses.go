package chart

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Ellipses returns, for each style of three points or more, the outline within
// which a share of a normal population like them lies. Its radius is Hotelling's,
// √(2 F(level; 2, n−1)), as in R's stat_ellipse and dataEllipse.
func Ellipses(points *Points, level float64) (layers []Layer) {
	var styles []Style
	members := map[Style]*Points{}
	for row := range points.X {
		if style, _ := points.Look(row); points.Has(row) && style != Noise {
			if members[style] == nil {
				styles, members[style] = append(styles, style), &Points{Style: style}
			}
			m := members[style]
			m.X, m.Y = append(m.X, points.X[row]), append(m.Y, points.Y[row])
		}
	}
	for _, style := range styles {
		if len(members[style].X) >= 3 {
			layers = append(layers, newEllipse(members[style], level))
		}
	}
	return layers
}

// Ellipse is a closed line with a pale inside.
type Ellipse struct{ Points }

func newEllipse(members *Points, level float64) *Ellipse {
	const sides = 96
	m := float64(len(members.X) - 1)
	radius := math.Sqrt(m * (math.Pow(1-level, -2/m) - 1))
	meanX, spreadX := stat.MeanStdDev(members.X, nil)
	meanY, spreadY := stat.MeanStdDev(members.Y, nil)
	lag := math.Acos(max(-1, min(stat.Correlation(members.X, members.Y, nil), 1)))
	if !Finite(lag) { // one coordinate is constant
		lag = 0
	}
	e := &Ellipse{Points{Style: members.Style}}
	for i := range sides + 1 {
		angle := 2 * math.Pi * float64(i) / sides
		e.X, e.Y = append(e.X, meanX+radius*spreadX*math.Cos(angle)), append(e.Y, meanY+radius*spreadY*math.Cos(angle+lag))
	}
	return e
}

// Plot implements plot.Plotter.
func (e *Ellipse) Plot(c draw.Canvas, p *plot.Plot) {
	locate := locator(c, p)
	var line []vg.Point
	for i := range e.X {
		if e.Has(i) {
			line = append(line, locate(e.X[i], e.Y[i]))
		}
	}
	c.FillPolygon(faded(e.Style.Color(), 0.1), c.ClipPolygonXY(line))
	stroke(c, draw.LineStyle{Color: e.Style.Color(), Width: 1.1}, line)
}
