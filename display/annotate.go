package display

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// maxLabels is far more text than one picture can hold.
const maxLabels = 1000

// Labels writes a name beside each point, or under each image of [Images].
// Empty names are skipped, and no names at all take off those of the rows.
func (f *Figure) Labels(names ...string) *Figure {
	return f.changeEach("Labels", func(f *Figure) error {
		if f.tiles != nil {
			return f.captionTiles(names)
		}
		if f.points == nil {
			return errors.New("this figure has no points; Note writes text anywhere")
		}
		if len(names) > 0 && len(names) != len(f.points.X) {
			return fmt.Errorf("%d names for %d points", len(names), len(f.points.X))
		}
		if n := len(slices.DeleteFunc(slices.Clone(names), func(s string) bool { return s == "" })); n > maxLabels {
			return fmt.Errorf("%d names would cover the picture: leave all but %d empty, or use Explore", n, maxLabels)
		}
		f.labelLayer().Names = slices.Clone(names)
		f.chart.Fit()
		return nil
	})
}

// labelLayer returns the one layer that holds all text, so that no two texts collide.
func (f *Figure) labelLayer() *chart.Labels {
	if f.labels == nil {
		f.labels = &chart.Labels{Points: f.points}
		f.chart.Margin = 2 * f.chart.Margin
		f.chart.Add(f.labels)
	}
	return f.labels
}

// Note writes text beside the place (x, y).
func (f *Figure) Note(x, y float64, text string) *Figure {
	return f.changePlane("Note", func(f *Figure) error { return f.addLabel(chart.Label{Text: text, X: x, Y: y}) })
}

// Arrow draws an arrow from (x0, y0) to (x1, y1), with text at its tip.
func (f *Figure) Arrow(x0, y0, x1, y1 float64, text string) *Figure {
	return f.changePlane("Arrow", func(f *Figure) error {
		return f.addLabel(chart.Label{Text: text, X: x1, Y: y1, Arrow: true, FromX: x0, FromY: y0})
	})
}

func (f *Figure) addLabel(label chart.Label) error {
	if err := checkFinite(label.FromX, label.FromY, label.X, label.Y); err != nil {
		return err
	}
	labels := f.labelLayer()
	labels.Items = append(labels.Items, label)
	f.chart.Fit()
	return nil
}

func checkFinite(coordinates ...float64) error {
	for _, v := range coordinates {
		if !chart.Finite(v) {
			return fmt.Errorf("a coordinate is %g", v)
		}
	}
	return nil
}

// HLine draws a dashed horizontal line at y, such as a threshold.
func (f *Figure) HLine(y float64) *Figure {
	return f.changePlane("HLine", func(f *Figure) error {
		f.chart.Add(chart.Guide{X: chart.NaN, Y: y})
		return checkFinite(y)
	})
}

// VLine draws a dashed vertical line at x.
func (f *Figure) VLine(x float64) *Figure {
	return f.changePlane("VLine", func(f *Figure) error {
		f.chart.Add(chart.Guide{X: x, Y: chart.NaN})
		return checkFinite(x)
	})
}

// Line adds a line in a new colour, with a name for the legend. A nil x counts
// from 0.
func (f *Figure) Line(x, y []float64, name string) *Figure {
	return f.changePlane("Line", func(f *Figure) error { return f.addLine(x, y, name) })
}

// Points adds the first two columns of points in a new colour and marker, with a
// name for the legend.
func (f *Figure) Points(points mat.Matrix, name string) *Figure {
	return f.changePlane("Points", func(f *Figure) error {
		xy, err := f.coordinates(points, 2)
		if err == nil {
			f.chart.Add(&chart.Points{X: xy[0], Y: xy[1], Style: f.addEntry(name, chart.MarkerKey)})
		}
		return err
	})
}

// addEntry gives a new series the first unused style, and a line in the legend.
func (f *Figure) addEntry(name string, key chart.Key) (style chart.Style) {
	entries := &f.chart.Legend.Entries
	if f.chart.Legend.Scale != nil {
		style = chart.Contrasting
	}
	for slices.ContainsFunc(*entries, func(e chart.Entry) bool { return e.Style == style }) {
		style++
	}
	*entries = append(*entries, chart.Entry{Name: name, Style: style, Key: key})
	return style
}

// Ellipses draws a confidence ellipse around each class, in its colour. Level is
// the share of a normal population that it would hold, such as 0.95. A class needs
// three points. It also works on [Pairs] and [Biplot].
func (f *Figure) Ellipses(level float64) *Figure {
	return f.changeEach("Ellipses", func(f *Figure) error {
		switch {
		case !(level > 0 && level < 1):
			return fmt.Errorf("got %g; want a level between 0 and 1, such as 0.95", level)
		case f.pairs != nil:
			f.pairs.Level = level
			return nil
		case f.points == nil || f.space != nil || f.chart.Legend.OnAxis:
			return errors.New("this figure has no points in a plane")
		}
		ellipses := chart.Ellipses(f.points, level)
		if len(ellipses) == 0 {
			return errors.New("no class has the three points that an ellipse needs")
		}
		f.putUnderPoints(ellipses...)
		return nil
	})
}

// Highlight draws a ring around the points of the given rows.
func (f *Figure) Highlight(rows ...int) *Figure {
	return f.changePoints("Highlight", func(f *Figure) error {
		f.chart.Add(&chart.Rings{Points: f.points, Rows: slices.Clone(rows)})
		return f.checkRows(rows)
	})
}

// Path draws a bold line through the points of the given rows, such as a
// shortest path through a [Graph].
func (f *Figure) Path(rows ...int) *Figure {
	return f.changePoints("Path", func(f *Figure) error {
		f.chart.Add(&chart.Route{Points: f.points, Rows: slices.Clone(rows), Style: f.addEntry("", chart.LineKey)})
		return f.checkRows(rows)
	})
}

func (f *Figure) checkRows(rows []int) error {
	for _, row := range rows {
		if row < 0 || row >= len(f.points.X) {
			return fmt.Errorf("there is no row %d: rows go from 0 to %d", row, len(f.points.X)-1)
		}
	}
	return nil
}
