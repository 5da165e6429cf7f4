package display

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Heatmap draws a matrix with a colour for each value, and with the values too
// if it is small. Values of both signs get a scale centred on zero. [Table]
// gives a matrix the names that label its rows and columns.
func Heatmap(m mat.Matrix) *Figure {
	return newFigure("Heatmap", func(f *Figure) error {
		if _, _, err := dims(m); err != nil {
			return err
		}
		return f.heatmap(m, labeled.RowNames(m), labeled.ColumnNames(m))
	})
}

func (f *Figure) heatmap(m mat.Matrix, rowLabels, columnLabels []string) error {
	const maxCells = 40    // each way, to be drawn one by one
	const maxNumbered = 20 // rows or columns without names, that each get their number
	rows, cols := m.Dims()
	field, err := f.readField(m, chart.Sequential)
	if err != nil {
		return err
	}
	// A value that is negative only by rounding does not count.
	if scale := field.Scale; scale.Min < -1e-9*scale.Max && scale.Max > -1e-9*scale.Min {
		scale.Centre()
	}
	p := f.chart.Plot
	f.chart.Margin = 0
	if max(rows, cols) <= maxCells {
		f.chart.Add(chart.Cells{Field: field})
	} else {
		f.chart.Add(&chart.Picture{Image: field.Image,
			X: chart.Range{Min: -0.5, Max: float64(cols) - 0.5}, Y: chart.Range{Min: -0.5, Max: float64(rows) - 0.5}})
	}
	x, y := chart.Names(namesOrNumbers(columnLabels, cols)), chart.Names(namesOrNumbers(rowLabels, rows))
	p.X.Tick.Marker, p.Y.Tick.Marker = x, y
	p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}} // row 0 is at the top
	if rowLabels == nil && rows > maxNumbered {
		p.Y.Tick.Marker = chart.Numbers{Whole: true}
	}
	if columnLabels == nil && cols > maxNumbered {
		p.X.Tick.Marker = chart.Numbers{Whole: true}
	}
	p.X.Width, p.Y.Width, p.X.Tick.Length, p.Y.Tick.Length = 0, 0, 2, 2

	width, height := min(max(36*float64(cols), 120), 560), min(max(24*float64(rows), 120), 560)
	if rows == cols {
		width = min(max(36*float64(cols), 200), 520)
		if cols > maxCells {
			width = 380
		}
		height = width
	} else if cols <= 6 {
		width = max(60*float64(cols), 120)
	}
	size := chart.Pixels(width, height)
	if rowLabels != nil {
		size.Y = max(size.Y, y.Beside())
	}
	if columnLabels != nil {
		size = size.Add(x.Under(size.X))
	}
	f.chart.Size = size.Add(chart.Pixels(26, 34)).Add(vg.Point{X: y.Width()})
	return nil
}

// readField copies a matrix for drawing, and gives the figure its colour scale.
// One with more values than a picture has pixels is averaged in blocks.
func (f *Figure) readField(m mat.Matrix, ramp chart.Ramp) (chart.Field, error) {
	const maxPixels, maxValues = 2000, 200e6
	rows, cols := m.Dims()
	if float64(rows)*float64(cols) > maxValues {
		return chart.Field{}, fmt.Errorf("%d × %d is more than %.0f million values: draw a slice of it", rows, cols, maxValues/1e6)
	}
	height, width := min(rows, maxPixels), min(cols, maxPixels)
	values, counts := make([]float64, height*width), make([]float64, width)
	for y := range height {
		line := values[y*width:][:width]
		clear(counts)
		for i := y * rows / height; i < (y+1)*rows/height; i++ {
			for j := range cols {
				if value, x := m.At(i, j), j*width/cols; chart.Finite(value) {
					line[x] += value
					counts[x]++
				}
			}
		}
		floats.Div(line, counts) // NaN where there was no finite value
	}
	f.summary += fmt.Sprintf(": %d × %d", rows, cols)
	scale, err := f.addScale(values, ramp)
	return chart.Field{Values: values, Width: width, Scale: scale}, err
}

func (f *Figure) addScale(values []float64, ramp chart.Ramp) (*chart.Scale, error) {
	r := chart.RangeOf(values)
	if r == chart.Empty {
		return nil, errors.New("nothing to draw: every value is NaN or infinite")
	}
	f.chart.Legend.Scale = &chart.Scale{Range: r.Padded(0), Ramp: ramp}
	return f.chart.Legend.Scale, nil
}

// namesOrNumbers returns a copy of names if there are n, and else 0, 1, 2, ….
func namesOrNumbers(names []string, n int) []string {
	if len(names) == n {
		return slices.Clone(names)
	}
	names = make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}
