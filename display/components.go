package display

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Spectral is a result whose components each explain a share of the data.
type Spectral interface{ Spectrum() labeled.Spectrum }

// Linear is a result whose components are made of the original variables.
type Linear interface{ Axes() labeled.Axes }

// Scree draws a bar for what each component explains, and their running total as
// steps. It takes a result such as PCA's, or a []float64 of shares. Values that
// add up to more than 1, such as eigenvalues, are drawn as shares of their sum.
// After parallel analysis it draws the eigenvalues against their thresholds.
func Scree(result any) *Figure {
	return newFigure("Scree", func(f *Figure) error {
		shares, isList := result.([]float64)
		if spectral, ok := result.(Spectral); ok && !isNil(result) {
			spectrum := spectral.Spectrum()
			if shares = spectrum.Shares; spectrum.Thresholds != nil {
				return f.againstChance(spectrum)
			}
			f.chart.Plot.Y.Tick.Marker = chart.Numbers{Percent: true}
		} else if !isList {
			return fmt.Errorf("got %s; want a []float64, or the result of a method that explains variance, such as PCA", describe(result))
		}
		if len(shares) == 0 || len(shares) > maxBars {
			return fmt.Errorf("got %d components; want 1 to %d", len(shares), maxBars)
		}
		if i := slices.IndexFunc(shares, func(v float64) bool { return !chart.Finite(v) }); i >= 0 {
			return fmt.Errorf("value %d is %g", i, shares[i])
		}
		if isList {
			shares = f.asShares(shares)
		}
		bars := &chart.Bars{Heights: slices.Clone(shares), First: 1, Pitch: 1, Width: 0.8, Style: f.addEntry(locale.Text("Individual"), chart.BoxKey)}
		steps := &chart.Line{Points: chart.Points{Style: f.addEntry(locale.Text("Cumulative"), chart.LineKey)}}
		for i, total := range floats.CumSum(make([]float64, len(shares)), shares) {
			steps.X, steps.Y = append(steps.X, float64(i)+0.5, float64(i)+1.5), append(steps.Y, total, total)
		}
		x := &f.chart.Plot.X
		x.Tick.Marker, x.Min, x.Max = chart.Numbers{Whole: true}, 0.3, float64(len(shares))*1.01+0.6
		f.chart.Grounded = true
		f.chart.Add(chart.Rules{}, bars, steps)
		f.Axes(locale.Text("Component"), locale.Text("Explained variance"))
		f.summary += ": " + count(len(shares), "component")
		return nil
	})
}

// asShares divides values that cannot be shares by the sum of the positive ones.
func (f *Figure) asShares(values []float64) []float64 {
	const rounding = 1.02 // shares copied from a table may add up to a little more
	var total float64
	for _, v := range values {
		total += max(v, 0)
	}
	if total <= rounding {
		return values
	}
	f.chart.Plot.Y.Tick.Marker = chart.Numbers{Percent: true}
	f.chart.Notes = append(f.chart.Notes, locale.Sprintf("100%% = %.4g, the sum of the values", total))
	return floats.ScaleTo(make([]float64, len(values)), 1/total, values)
}

// Biplot draws the scores on the first two components of a result such as PCA's,
// with an arrow for each variable. By is as for [Scatter]. The arrows share one
// scale, chosen to fill the picture; only the 25 longest are drawn.
func Biplot(result Linear, by any) *Figure {
	const maxArrows = 25
	return newFigure("Biplot", func(f *Figure) error {
		if isNil(result) {
			return errors.New("the result is nil: check the error of the call that made it")
		}
		axes := result.Axes()
		if _, cols, err := dims(axes.Loadings); err != nil {
			return err
		} else if cols < 2 {
			return errors.New("the result has one component, and a biplot needs two")
		}
		if err := f.scatter(axes.Scores, by); err != nil {
			return err
		}
		arrows := variableArrows(axes)
		if len(arrows) > maxArrows {
			f.chart.Notes = append(f.chart.Notes, locale.Sprintf("The %d longest of %d arrows", maxArrows, len(arrows)))
			arrows = arrows[:maxArrows]
		}
		x, y := chart.RangeOf(f.points.X), chart.RangeOf(f.points.Y)
		scale := 0.9 * max(-x.Min, x.Max, -y.Min, y.Max) / cmp.Or(math.Hypot(arrows[0].X, arrows[0].Y), 1)
		for _, arrow := range arrows {
			arrow.X, arrow.Y = scale*arrow.X, scale*arrow.Y
			if err := f.addLabel(arrow); err != nil {
				return err
			}
		}
		f.points.Faint = true
		f.chart.Size = chart.Pixels(600, 500)
		f.Axes(componentNames(axes, true)[:2]...)
		return nil
	})
}

