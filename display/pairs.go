package display

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Pairs draws each column of X against each other, with their histograms on the
// diagonal. By is as for [Scatter]. Of more than 16 columns, the first are drawn.
// A row with a NaN is left out only where that column is shown.
func Pairs(X mat.Matrix, by any) *Figure {
	const mostColumns = 16
	return newFigure("Pairs", func(f *Figure) error {
		rows, cols, err := dims(X)
		if err != nil {
			return err
		}
		if cols == 1 {
			return errors.New("one column makes no pair: use Histogram")
		}
		shown := min(cols, mostColumns)
		if shown < cols {
			f.chart.Notes = append(f.chart.Notes, locale.Sprintf("The first %d of %d columns", shown, cols))
		}
		if err := memory.Check(8*float64(shown+2)*float64(rows), "a figure of "+count(rows, "point")); err != nil {
			return err
		}
		colors, err := newColoring(by, rows)
		if err != nil {
			return err
		}
		f.pairs = &chart.Pairs{Points: f.colorRows(colors, rows)}
		missing := 0
		for j, name := range columnNames(X, shown) {
			h := newHistogram(mat.Col(nil, j, X), colors)
			if err := h.count(roundBins(h.values, 24)); err != nil {
				return fmt.Errorf("column %s: %w", name, err)
			}
			missing += countMissing(h.values)
			f.pairs.Variables = append(f.pairs.Variables, chart.Variable{Name: name, Values: h.values, Histogram: h.layers})
		}
		f.chart.Add(f.pairs)
		f.chart.Size = f.pairs.NaturalSize()
		f.hideAxes()
		f.summary += " and " + count(shown, "column")
		return f.noteMissing(missing, rows*shown, "value")
	})
}

// columnNames returns a name for each of the first k columns.
func columnNames(m mat.Matrix, k int) []string {
	if names := labeled.ColumnNames(m); names != nil {
		return names[:k]
	}
	names := make([]string, k)
	for j := range names {
		names[j] = locale.Sprintf("Dimension %d", j+1)
	}
	return names
}
