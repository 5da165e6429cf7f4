package display

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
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
	for i, number := range c.numbers {
		style := chart.Style(i)
		// A small number keeps its look in a figure that lacks some classes.
		if c.numbers[0] >= 0 && c.numbers[len(c.numbers)-1] < chart.Colors {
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
		c.entries = append(c.entries, chart.Entry{Name: cmp.Or(name, "(blank)"), Style: chart.Style(i)})
	}
	return c, err
}

// addPoints draws the figure's rows, and explains their colours in the legend.
func (f *Figure) addPoints(x, y []float64, c coloring) {
	f.points, f.classes = &chart.Points{X: x, Y: y}, c.numbers
	f.summary += ": " + count(len(x), "point")
	switch {
	case c.values != nil:
		f.points.Values = c.values
		f.points.Scale = &chart.Scale{Range: chart.RangeOf(c.values).Padded(0)}
		f.chart.Legend.Scale = f.points.Scale
	case c.class != nil:
		f.points.Styles = make([]chart.Style, len(x))
		for row, class := range c.class {
			f.points.Styles[row] = c.entries[class].Style
		}
		f.chart.Legend.Entries = c.entries
		f.summary += " in " + count(len(c.entries), "class")
	default:
		f.addEntry("", chart.MarkerKey) // for Legend to name
	}
	f.chart.Add(f.points)
}
