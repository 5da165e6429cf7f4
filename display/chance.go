package display

import (
	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// againstChance draws a parallel analysis: the factors worth keeping lie above the second line.
func (f *Figure) againstChance(spectrum labeled.Spectrum) error {
	places := make([]float64, min(len(spectrum.Values), len(spectrum.Thresholds)))
	for i := range places {
		places[i] = float64(i + 1)
	}
	f.chart.Plot.X.Tick.Marker, f.chart.Grounded = chart.Numbers{Whole: true}, true
	f.chart.Add(chart.Rules{})
	if err := f.addLine(places, spectrum.Values[:len(places)], locale.Text("observed")); err != nil {
		return err
	}
	f.Axes(locale.Text("Factor"), locale.Text("eigenvalue"))
	f.summary += ": " + count(len(places), "eigenvalue")
	return f.addLine(places, spectrum.Thresholds[:len(places)], locale.Text("by chance (95%)"))
}
