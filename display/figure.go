package display

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// screenDPI gives two pixels to each CSS pixel, for high-density screens.
const screenDPI = 192

// Figure is a picture that is ready to show or save. It keeps its own copy of
// the data. Its setters change it and return it, so they chain. The first
// mistake in making or setting it is kept, and showing or saving returns it.
type Figure struct {
	summary string // the text form, such as "Scatter: 178 points"
	size    vg.Point
	err     error

	// A figure is either one chart or panels.
	chart  *chart.Chart
	panels []*Figure
	grid   chart.Grid

	// The parts that setters change; each is nil in a figure without it.
	points    *chart.Points
	classes   []int // the numbers of the classes in the legend
	labels    *chart.Labels
	space     *chart.Space
	tiles     *chart.Tiles
	pairs     *chart.Pairs
	histogram *histogram
	explorer  *explorer
}

var errNotMade = errors.New("display: this Figure is empty: make one with a function such as Scatter")

// newFigure makes a figure by calling build, and keeps the error if it fails.
func newFigure(name string, build func(f *Figure) error) *Figure {
	return (&Figure{summary: name, chart: chart.New()}).change(name, build)
}

// change applies edit unless the figure has already failed.
func (f *Figure) change(name string, edit func(f *Figure) error) (same *Figure) {
	if f == nil {
		f = &Figure{}
	}
	same = f
	if f.err = f.Err(); f.err == nil {
		defer recoverAs(&f.err, name)
		if err := edit(f); err != nil {
			f.err = fmt.Errorf("display: %s: %w", name, err)
		}
	}
	return same
}

// changeEach applies edit to the figure or, if it has panels, to each of them.
func (f *Figure) changeEach(name string, edit func(f *Figure) error) *Figure {
	return f.change(name, func(f *Figure) error {
		if f.panels == nil {
			return edit(f)
		}
		for i, panel := range f.panels {
			if err := edit(panel); err != nil {
				return fmt.Errorf("panel %d: %w", i, err)
			}
		}
		return nil
	})
}

// Err returns the mistake that keeps the figure from being drawn, or nil.
func (f *Figure) Err() error {
	if f == nil || f.err == nil && f.chart == nil {
		return errNotMade
	}
	for _, panel := range f.panels {
		if panel.err != nil && f.err == nil {
			return panel.err
		}
	}
	return f.err
}

// FromPlot returns a figure that draws a gonum plot, so that it can be sized,
// saved or put among panels. A plot that ends a cell is shown without it.
func FromPlot(p *plot.Plot) *Figure {
	return newFigure("Plot", func(f *Figure) error {
		if p == nil || p.X.Tick.Marker == nil || p.Y.Tick.Marker == nil {
			return errors.New("the plot is nil or unset: make one with plot.New")
		}
		f.chart = chart.Around(p)
		return nil
	})
}

// Plot returns the gonum plot beneath the figure, or beneath its first panel.
// What is added to it or set on it appears in the figure.
func (f *Figure) Plot() *plot.Plot {
	if f == nil || f.chart == nil {
		return plot.New()
	}
	return f.chart.Plot
}

// String describes the figure in one line.
func (f *Figure) String() string {
	if err := f.Err(); err != nil {
		return err.Error()
	}
	if title := *f.title(); title != "" {
		return title + " (" + f.summary + ")"
	}
	return f.summary
}

func (f *Figure) title() *string {
	if f.panels != nil {
		return &f.grid.Title
	}
	return &f.chart.Plot.Title.Text
}

func (f *Figure) drawing() canvas.Drawing {
	size, draw := f.chart.NaturalSize, f.chart.Draw
	if f.panels != nil {
		size, draw = f.grid.NaturalSize, f.grid.Draw
	}
	d := canvas.Drawing{Size: f.size, Draw: draw}
	if d.Size == (vg.Point{}) {
		width, height := inPixels(size())
		d.Size = chart.Pixels(float64(min(width, maxSide)), float64(min(height, maxSide)))
	}
	return d
}

func inPixels(size vg.Point) (width, height int) {
	return int(math.Round(float64(size.X / canvas.Pixel))), int(math.Round(float64(size.Y / canvas.Pixel)))
}

func (f *Figure) bundle(ctx context.Context) (lang.Bundle, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	d := f.drawing()
	picture := lang.Content{MIME: mimePNG}
	picture.Width, picture.Height = inPixels(d.Size)
	var err error
	if picture.Data, err = d.PNG(ctx, screenDPI); err != nil {
		return nil, fmt.Errorf("display: %w", err)
	}
	if f.explorer != nil {
		if picture.Scene, err = f.scene(); err != nil {
			return nil, err
		}
	}
	return lang.Bundle{textForm(mimeText, f.String()), picture}, nil
}

// Save writes the figure to a .png (at 300 dpi), .svg, .pdf or .html file. If it
// fails, a file that was already there is untouched.
func (f *Figure) Save(path string) error { return f.SaveContext(context.Background(), path) }

// SaveContext is [Figure.Save], given up if the context is cancelled.
func (f *Figure) SaveContext(ctx context.Context, path string) (err error) {
	if err := f.Err(); err != nil {
		return err
	}
	defer recoverAs(&err, "saving "+path)
	var file []byte
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		file, err = f.drawing().PNG(ctx, canvas.PrintDPI)
	case ".svg":
		file, err = f.drawing().SVG(ctx)
	case ".pdf":
		file, err = f.drawing().PDF(ctx)
	case ".html":
		file, err = f.webPage(ctx)
	default:
		err = errors.New("the name must end in .png, .svg, .pdf or .html")
	}
	if err == nil {
		err = atomicfile.WriteFile(path, file)
	}
	if err != nil {
		return fmt.Errorf("display: saving %s: %w", path, err)
	}
	return nil
}
