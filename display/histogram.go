package display

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// histogram keeps the values, so that they can be counted into other bins.
type histogram struct {
	values []float64
	class  []int         // nil puts all in the first layer
	layers []*chart.Bars // one for each class
}

// Histogram counts values into bins. By is nil or classes ([]int or []string),
// whose histograms are laid over one another. [Figure.Bins] sets the bins.
func Histogram(values []float64, by any) *Figure {
	return newFigure("Histogram", func(f *Figure) error {
		if len(values) == 0 {
			return errors.New("there are no values")
		}
		colors, err := newColoring(by, len(values))
		if err != nil {
			return err
		}
		if colors.values != nil {
			return errors.New("cannot split by values: want nil or classes ([]int or []string)")
		}
		if err := f.noteMissing(countMissing(values), len(values), "value"); err != nil {
			return err
		}
		if colors.class == nil {
			colors.entries = []chart.Entry{{}}
		}
		f.histogram, f.classes = &histogram{values: slices.Clone(values), class: colors.class}, colors.numbers
		f.chart.Layers = []chart.Layer{chart.Rules{}}
		for _, entry := range colors.entries {
			entry.Key = chart.BoxKey
			bars := &chart.Bars{Style: entry.Style, Translucent: len(colors.entries) > 1}
			f.histogram.layers, f.chart.Layers = append(f.histogram.layers, bars), append(f.chart.Layers, bars)
			f.chart.Legend.Entries = append(f.chart.Legend.Entries, entry)
		}
		f.chart.Grounded, f.chart.Plot.Y.Tick.Marker = true, chart.Numbers{Whole: true}
		f.Axes("", "Count")
		f.summary += ": " + count(len(values), "value")
		return f.countInto(roundBins(values))
	})
}

// roundBins chooses bins of a round width, about as many as Rice's rule says.
// Whole numbers get bins that hold equally many of them.
func roundBins(values []float64) (start, width float64, bins int) {
	r := chart.RangeOf(values).Padded(0)
	width = chart.RoundStep(r.Span() / min(3*math.Cbrt(float64(len(values))), 100))
	if areWhole(values) {
		width = max(width, 1)
		start = math.Floor(r.Min/width)*width - 0.5
	} else {
		start = math.Floor(r.Min/width) * width
	}
	return start, width, max(1, int(math.Ceil((r.Max-start)/width)))
}

// Bins gives a [Histogram] n equal bins from its least value to its greatest.
func (f *Figure) Bins(n int) *Figure {
	return f.changeEach("Bins", func(f *Figure) error {
		if f.histogram == nil {
			return errors.New("this figure is not a histogram")
		}
		if n < 1 || n > maxBars {
			return fmt.Errorf("got %d; want 1 to %d", n, maxBars)
		}
		r := chart.RangeOf(f.histogram.values).Padded(0)
		return f.countInto(r.Min, r.Span()/float64(n), n)
	})
}

// countInto fills the bars. A bin holds its left edge; the last holds both.
func (f *Figure) countInto(start, width float64, bins int) error {
	if !chart.Finite(width) {
		return errors.New("the values span more than a float64 can hold: rescale them")
	}
	h := f.histogram
	for _, bars := range h.layers {
		bars.Heights, bars.First, bars.Pitch, bars.Width = make([]float64, bins), start+width/2, width, width
	}
	for i, value := range h.values {
		if bars := h.layers[0]; chart.Finite(value) {
			if h.class != nil {
				bars = h.layers[h.class[i]]
			}
			// The nudge keeps 0.3 out of the bin that ends at 3 × 0.1.
			bars.Heights[max(0, min(int((value-start)/width+1e-9), bins-1))]++
		}
	}
	f.chart.Fit()
	return nil
}
