package display

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// histogram keeps the values, so that they can be counted into other bins.
type histogram struct {
	values []float64
	colors coloring
	layers []*chart.Bars // one for each class
}

func newHistogram(values []float64, colors coloring) *histogram {
	h := &histogram{values, colors, []*chart.Bars{{}}}
	for i, entry := range colors.entries {
		h.layers = append(h.layers[:i], &chart.Bars{Style: entry.Style, Translucent: len(colors.entries) > 1})
	}
	return h
}

// Histogram counts values into bins. By is nil or classes ([]int or []string),
// whose histograms are laid over one another. [Figure.Bins] sets the bins.
func Histogram(values []float64, by any) *Figure {
	return newFigure("Histogram", func(f *Figure) error {
		colors, err := f.readValues(values, by)
		if err != nil {
			return err
		}
		f.histogram = newHistogram(slices.Clone(values), colors)
		f.chart.Layers = []chart.Layer{chart.Rules{}}
		for _, bars := range f.histogram.layers {
			f.chart.Layers = append(f.chart.Layers, bars)
		}
		f.chart.Grounded, f.chart.Plot.Y.Tick.Marker = true, chart.Numbers{Whole: true}
		f.Axes("", locale.Text("Count"))
		defer f.chart.Fit()
		return f.histogram.count(roundBins(values, 100))
	})
}

// roundBins chooses bins of a round width, about as many as Rice's rule says.
// Whole numbers get bins that hold equally many of them.
func roundBins(values []float64, most float64) (start, width float64, bins int) {
	r := chart.RangeOf(values).Padded(0)
	width = chart.RoundStep(r.Span() / min(3*math.Cbrt(float64(len(values))), most))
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
		defer f.chart.Fit()
		return f.histogram.count(r.Min, r.Span()/float64(n), n)
	})
}

// count fills the bars. A bin holds its left edge; the last holds both.
func (h *histogram) count(start, width float64, bins int) error {
	if !chart.Finite(width) {
		return errors.New("the values span more than a float64 can hold: rescale them")
	}
	for _, bars := range h.layers {
		bars.Heights, bars.First, bars.Pitch, bars.Width = make([]float64, bins), start+width/2, width, width
	}
	for i, value := range h.values {
		if bars := h.layers[h.colors.classOf(i)]; chart.Finite(value) {
			// The nudge keeps 0.3 out of the bin that ends at 3 × 0.1.
			bars.Heights[max(0, min(int((value-start)/width+1e-9), bins-1))]++
		}
	}
	return nil
}
