package chart

import (
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/typeset"
	"github.com/eigenbook/eigenbook/internal/locale"
)

const (
	border    vg.Length = 6 // around each chart, so that nothing touches the edge
	titleGap  vg.Length = 3
	leastSide vg.Length = 12 // of a frame that is worth drawing
)

var errTooSmall = errors.New("the labels and legend leave no room for the data: give the figure a larger Size")

// NaturalSize is the size at which the chart looks best.
func (c *Chart) NaturalSize() vg.Point {
	size, legend := c.Size, c.Legend.beside(c.Size)
	for scale := vg.Length(1.15); legend.leftOut > 0 && scale < 1.8; scale += 0.15 { // the data grows with a long legend
		size = c.Size.Scale(scale)
		legend = c.Legend.beside(size)
	}
	return size.Add(c.captionSize(size.X)).Add(vg.Point{X: legend.width()})
}

// captionSize is the room that the title and notes add to a chart of a given width.
func (c *Chart) captionSize(width vg.Length) vg.Point {
	title, notes := c.captions(width - 2*border)
	return vg.Point{Y: title.room() + notes.room()}
}

func (c *Chart) captions(width vg.Length, moreNotes ...string) (title, notes caption) {
	return newCaption(withFallbacks(c.Plot.Title.TextStyle), c.Plot.Title.Text, width), smallPrint(strings.Join(slices.Concat(c.notes(), moreNotes), "\n"), width)
}

func smallPrint(text string, width vg.Length) caption {
	small := textStyle(smallSize - 1)
	small.Color = faintInk
	return newCaption(small, text, width)
}

// Draw draws the chart in the whole of the canvas.
func (c *Chart) Draw(cell draw.Canvas) error {
	l, err := c.layOut(cell, c.Legend)
	if err == nil {
		l.draw()
	}
	return err
}

// layout is a chart arranged for one canvas. It works on a copy of the plot, so
// that drawing changes nothing.
type layout struct {
	plot         plot.Plot
	cell         draw.Canvas
	area         draw.Canvas // the axes with their labels
	frame        draw.Canvas // the data
	title, notes caption
	legend       legendPlan
	nameStep     int // above 1 if an axis skips names
}

func (c *Chart) layOut(cell draw.Canvas, legend Legend) (*layout, error) {
	l, err := c.layOutWith(cell, legend)
	if err != nil || l.nameStep <= 1 || c.Footnote != nil {
		return l, err
	}
	note := func() string {
		return locale.Sprintf("One name in %d is shown: a larger Size shows more of them", l.nameStep)
	}
	if l, err = c.layOutWith(cell, legend, note()); err == nil { // the note takes room, which may change the step
		_, l.notes = c.captions(cell.Size().X-2*border, note())
	}
	return l, err
}

func (c *Chart) layOutWith(cell draw.Canvas, legend Legend, notes ...string) (*layout, error) {
	l := &layout{plot: *c.Plot, cell: cell}
	p := &l.plot
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		if err := checkAxis(*axis); err != nil {
			return nil, err
		}
		axis.Label.TextStyle, axis.Tick.Label = withFallbacks(axis.Label.TextStyle), withFallbacks(axis.Tick.Label)
	}
	p.Legend.TextStyle = withFallbacks(p.Legend.TextStyle)
	p.Title.Text = ""

	inner := draw.Crop(cell, border, -border, border, -border)
	l.title, l.notes = c.captions(inner.Size().X, notes...)
	l.area = draw.Crop(inner, 0, 0, l.notes.room(), -l.title.room())
	l.legend = legend.within(l.area)
	l.area.Max.X -= l.legend.width()

	if err := l.settle(c.aspect()); err != nil {
		return nil, err
	}
	return l, nil
}

// aspect is the one that the axes' scales and ranges allow.
func (c *Chart) aspect() Aspect {
	switch p := c.Plot; {
	case isLog(p.X) || isLog(p.Y):
		return Free
	case c.Aspect == EqualRanges && c.fitted != [2]Range{rangeOf(p.X), rangeOf(p.Y)}:
		return EqualFrame // a range that was asked for stays
	}
	return c.Aspect
}

