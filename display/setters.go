package display

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// The limits of a figure's width and height, in CSS pixels.
const (
	minSide = 50
	maxSide = 3000
)

// Title sets the text above the figure.
func (f *Figure) Title(title string) *Figure {
	return f.change("Title", func(f *Figure) error {
		*f.title() = title
		return nil
	})
}

// Footnote sets the small print under the figure, in place of what the figure
// says of itself, such as how many rows were left out. An empty one removes that.
func (f *Figure) Footnote(text string) *Figure {
	return f.change("Footnote", func(f *Figure) error {
		if f.panels != nil {
			f.grid.Footnote = text
		} else {
			f.chart.Footnote = &text
		}
		return nil
	})
}

// Size sets the figure's width and height in screen pixels, of which 96 make an
// inch in a saved file.
func (f *Figure) Size(width, height int) *Figure {
	return f.change("Size", func(f *Figure) error {
		if min(width, height) < minSide || max(width, height) > maxSide {
			return fmt.Errorf("got %d × %d; each side must be from %d to %d pixels", width, height, minSide, maxSide)
		}
		f.size = chart.Pixels(float64(width), float64(height))
		return nil
	})
}

// Axes names the x axis, the y axis and, in three dimensions, the z axis. An
// empty name removes the label.
func (f *Figure) Axes(names ...string) *Figure {
	return f.changeEach("Axes", func(f *Figure) error {
		labels := []*string{&f.chart.Plot.X.Label.Text, &f.chart.Plot.Y.Label.Text}
		if f.space != nil {
			labels = []*string{&f.space.Names[0], &f.space.Names[1], &f.space.Names[2]}
		}
		if len(names) > len(labels) {
			return fmt.Errorf("%d names for %d axes", len(names), len(labels))
		}
		for i, name := range names {
			*labels[i] = name
		}
		return nil
	})
}

// Legend renames the legend's entries, in order; an empty name hides one. If the
// classes are numbers and more names are given, class i takes names[i].
func (f *Figure) Legend(names ...string) *Figure {
	return f.changeEach("Legend", func(f *Figure) error {
		entries, names := f.chart.Legend.Entries, f.forEntries(names)
		// Lines and points added later came with their own names.
		if len(names) > len(entries) || len(names) < len(f.classes) {
			return fmt.Errorf("%d names for %d entries", len(names), len(entries))
		}
		for i, name := range names {
			entries[i].Name = name
		}
		f.nameClassesOnAxis()
		return nil
	})
}

// forEntries picks, from a list with an item for each class number, those of the figure's classes.
func (f *Figure) forEntries(all []string) (picked []string) {
	if len(all) <= len(f.chart.Legend.Entries) || len(f.classes) == 0 || slices.Min(f.classes) < 0 || slices.Max(f.classes) >= len(all) {
		return all
	}
	for _, class := range f.classes {
		picked = append(picked, all[class])
	}
	return picked
}

// LegendTitle sets the heading of the legend, or the name of the colour bar.
func (f *Figure) LegendTitle(title string) *Figure {
	return f.changeEach("LegendTitle", func(f *Figure) error {
		f.chart.Legend.Title = title
		return nil
	})
}

// NoLegend hides the legend and the colour bar.
func (f *Figure) NoLegend() *Figure {
	return f.changeEach("NoLegend", func(f *Figure) error {
		f.chart.Legend.Hidden = true
		return nil
	})
}

// NoAxes hides the axes, for embeddings whose coordinates mean nothing. Among
// [Panels], a faint outline takes their place.
func (f *Figure) NoAxes() *Figure {
	return f.changeEach("NoAxes", func(f *Figure) error {
		f.hideAxes()
		f.chart.Bare = true
		if f.space != nil {
			f.chart.Layers = slices.DeleteFunc(f.chart.Layers, func(l chart.Layer) bool { return l == chart.Layer(f.space) })
			f.chart.Margin = max(f.chart.Margin, 0.04)
			f.chart.Fit()
		}
		return nil
	})
}

