package display

import (
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

//go:embed explore.js
var exploreScript string

// maxExplored keeps the notebook that stores the points quick to open.
const maxExplored = 500_000

// explorer is what an interactive scatter has beyond a plain one.
type explorer struct{ names []string }

// Explore is a [Scatter] that answers the mouse: pointing shows a row's name,
// the wheel zooms, dragging pans, and a click on the legend hides a class. Nil
// names are the rows' numbers. It needs no extension and no network. Where
// scripts do not run, the plain picture shows. Saved as .html it stays interactive.
func Explore(points mat.Matrix, by any, names []string) *Figure {
	return newFigure("Explore", func(f *Figure) error {
		rows, cols, err := dims(points)
		switch {
		case err != nil:
			return err
		case cols < 2:
			return errors.New("the points have one column, and this figure needs 2: Strip draws one")
		case rows > maxExplored:
			return fmt.Errorf("%d points are too many to store in a page: take a sample of %d, or use Scatter", rows, maxExplored)
		case names == nil:
			names = labeled.RowNames(points)
		case len(names) != rows:
			return fmt.Errorf("%d names for %s", len(names), count(rows, "row"))
		}
		f.explorer = &explorer{slices.Clone(names)}
		err = f.scatter(points, by)
		f.chart.Size = f.chart.Size.Scale(1.2)
		return err
	})
}

// exploreData is what explore.js reads.
type exploreData struct {
	Title       string
	Axes        [2]string
	Ranges      [2]chart.Range
	Equal       bool
	Width       int
	Height      int
	X, Y        []byte // float32 shares of the ranges
	Names       []string
	Legend      bool
	LegendTitle string
	Series      []exploreSeries
	SeriesOf    []byte // each row's index in Series
	Values      []byte // float64, if the points are coloured by value
	ValueRange  chart.Range
}

// exploreSeries is a class, or one step of the colour scale.
type exploreSeries struct {
	Name, Color string
	Marker      []vg.Point
}

func newExploreSeries(name string, style chart.Style, c color.NRGBA) exploreSeries {
	marker := style.Marker(vg.Point{}, 1)
	for i, p := range marker {
		marker[i] = vg.Point{X: vg.Length(math.Round(float64(p.X)*100) / 100), Y: vg.Length(math.Round(float64(p.Y)*100) / 100)}
	}
	return exploreSeries{name, fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), marker}
}

func (f *Figure) exploreData() exploreData {
	p, points, legend := f.chart.Plot, f.points, f.chart.Legend
	d := exploreData{
		Title: p.Title.Text, Axes: [2]string{p.X.Label.Text, p.Y.Label.Text},
		Ranges: [2]chart.Range{{Min: p.X.Min, Max: p.X.Max}, {Min: p.Y.Min, Max: p.Y.Max}},
		Equal:  f.chart.Aspect != chart.Free, Names: f.explorer.names,
		Legend: !legend.Hidden, LegendTitle: legend.Title, SeriesOf: make([]byte, len(points.X)),
	}
	d.Width, d.Height = inPixels(f.chart.Size)
	if f.size != (vg.Point{}) {
		d.Width, d.Height = inPixels(f.size)
	}
	d.X, d.Y = shares(points.X, d.Ranges[0]), shares(points.Y, d.Ranges[1])
	switch {
	case points.Values != nil:
		const steps = 48
		d.ValueRange = points.Scale.Range
		for i := range steps {
			d.Series = append(d.Series, newExploreSeries("", 0, points.Scale.Color(d.ValueRange.Min+d.ValueRange.Span()*float64(i)/(steps-1))))
		}
		d.Series = append(d.Series, newExploreSeries("", 0, chart.NoValue))
		for row, value := range points.Values {
			d.Values = binary.LittleEndian.AppendUint64(d.Values, math.Float64bits(value))
			if d.SeriesOf[row] = steps; !math.IsNaN(value) {
				d.SeriesOf[row] = byte(math.Round(max(0, min((value-d.ValueRange.Min)/d.ValueRange.Span(), 1)) * (steps - 1)))
			}
		}
	case points.Styles != nil:
		index := map[chart.Style]byte{}
		for _, entry := range legend.Entries {
			if slices.Contains(points.Styles, entry.Style) {
				index[entry.Style] = byte(len(d.Series))
				d.Series = append(d.Series, newExploreSeries(entry.Name, entry.Style, entry.Style.Color()))
			}
		}
		for row, style := range points.Styles {
			d.SeriesOf[row] = index[style]
		}
	default:
		d.Series = []exploreSeries{newExploreSeries("", points.Style, points.Style.Color())}
	}
	return d
}

// shares packs where each value lies in r. Four bytes do for that, even if the
// values themselves need all their digits.
func shares(values []float64, r chart.Range) (packed []byte) {
	for _, value := range values {
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(float32((value-r.Min)/r.Span())))
	}
	return packed
}

// explorerHTML holds the picture too: a notebook that is not trusted shows the
// HTML with its script removed, rather than the PNG beside it.
func (f *Figure) explorerHTML(picture lang.Content) (string, error) {
	data, err := json.Marshal(f.exploreData()) // which escapes < and >, so it cannot end the script
	if err != nil {
		return "", fmt.Errorf("display: Explore: %w", err)
	}
	return fmt.Sprintf(`<div class="eigenbook-explore tex2jax_ignore mathjax_ignore">%s<script type="application/json">%s</script><script>%s</script></div>`,
		f.imageTag(picture), data, exploreScript), nil
}

func (f *Figure) imageTag(picture lang.Content) string {
	return fmt.Sprintf(`<img alt="%s" width="%d" style="max-width:100%%" src="data:image/png;base64,%s">`,
		html.EscapeString(f.String()), picture.Width, base64.StdEncoding.EncodeToString(picture.Data))
}

// webPage returns the figure as a page that needs no other file.
func (f *Figure) webPage(ctx context.Context) ([]byte, error) {
	bundle, err := f.bundle(ctx)
	if err != nil {
		return nil, err
	}
	richest := bundle[len(bundle)-1]
	body := string(richest.Data)
	if richest.MIME == mimePNG {
		body = f.imageTag(richest)
	}
	return fmt.Appendf(nil, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>%s</title>\n%s\n", html.EscapeString(f.String()), body), nil
}
