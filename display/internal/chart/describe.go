package chart

import (
	"encoding/binary"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Description is a chart of points as plain data, for a script to draw. Lengths
// are in CSS pixels. Its points are the rows, and then those of other layers.
type Description struct {
	Title, Notes       string
	Width, Height      float64 // the height is without the title and notes
	Axes               []describedAxis
	Aspect             string // free, ranges or frame
	Bare               bool
	Azimuth, Elevation float64
	Rows               int
	Radius             float64
	Shapes             [][]vg.Point
	Looks              []look
	Classes            map[uint16]string // by look
	Legend             *describedLegend
	Guides             []describedGuide
	Lines              []describedLine
	Labels             []describedLabel
	Rings              []int

	coordinates [][]float64
	looks       []uint16 // of each point
	lookIndex   map[look]uint16
	values      []float64
	edges       []uint32
}

// unmarked is the look of a point that only anchors a line or a label.
const unmarked = 0xffff

type look struct {
	Shape int
	Color color.NRGBA
	style Style // tells apart classes that look alike
}

type describedAxis struct {
	Name string
	Range
	Log  bool
	Unit float64 // in three dimensions, what values are divided by
}

type describedLegend struct {
	Title   string
	Entries []describedEntry
	Ramp    []color.NRGBA
	Ticks   []plot.Tick // at shares of the ramp
}

type describedEntry struct {
	Name string
	Look uint16
	Line bool
}

type describedGuide struct {
	Axis  int
	Value float64
}

type describedLine struct {
	Points []int
	Color  color.NRGBA
}

// describedLabel has an arrow if From is another point than At.
type describedLabel struct {
	Text     string
	At, From int
}

// Describe returns what Draw would draw at the given size. rows is the layer of
// the data, and space is nil in a plane.
func (c *Chart) Describe(size vg.Point, rows *Points, space *Space) *Description {
	d := &Description{
		Title: c.Plot.Title.Text, Notes: strings.Join(c.notes(), "\n"),
		Width: float64(size.X / canvas.Pixel), Height: float64((size.Y - c.captionSize(size.X).Y) / canvas.Pixel),
		Aspect: [...]string{Free: "free", EqualRanges: "ranges", EqualFrame: "frame"}[c.aspect()], Bare: c.Bare,
		Rows: len(rows.X), Radius: float64(rows.Radius / canvas.Pixel), Shapes: shapes[:],
		Classes: map[uint16]string{}, lookIndex: map[look]uint16{}, values: rows.Values,
	}
	if space == nil {
		for _, axis := range []plot.Axis{c.Plot.X, c.Plot.Y} {
			d.Axes = append(d.Axes, describedAxis{Name: axis.Label.Text, Range: rangeOf(axis), Log: isLog(axis)})
		}
		d.coordinates = [][]float64{slices.Clip(rows.X), slices.Clip(rows.Y)}
	} else {
		for i, name := range space.Names {
			d.Axes = append(d.Axes, describedAxis{Name: name, Range: space.ranges[i], Unit: space.units[i]})
		}
		d.coordinates, d.Azimuth, d.Elevation = space.Data[:], space.Azimuth, space.Elevation
	}
	for row := range rows.X {
		d.looks = append(d.looks, d.lookOf(rows.Look(row)))
	}
	for _, layer := range c.Layers {
		if layer != Layer(rows) {
			d.addLayer(layer)
		}
	}
	d.addLegend(c.Legend)
	return d
}

func (d *Description) lookOf(style Style, fill color.NRGBA) uint16 {
	l := look{style.shape(), fill, style}
	if _, known := d.lookIndex[l]; !known {
		d.lookIndex[l], d.Looks = uint16(len(d.Looks)), append(d.Looks, l)
	}
	return d.lookIndex[l]
}

// addPoint is for layers that only a plane can have.
func (d *Description) addPoint(x, y float64, look uint16) (index int) {
	d.coordinates[0], d.coordinates[1], d.looks = append(d.coordinates[0], x), append(d.coordinates[1], y), append(d.looks, look)
	return len(d.looks) - 1
}

func (d *Description) addPoints(points *Points, marked bool) (indices []int) {
	for i := range points.X {
		look := uint16(unmarked)
		if marked {
			look = d.lookOf(points.Look(i))
		}
		indices = append(indices, d.addPoint(points.X[i], points.Y[i], look))
	}
	return indices
}

func (d *Description) addLayer(layer Layer) {
	switch l := layer.(type) {
	case *Points:
		d.addPoints(l, true)
	case *Line:
		d.Lines = append(d.Lines, describedLine{d.addPoints(&l.Points, l.Marked), l.Style.Color()})
	case *Ellipse:
		d.Lines = append(d.Lines, describedLine{d.addPoints(&l.Points, false), l.Style.Color()})
	case *Route:
		drawn := slices.DeleteFunc(slices.Clone(l.Rows), func(row int) bool { return !l.Points.Has(row) })
		d.Lines = append(d.Lines, describedLine{drawn, l.Style.Color()})
	case *Rings:
		d.Rings = append(d.Rings, l.Rows...)
	case *Edges:
		for _, pair := range l.Pairs {
			d.edges = append(d.edges, uint32(pair[0]), uint32(pair[1]))
		}
	case Guide:
		for axis, value := range []float64{l.X, l.Y} {
			if Finite(value) {
				d.Guides = append(d.Guides, describedGuide{axis, value})
			}
		}
	case *Labels:
		d.addLabels(l)
	}
}

func (d *Description) addLabels(l *Labels) {
	for row, name := range l.Names {
		if name != "" {
			d.Labels = append(d.Labels, describedLabel{name, row, row})
		}
	}
	for _, item := range l.Items {
		at := d.addPoint(item.X, item.Y, unmarked)
		from := at
		if item.Arrow {
			from = d.addPoint(item.FromX, item.FromY, unmarked)
		}
		d.Labels = append(d.Labels, describedLabel{item.Text, at, from})
	}
}

func (d *Description) addLegend(l Legend) {
	for _, entry := range l.Entries {
		d.Classes[d.lookOf(entry.Style, entry.Style.Color())] = entry.Name
	}
	if l.isEmpty() {
		return
	}
	d.Legend = &describedLegend{Title: l.Title}
	for _, entry := range l.named() {
		d.Legend.Entries = append(d.Legend.Entries, describedEntry{entry.Name, d.lookOf(entry.Style, entry.Style.Color()), entry.Key == LineKey})
	}
	if l.hasBar() {
		for _, stop := range ramps[l.Scale.Ramp] {
			d.Legend.Ramp = append(d.Legend.Ramp, rgb(stop))
		}
		for _, tick := range l.barTicks() {
			d.Legend.Ticks = append(d.Legend.Ticks, plot.Tick{Value: (tick.Value - l.Scale.Min) / l.Scale.Span(), Label: tick.Label})
		}
	}
}

// Arrays returns, by name, the parts that have an element for each point or edge,
// in the byte order of every processor that runs a browser.
func (d *Description) Arrays() map[string][]byte {
	arrays := map[string][]byte{}
	add := func(name string, numbers any) {
		if packed, _ := binary.Append(nil, binary.LittleEndian, numbers); len(packed) > 0 { // fails only for other types
			arrays[name] = packed
		}
	}
	for i, values := range d.coordinates {
		add("xyz"[i:i+1], values)
	}
	add("looks", d.looks)
	add("values", d.values)
	add("edges", d.edges)
	return arrays
}