func (f *Figure) hideAxes() {
	p := f.chart.Plot
	p.HideAxes()
	p.X.Label.Text, p.Y.Label.Text = "", ""
}

// EqualAxes sets whether a unit is as long on every axis.
func (f *Figure) EqualAxes(equal bool) *Figure {
	return f.changeEach("EqualAxes", func(f *Figure) error {
		switch {
		case f.space != nil:
			f.space.Equal = equal
			f.project()
		case !equal:
			f.chart.Aspect = chart.Free
		case f.chart.Aspect == chart.Free:
			f.chart.Aspect = chart.EqualRanges
		}
		return nil
	})
}

// XRange sets the ends of the x axis.
func (f *Figure) XRange(low, high float64) *Figure {
	return f.changePlane("XRange", func(f *Figure) error { return setRange(&f.chart.Plot.X, low, high) })
}

// YRange sets the ends of the y axis.
func (f *Figure) YRange(low, high float64) *Figure {
	return f.changePlane("YRange", func(f *Figure) error { return setRange(&f.chart.Plot.Y, low, high) })
}

func setRange(axis *plot.Axis, low, high float64) error {
	axis.Min, axis.Max = low, high
	return checkRange(low, high)
}

func checkRange(low, high float64) error {
	if !(low < high) || !chart.Finite(high-low) {
		return fmt.Errorf("got %g to %g; want finite ends, the lower first", low, high)
	}
	return nil
}

// LogX gives the x axis a logarithmic scale.
func (f *Figure) LogX() *Figure {
	return f.changePlane("LogX", func(f *Figure) error {
		f.chart.Plot.X.Scale = chart.LogScale{}
		f.chart.Fit()
		return nil
	})
}

// LogY gives the y axis a logarithmic scale.
func (f *Figure) LogY() *Figure {
	return f.changePlane("LogY", func(f *Figure) error {
		f.chart.Plot.Y.Scale = chart.LogScale{}
		f.chart.Fit()
		return nil
	})
}

// changePlane is changeEach for edits that need an x and a y axis.
func (f *Figure) changePlane(name string, edit func(f *Figure) error) *Figure {
	return f.changeEach(name, func(f *Figure) error {
		if f.space != nil {
			return errors.New("this figure has no plane with x and y axes: draw two columns, not three")
		}
		if f.tiles != nil || f.pairs != nil {
			return errors.New("this figure has no plane with x and y axes")
		}
		return edit(f)
	})
}

// ColorRange sets the values at the two ends of the colour scale, so that
// figures can be compared. Values beyond them take the end colours.
func (f *Figure) ColorRange(low, high float64) *Figure {
	return f.changeEach("ColorRange", func(f *Figure) error {
		if f.chart.Legend.Scale == nil {
			return errors.New("this figure is not coloured by value")
		}
		f.chart.Legend.Scale.Range = chart.Range{Min: low, Max: high}
		return checkRange(low, high)
	})
}

// PointSize sets the markers' diameter in screen pixels. By default it suits
// their number.
func (f *Figure) PointSize(diameter float64) *Figure {
	return f.changeEach("PointSize", func(f *Figure) error {
		points := f.points
		if f.pairs != nil {
			points = f.pairs.Points
		}
		if points == nil {
			return errNoPoints
		}
		if !(diameter >= 0.5 && diameter <= 50) {
			return fmt.Errorf("got %g; want 0.5 to 50 pixels", diameter)
		}
		points.Radius = chart.Pixels(diameter/2, 0).X
		return nil
	})
}

var errNoPoints = errors.New("this figure has no points, or several for each row")

// changePoints is changeEach for edits that need a point for each row.
func (f *Figure) changePoints(name string, edit func(f *Figure) error) *Figure {
	return f.changeEach(name, func(f *Figure) error {
		if f.points == nil {
			return errNoPoints
		}
		return edit(f)
	})
}
