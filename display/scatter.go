package display

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Scatter draws the first two columns of points, or a [Strip] if there is only
// one. By is nil, classes ([]int or []string), which each get a colour and a
// marker, or values ([]float64), which get a colour bar.
//
// The axes have one scale, so that shapes and distances are true, unless the
// columns are plainly in different units; [Figure.EqualAxes] decides outright.
// Rows with a NaN are left out, and counted under the figure. If there are at
// most 40 and they have names, those are written beside them.
func Scatter(points mat.Matrix, by any) *Figure {
	return newFigure("Scatter", func(f *Figure) error { return f.scatter(points, by) })
}

func (f *Figure) scatter(points mat.Matrix, by any) error {
	if _, cols, err := dims(points); err == nil && cols == 1 {
		return f.strip(points, by)
	}
	xy, colors, err := f.readPoints(points, 2, by)
	if err != nil {
		return err
	}
	f.addPoints(xy[0], xy[1], colors)
	f.Axes(columnNames(points, 2)...)
	f.chart.Size = chart.Pixels(460, 380)
	if inSameUnits(points, xy) {
		f.chart.Aspect = chart.EqualRanges
		f.suitSizeToRanges()
	}
	if len(xy[0]) <= maxNamedPoints {
		if names := labeled.RowNames(points); names != nil {
			f.Labels(names...)
		}
	}
	return nil
}

// maxNamedPoints is how many rows leave room for their names.
const maxNamedPoints = 40

// suitSizeToRanges makes a figure with equal axes wide if its data is.
func (f *Figure) suitSizeToRanges() {
	p := f.chart.Plot
	ratio := max(0.85, min((p.X.Max-p.X.Min)/(p.Y.Max-p.Y.Min), 2.4))
	height := math.Sqrt(125_000 / ratio)
	f.chart.Size = chart.Pixels(ratio*height+70, height+58)
}

// inSameUnits guesses from the columns' spreads whether one scale suits them.
// Unnamed columns are taken for an embedding, and get more benefit of the doubt
// than named variables. A column that is flat but for rounding stays flat.
func inSameUnits(points mat.Matrix, columns [][]float64) bool {
	spans := chart.Empty
	for _, column := range columns {
		spans.Include(chart.RangeOf(column).Span())
	}
	limit := 50.0
	if labeled.ColumnNames(points) != nil {
		limit = 6
	}
	return spans.Max <= limit*spans.Min || spans.Min <= 1e-11*spans.Max
}

// Scatter3D draws the first three columns of points in a box, with the third
// upwards. By is as for [Scatter]. [Figure.View] turns the box.
func Scatter3D(points mat.Matrix, by any) *Figure {
	return newFigure("Scatter3D", func(f *Figure) error { return f.scatter3D(points, by) })
}

func (f *Figure) scatter3D(points mat.Matrix, by any) error {
	xyz, colors, err := f.readPoints(points, 3, by)
	if err != nil {
		return err
	}
	f.addPoints(xyz[0], xyz[1], colors)
	f.space = &chart.Space{Data: [3][]float64(xyz), Names: [3]string(columnNames(points, 3)), Points: f.points,
		Equal: inSameUnits(points, xyz), Azimuth: -72, Elevation: 14}
	f.chart.Layers = []chart.Layer{f.space, f.points}
	f.chart.Aspect, f.chart.Margin, f.chart.Size = chart.EqualRanges, 0.01, chart.Pixels(490, 420)
	f.hideAxes()
	f.project()
	return nil
}

func (f *Figure) project() {
	f.space.Project()
	f.chart.Fit()
}

// View sets where a three-dimensional figure is seen from: degrees around the
// upright axis, and degrees above the floor. The default is -72, 14.
func (f *Figure) View(azimuth, elevation float64) *Figure {
	return f.changeEach("View", func(f *Figure) error {
		if f.space == nil {
			return errors.New("this figure is not three-dimensional")
		}
		if !chart.Finite(azimuth) || !(math.Abs(elevation) <= 90) {
			return fmt.Errorf("got %g, %g; want a finite azimuth, and an elevation from -90 to 90 degrees", azimuth, elevation)
		}
		f.space.Azimuth, f.space.Elevation = azimuth, elevation
		f.project()
		return nil
	})
}

// Strip draws the first column of points along a line, with a strip for each
// class, to show whether one component separates them. By is as for [Scatter].
// The spread within a strip means nothing: it keeps markers apart.
func Strip(points mat.Matrix, by any) *Figure {
	return newFigure("Strip", func(f *Figure) error { return f.strip(points, by) })
}

func (f *Figure) strip(points mat.Matrix, by any) error {
	x, colors, err := f.readPoints(points, 1, by)
	if err != nil {
		return err
	}
	strips := make(chart.Names, max(len(colors.entries), 1))
	y, jitter := make([]float64, len(x[0])), rand.New(rand.NewPCG(1, 1))
	for row := range y {
		y[row] = 0.36 * (jitter.Float64() - 0.5)
		if colors.class != nil {
			y[row] += float64(len(strips) - 1 - colors.class[row])
		}
	}
	p := f.chart.Plot
	p.Y.Tick.Marker, p.Y.Min, p.Y.Max = strips, -0.6, float64(len(strips))-0.4
	f.chart.Add(chart.Rules{})
	f.addPoints(x[0], y, colors)
	f.Axes(columnNames(points, 1)...)
	f.chart.Legend.OnAxis = colors.class != nil
	f.nameClassesOnAxis()
	f.chart.Size = chart.Pixels(460, min(110+45*float64(len(strips)), 200+16*float64(len(strips)), 900))
	f.chart.Size = vg.Point{X: f.chart.Size.X + max(0, strips.Width()-50), Y: max(f.chart.Size.Y, strips.Beside()+50)}
	return nil
}

// nameClassesOnAxis copies the legend's names to the axis that stands in for it:
// from the left, or from the top.
func (f *Figure) nameClassesOnAxis() {
	if !f.chart.Legend.OnAxis {
		return
	}
	names, _ := f.chart.Plot.X.Tick.Marker.(chart.Names)
	if strips, ok := f.chart.Plot.Y.Tick.Marker.(chart.Names); ok {
		names = strips
		defer slices.Reverse(names)
	}
	for i := range names {
		names[i] = f.chart.Legend.Entries[i].Name
	}
}
