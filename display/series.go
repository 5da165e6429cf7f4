package display

import (
	"errors"
	"fmt"
	"slices"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// Lines draws each list of y values against x. A nil x counts from 0. A NaN
// leaves a gap. [Figure.Legend] names the lines.
func Lines(x []float64, ys ...[]float64) *Figure {
	return newFigure("Lines", func(f *Figure) error {
		if len(ys) == 0 {
			return errors.New("no y values: to draw one list against its index, call Lines(nil, y)")
		}
		f.chart.Plot.X.Tick.Marker = chart.Numbers{Whole: areWhole(x)}
		f.chart.Add(chart.Rules{})
		for i, y := range ys {
			if err := f.addLine(x, y, seriesName(i, len(ys))); err != nil {
				return fmt.Errorf("line %d: %w", i, err)
			}
		}
		f.summary += ": " + count(len(ys), "line")
		return nil
	})
}

// seriesName leaves a lone series out of the legend.
func seriesName(i, n int) string {
	if n == 1 {
		return ""
	}
	return locale.Sprintf("Series %d", i+1)
}

func areWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return chart.Finite(v) && v != float64(int64(v)) })
}

func (f *Figure) addLine(x, y []float64, name string) error {
	const maxMarked = 30
	line := &chart.Line{Points: chart.Points{X: slices.Clone(x), Y: slices.Clone(y)}}
	if x == nil {
		for i := range y {
			line.X = append(line.X, float64(i))
		}
	}
	if len(line.X) != len(y) {
		return fmt.Errorf("%d x values for %d y values", len(x), len(y))
	}
	drawn := 0
	line.Cover(func(float64, float64) { drawn++ })
	if drawn == 0 {
		return errors.New("nothing to draw: there is no finite point")
	}
	// Among other points, markers on a line would pass for data.
	line.Marked = len(y) <= maxMarked && f.points == nil
	line.Style = f.addEntry(name, chart.LineKey)
	f.chart.Add(line)
	return nil
}

// maxBars is several bars to each pixel.
const maxBars = 10_000

// Bars draws a bar for each name. Several lists of values stand side by side;
// [Figure.Legend] names them. Nil names count from 0.
func Bars(names []string, values ...[]float64) *Figure {
	return newFigure("Bars", func(f *Figure) error {
		if len(values) == 0 || len(values[0]) == 0 {
			return errors.New("there are no values")
		}
		if n := len(values) * len(values[0]); n > maxBars {
			return fmt.Errorf("%d bars are more than %d: use Lines or Histogram", n, maxBars)
		}
		numbered := names == nil
		if numbered {
			names = namesOrNumbers(nil, len(values[0]))
		}
		size := f.chart.Size
		f.nameColumns(slices.Clone(names))
		if numbered {
			f.chart.Size, f.chart.Plot.X.Tick.Marker = size, chart.Numbers{Whole: true}
		}
		f.chart.Grounded = true
		f.chart.Add(chart.Rules{})
		width, missing := 0.76/float64(len(values)), 0
		for i, heights := range values {
			if len(heights) != len(names) {
				return fmt.Errorf("list %d has %s for %s", i, count(len(heights), "value"), count(len(names), "name"))
			}
			missing += countMissing(heights)
			f.chart.Add(&chart.Bars{Heights: slices.Clone(heights), First: (float64(i)+0.5)*width - 0.38, Pitch: 1, Width: width,
				Style: f.addEntry(seriesName(i, len(values)), chart.BoxKey)})
		}
		f.summary += ": " + count(len(names)*len(values), "bar")
		return f.noteMissing(missing, len(names)*len(values), "value")
	})
}

// nameColumns puts names along the x axis, and makes the figure large enough for all.
func (f *Figure) nameColumns(names chart.Names) {
	x := &f.chart.Plot.X
	x.Tick.Marker, x.Min, x.Max = names, -0.6, float64(len(names))-0.4
	f.chart.Size = f.chart.Size.Add(names.Under(f.chart.Size.X - chart.Pixels(70, 0).X))
}

func countMissing(values []float64) (missing int) {
	for _, v := range values {
		if !chart.Finite(v) {
			missing++
		}
	}
	return missing
}
