package display

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// Scatter draws the first two columns of points, or a [Strip] if there is only
// one. By is nil, classes ([]int or []string), which each get a colour and a
// marker, or values ([]float64), which get a colour bar.
//
// The axes have one scale, so that shapes and distances are true, unless the
// columns are plainly in different units; [Figure.EqualAxes] decides outright.
// Rows with a NaN are left out, and counted under the figure.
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
	f.Axes(axisNames(points, 2)...)
	f.chart.Size = chart.Pixels(460, 380)
	if inSameUnits(points, xy) {
		f.chart.Aspect = chart.EqualRanges
		f.suitSizeToRanges()
	}
	return nil
}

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
	if columnNames(points) != nil {
		limit = 6
	}
	return spans.Max <= limit*spans.Min || spans.Min <= 1e-11*spans.Max
}

// dims returns the size of a matrix that has something to draw.
func dims(m mat.Matrix) (rows, cols int, err error) {
	if isNil(m) {
		return 0, 0, errors.New("the matrix is nil: check the error of the call that made it")
	}
	if named, ok := m.(*NamedMatrix); ok && named.err != nil {
		return 0, 0, named.err
	}
	if rows, cols = m.Dims(); rows == 0 || cols == 0 {
		return 0, 0, errors.New("the matrix is empty")
	}
	return rows, cols, nil
}

// coordinates copies the first k columns. A row that is not finite in all of
// them becomes NaN in all.
func (f *Figure) coordinates(points mat.Matrix, k int) ([][]float64, error) {
	rows, cols, err := dims(points)
	if err != nil {
		return nil, err
	}
	if cols < k {
		return nil, fmt.Errorf("the points have %s; this figure needs %d", count(cols, "column"), k)
	}
	columns := make([][]float64, k)
	for j := range columns {
		columns[j] = mat.Col(nil, j, points)
	}
	missing := 0
	for i := range rows {
		if slices.ContainsFunc(columns, func(column []float64) bool { return !chart.Finite(column[i]) }) {
			missing++
			for _, column := range columns {
				column[i] = chart.NaN
			}
		}
	}
	return columns, f.noteMissing(missing, rows, "row")
}

// noteMissing says under the figure how much was left out, or fails if all was.
func (f *Figure) noteMissing(missing, total int, noun string) error {
	if missing == total {
		return fmt.Errorf("nothing to draw: every %s is NaN or infinite", noun)
	}
	if missing > 0 {
		f.chart.Notes = append(f.chart.Notes, fmt.Sprintf("Not drawn: %s with NaN or Inf", count(missing, noun)))
	}
	return nil
}

func (f *Figure) readPoints(points mat.Matrix, k int, by any) ([][]float64, coloring, error) {
	columns, err := f.coordinates(points, k)
	if err != nil {
		return nil, coloring{}, err
	}
	colors, err := newColoring(by, len(columns[0]))
	return columns, colors, err
}

func axisNames(points mat.Matrix, k int) []string {
	if names := columnNames(points); names != nil {
		return names[:k]
	}
	return []string{"Dimension 1", "Dimension 2", "Dimension 3"}[:k]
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
	f.space = &chart.Space{Data: [3][]float64(xyz), Names: [3]string(axisNames(points, 3)), Points: f.points,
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
	nameStrips(strips, colors.entries)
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
	f.Axes(axisNames(points, 1)...)
	f.chart.Legend.OnAxis = colors.class != nil
	f.chart.Size = chart.Pixels(460, min(110+45*float64(len(strips)), 200+16*float64(len(strips)), 900))
	return nil
}

// nameStrips puts the classes' names on the y axis, the first at the top.
func nameStrips(strips chart.Names, entries []chart.Entry) {
	for i, entry := range entries[:min(len(entries), len(strips))] {
		strips[len(strips)-1-i] = entry.Name
	}
}

// Graph draws points as [Scatter] does, or as [Scatter3D] if they have three
// columns, and joins each row i to the rows listed in neighbors[i].
func Graph(points mat.Matrix, neighbors [][]int, by any) *Figure {
	return newFigure("Graph", func(f *Figure) error {
		rows, cols, err := dims(points)
		if err != nil {
			return err
		}
		if len(neighbors) != rows {
			return fmt.Errorf("%s of neighbours for %s", count(len(neighbors), "list"), count(rows, "row"))
		}
		build := f.scatter
		if cols == 3 {
			build = f.scatter3D
		}
		if err := build(points, by); err != nil {
			return err
		}
		edges := &chart.Edges{Points: f.points}
		for i, list := range neighbors {
			if err := f.checkRows(list); err != nil {
				return fmt.Errorf("neighbours of row %d: %w", i, err)
			}
			for _, j := range list {
				// An edge that both ends list is drawn once.
				if drawn := j <= i && slices.Contains(neighbors[j], i); !drawn && f.points.Has(i) && f.points.Has(j) {
					edges.Pairs = append(edges.Pairs, [2]int{i, j})
				}
			}
		}
		f.putUnderPoints(edges)
		f.summary += ", " + count(len(edges.Pairs), "edge")
		return nil
	})
}

func (f *Figure) putUnderPoints(layer chart.Layer) {
	f.chart.Layers = slices.Insert(f.chart.Layers, slices.Index(f.chart.Layers, chart.Layer(f.points)), layer)
	f.chart.Fit()
}