func checkAxis(axis plot.Axis) error {
	switch r := rangeOf(axis); {
	case r == Empty: // gonum gives it a range
	case !Finite(4 * r.Span()):
		return fmt.Errorf("cannot draw an axis from %g to %g: rescale the values", r.Min, r.Max)
	case isLog(axis) && r.Min <= 0:
		return fmt.Errorf("cannot draw a log axis from %g: give it a range above zero", r.Min)
	}
	return nil
}

// settle finds the frame. Its size decides the ticks and, with equal scales, the
// ranges, while their labels decide its size. So the first rounds choose the
// labels, and the later ones converge with those fixed.
func (l *layout) settle(aspect Aspect) error {
	const choosing, rounds = 3, 6
	p, whole := &l.plot, l.area
	p.DataCanvas(whole) // repairs empty ranges
	x, y := p.X, p.Y
	room := whole.Size().Scale(0.5) // the largest frame that fits; a first guess
	for round := range rounds {
		size := room
		unit := max(rangeOf(x).Span()/float64(room.X), rangeOf(y).Span()/float64(room.Y))
		switch aspect {
		case EqualRanges:
			setRange(&p.X, rangeOf(x).WithSpan(unit*float64(room.X)))
			setRange(&p.Y, rangeOf(y).WithSpan(unit*float64(room.Y)))
		case EqualFrame:
			size = vg.Point{X: max(1, vg.Length(rangeOf(x).Span()/unit)), Y: max(1, vg.Length(rangeOf(y).Span()/unit))}
		}
		if round < choosing {
			names := l.cell.Size()
			l.nameStep = max(fitLabels(&p.X, x, size.X, min(nameRoom(names.Y), names.Y/2), true),
				fitLabels(&p.Y, y, size.Y, min(nameRoom(names.X), names.X*0.55), false))
		}
		if round > 0 {
			spare := room.Sub(size).Scale(0.5)
			l.area = draw.Crop(whole, spare.X, -spare.X, spare.Y, -spare.Y)
		}
		l.frame = p.DataCanvas(l.area)
		if over := l.overhang(); over > 0 && round > 0 {
			whole.Min.X += over
			l.area.Min.X += over
			l.frame = p.DataCanvas(l.area)
		}
		room = l.frame.Size().Add(whole.Size()).Sub(l.area.Size())
		// Short of room, gonum may put the frame outside the area.
		if !(room.X >= leastSide && room.Y >= leastSide && whole.Contains(l.frame.Min) && whole.Contains(l.frame.Max)) {
			return errTooSmall
		}
	}
	return nil
}

func setRange(axis *plot.Axis, r Range) { axis.Min, axis.Max = r.Min, r.Max }

// overhang is how far the x axis's labels stick out on the left, which gonum
// does not allow for.
func (l *layout) overhang() (most vg.Length) {
	x := l.plot.X
	for _, tick := range x.Tick.Marker.Ticks(x.Min, x.Max) {
		if at := l.frame.X(x.Norm(tick.Value)); l.frame.ContainsX(at) {
			most = max(most, l.cell.Min.X+border/2-at-x.Tick.Label.Rectangle(tick.Label).Min.X)
		}
	}
	return most
}

func (l *layout) draw() {
	if background := l.plot.BackgroundColor; background != nil && background != color.Color(color.White) { // as canvases start
		l.cell.FillPolygon(background, corners(l.cell.Rectangle))
	}
	l.plot.BackgroundColor = nil
	l.plot.Draw(l.area)
	inner := draw.Crop(l.cell, border, -border, 0, 0)
	l.title.draw(inner, l.frame.Center().X, l.area.Max.Y+l.title.room())
	l.notes.draw(inner, l.frame.Center().X, l.area.Min.Y-titleGap)
	l.legend.draw(l.cell, l.area.Max.X, l.frame.Rectangle)
}

// withFallbacks replaces gonum's plain text handler, which drops the characters
// that its font lacks.
func withFallbacks(style text.Style) text.Style {
	if plain, ok := style.Handler.(text.Plain); style.Handler == nil || ok && plain.Fonts == (typeset.Handler{}).Cache() {
		style.Handler = typeset.Handler{}
	}
	return style
}
