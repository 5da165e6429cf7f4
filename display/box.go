package display

import (
	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// Box draws a box plot of the values, with a box for each class. By is nil or
// classes ([]int or []string). A box spans the quartiles, with a line at the
// median. Its whiskers reach the last values within 1.5 times its length, and
// those beyond are points.
func Box(values []float64, by any) *Figure {
	return newFigure("Box", func(f *Figure) error {
		colors, err := f.readValues(values, by)
		if err != nil {
			return err
		}
		groups := make([][]float64, len(colors.entries))
		for row, value := range values {
			if class := colors.classOf(row); chart.Finite(value) {
				groups[class] = append(groups[class], value)
			}
		}
		names, layers := make(chart.Names, len(groups)), []chart.Layer{chart.Rules{}}
		for i, entry := range colors.entries {
			if names[i] = entry.Name; groups[i] != nil {
				layers = append(layers, chart.NewBox(float64(i), groups[i], entry.Style))
			}
		}
		f.chart.Legend.OnAxis = true
		f.chart.Size.X = min(f.chart.Size.X, chart.Pixels(140+90*float64(len(names)), 0).X)
		f.nameColumns(names)
		f.chart.Add(layers...)
		return nil
	})
}