// variableArrows returns an arrow for each variable, the longest first.
func variableArrows(axes labeled.Axes) []chart.Label {
	variables, _ := axes.Loadings.Dims()
	arrows := make([]chart.Label, variables)
	for i, name := range namesOrNumbers(axes.Variables, variables) {
		arrows[i] = chart.Label{Text: name, X: axes.Loadings.At(i, 0), Y: axes.Loadings.At(i, 1), Arrow: true}
	}
	slices.SortStableFunc(arrows, func(a, b chart.Label) int { return cmp.Compare(math.Hypot(b.X, b.Y), math.Hypot(a.X, a.Y)) })
	return arrows
}

func componentNames(axes labeled.Axes, withShares bool) []string {
	_, k := axes.Loadings.Dims()
	names := make([]string, k)
	for j := range names {
		if names[j] = locale.Sprintf("Component %d", j+1); j < len(axes.Components) {
			names[j] = axes.Components[j]
		}
		if withShares && j < len(axes.Shares) {
			names[j] += fmt.Sprintf(" (%.1f%%)", 100*axes.Shares[j])
		}
	}
	return names
}

// Loadings draws a heat map of each variable's weight in each component. It
// takes a result such as PCA's, or a matrix of variables × components. Of more
// than 100 variables it draws the heaviest in each component.
func Loadings(result any) *Figure {
	return newFigure("Loadings", func(f *Figure) error {
		var axes labeled.Axes
		if linear, ok := result.(Linear); ok && !isNil(result) {
			axes = linear.Axes()
		} else if m, ok := result.(mat.Matrix); ok && !isNil(result) {
			axes = labeled.Axes{Loadings: m, Variables: labeled.RowNames(m), Components: labeled.ColumnNames(m)}
		} else {
			return fmt.Errorf("got %s; want a matrix, or the result of a linear method such as PCA", describe(result))
		}
		if _, _, err := dims(axes.Loadings); err != nil {
			return err
		}
		weights, variables, err := f.heaviestVariables(axes)
		if err != nil {
			return err
		}
		if err := f.heatmap(weights, variables, componentNames(axes, false)); err != nil {
			return err
		}
		f.chart.Legend.Scale.Centre()
		return nil
	})
}

// heaviestVariables returns the loadings to draw, and their variables' names.
func (f *Figure) heaviestVariables(axes labeled.Axes) (mat.Matrix, []string, error) {
	const mostVariables, drawn = 100, 40
	variables, components := axes.Loadings.Dims()
	if variables <= mostVariables {
		return axes.Loadings, axes.Variables, nil
	}
	ranking, err := labeled.Heaviest(axes.Loadings, max(drawn/components, 1))
	if err != nil {
		return nil, nil, err
	}
	all, seen := namesOrNumbers(axes.Variables, variables), map[int]bool{}
	var names []string
	var weights []float64
	for _, w := range slices.Concat(ranking.Weights...) {
		if !seen[w.Variable] {
			seen[w.Variable] = true
			names, weights = append(names, all[w.Variable]), append(weights, mat.Row(nil, w.Variable, axes.Loadings)...)
		}
	}
	f.chart.Notes = append(f.chart.Notes, locale.Sprintf("The %d heaviest of %d variables.", len(names), variables))
	return mat.NewDense(len(names), components, weights), names, nil
}
