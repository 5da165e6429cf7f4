package display

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// maxClasses is the most that a legend lists.
const maxClasses = 200

// coloring is the meaning of a figure's by argument: classes, values or nothing.
type coloring struct {
	entries []chart.Entry // one for each class, in order
	numbers []int         // the classes' numbers, if they are numbers
	class   []int         // each row's index in entries
	values  []float64
}

// newColoring reads by, which must have an element for each of n rows.
func newColoring(by any, n int) (c coloring, err error) {
	if m, ok := by.(mat.Matrix); ok && !isNil(m) {
		if _, cols := m.Dims(); cols == 1 {
			by = mat.Col(nil, 0, m)
		}
	}
	list := reflect.ValueOf(by)
	if by == nil || list.Kind() == reflect.Slice && list.IsNil() {
		return c, nil
	}
	if list.Kind() == reflect.Slice {
		if list.Len() != n {
			return c, fmt.Errorf("%d labels or values for %d rows", list.Len(), n)
		}
		switch zero := reflect.Zero(list.Type().Elem()); {
		case zero.CanFloat():
			return coloring{values: convert(list, reflect.Value.Float)}, nil
		case zero.CanInt():
			return byNumber(convert(list, func(v reflect.Value) int { return int(v.Int()) }))
		case zero.CanUint():
			return byNumber(convert(list, func(v reflect.Value) int { return int(v.Uint()) }))
		case zero.Kind() == reflect.String:
			return byName(convert(list, reflect.Value.String))
		case zero.Kind() == reflect.Bool:
			return byName(convert(list, func(v reflect.Value) string { return strconv.FormatBool(v.Bool()) }))
		}
	}
	return c, fmt.Errorf("cannot colour by %s: want nil, classes ([]int or []string) or values ([]float64)", describe(by))
}

func convert[T any](list reflect.Value, element func(reflect.Value) T) []T {
	out := make([]T, list.Len())
	for i := range out {
		out[i] = element(list.Index(i))
	}
	return out
}

func encodeClasses(labels labeled.Labels) (ofRow []int, classes labeled.Classes, err error) {
	if ofRow, classes, err = labeled.Encode(labels); classes.Len() > maxClasses {
		return nil, labeled.Classes{}, fmt.Errorf("more than %d classes: pass a []float64 to colour by value, or use Labels or Explore to name rows", maxClasses)
	}
	return ofRow, classes, err
}

func byNumber(labels []int) (c coloring, err error) {
	var classes labeled.Classes
	if c.class, classes, err = encodeClasses(labels); err != nil {
		return c, err
	}
	c.numbers = classes.Values
	numbered := c.numbers
	if len(numbered) > 1 && numbered[0] == -1 && numbered[1] == 0 { // clusters, and HDBSCAN's noise
		c.entries, numbered = []chart.Entry{{Name: "-1", Style: chart.Noise}}, numbered[1:]
	}
	for i, number := range numbered {
		style := chart.Style(i)
		// A small number keeps its look in a figure that lacks some classes.
		if numbered[0] >= 0 && numbered[len(numbered)-1] < 2*chart.Colors {
			style = chart.Style(number)
		}
		c.entries = append(c.entries, chart.Entry{Name: strconv.Itoa(number), Style: style})
	}
	return c, nil
}

func byName(labels []string) (c coloring, err error) {
	var classes labeled.Classes
	c.class, classes, err = encodeClasses(labels)
	for i, name := range classes.Names {
		c.entries = append(c.entries, chart.Entry{Name: cmp.Or(name, locale.Text("(blank)")), Style: chart.Style(i)})
		if name == "noise" { // as cluster.Names calls it
			c.entries[i].Style = chart.Noise
		}
	}
	return c, err
}

// classOf returns a row's index in entries, or 0 if there are no classes.
func (c coloring) classOf(row int) int {
	if c.class == nil {
		return 0
	}
	return c.class[row]
}

// addPoints draws the figure's rows.
func (f *Figure) addPoints(x, y []float64, c coloring) {
	f.points = f.colorRows(c, len(x))
	f.points.X, f.points.Y = x, y
	f.chart.Add(f.points)
}

// colorRows returns points that have looks but no places, and explains the looks in the legend.
func (f *Figure) colorRows(c coloring, rows int) *chart.Points {
	points := &chart.Points{}
	f.classes = c.numbers
	f.summary += ": " + count(rows, "point")
	switch {
	case c.values != nil:
		points.Values = c.values
		points.Scale = &chart.Scale{Range: chart.RangeOf(c.values).Padded(0)}
		f.chart.Legend.Scale = points.Scale
	case c.class != nil:
		points.Styles = make([]chart.Style, rows)
		for row, class := range c.class {
			points.Styles[row] = c.entries[class].Style
		}
		f.chart.Legend.Entries = c.entries
		f.summary += " in " + count(len(c.entries), "class")
	default:
		f.addEntry("", chart.MarkerKey) // for Legend to name
	}
	return points
}

// readValues checks values that by may split into classes, and lists those in
// the legend. Without classes there is one entry, which has no name.
func (f *Figure) readValues(values []float64, by any) (coloring, error) {
	if len(values) == 0 {
		return coloring{}, errors.New("there are no values")
	}
	c, err := newColoring(by, len(values))
	if err != nil {
		return c, err
	}
	if c.values != nil {
		return c, errors.New("cannot split by values: want nil or classes ([]int or []string)")
	}
	if c.class == nil {
		c.entries = []chart.Entry{{}}
	}
	for i := range c.entries {
		c.entries[i].Key = chart.BoxKey
	}
	f.classes, f.chart.Legend.Entries = c.numbers, c.entries
	f.summary += ": " + count(len(values), "value")
	return c, f.noteMissing(countMissing(values), len(values), "value")
}
