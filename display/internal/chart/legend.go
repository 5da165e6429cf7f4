package chart

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
)

// Legend explains a chart's colours. It stands beside the frame, so it hides nothing.
type Legend struct {
	Title   string
	Entries []Entry
	Scale   *Scale // drawn as a colour bar, if not nil
	Hidden  bool
	OnAxis  bool // the y axis names the entries instead
}

// Entry is one line of a legend. One without a name is not drawn.
type Entry struct {
	Name  string
	Style Style
	Key   Key
}

// Key is the sample beside an entry's name.
type Key int

// The keys.
const (
	MarkerKey Key = iota
	LineKey
	BoxKey
)

const (
	legendGap vg.Length = 10
	rowHeight vg.Length = 14
	keyWidth  vg.Length = 18
	barWidth  vg.Length = 10
)

func (l Legend) named() []Entry {
	if l.Hidden || l.OnAxis {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e Entry) bool { return e.Name == "" })
}

func (l Legend) hasBar() bool { return l.Scale != nil && !l.Hidden }

func (l Legend) isEmpty() bool { return !l.hasBar() && len(l.named()) == 0 }

func (l Legend) equal(other Legend) bool {
	return l.Title == other.Title && slices.Equal(l.named(), other.named()) &&
		l.hasBar() == other.hasBar() && (!l.hasBar() || *l.Scale == *other.Scale)
}

// heading is the title above the entries. A colour bar takes it instead.
func (l Legend) heading() string {
	if l.hasBar() {
		return ""
	}
	return oneLine(textStyle(labelSize), l.Title, nameWidth)
}

// columns deals the entries into columns no taller than height, and measures them.
func (l Legend) columns(height vg.Length) (columns [][]Entry, widths []vg.Length) {
	entries := l.named()
	if len(entries) == 0 {
		return nil, nil
	}
	if l.heading() != "" {
		height -= rowHeight
	}
	count := math.Ceil(float64(len(entries)) / max(1, math.Floor(float64(height/rowHeight))))
	style := textStyle(smallSize)
	for column := range slices.Chunk(entries, int(math.Ceil(float64(len(entries))/count))) {
		var width vg.Length
		for i := range column {
			column[i].Name = oneLine(style, column[i].Name, nameWidth/vg.Length(min(count, 1.5)))
			width = max(width, style.Width(column[i].Name))
		}
		columns, widths = append(columns, column), append(widths, legendGap+keyWidth+width)
	}
	return columns, widths
}

// width is the room that the legend needs, given the height that it may use.
func (l Legend) width(height vg.Length) (width vg.Length) {
	_, widths := l.columns(height)
	for _, w := range widths {
		width += w
	}
	if width > 0 {
		width = max(width, legendGap+textStyle(labelSize).Width(l.heading()))
	}
	return width + l.barRoom()
}

// draw puts the legend to the right of left, level with the frame.
func (l Legend) draw(c draw.Canvas, left vg.Length, frame vg.Rectangle, height vg.Length) {
	if l.hasBar() {
		l.drawBar(c, left+legendGap, frame)
		left += l.barRoom()
	}
	columns, widths := l.columns(height)
	if len(columns) == 0 {
		return
	}
	rows := vg.Length(len(columns[0]))
	if l.heading() != "" {
		rows++
	}
	y := max(frame.Max.Y, (frame.Min.Y+frame.Max.Y+rows*rowHeight)/2)
	y = min(y, c.Max.Y) - rowHeight/2
	if l.heading() != "" {
		c.FillText(textStyle(labelSize), vg.Point{X: left + legendGap, Y: y}, l.heading())
		y -= rowHeight
	}
	for i, column := range columns {
		for row, entry := range column {
			at := vg.Point{X: left + legendGap, Y: y - vg.Length(row)*rowHeight}
			entry.drawKey(c, at.Add(vg.Point{X: keyWidth/2 - 2}))
			c.FillText(textStyle(smallSize), at.Add(vg.Point{X: keyWidth}), entry.Name)
		}
		left += widths[i]
	}
}

func (e Entry) drawKey(c draw.Canvas, at vg.Point) {
	switch e.Key {
	case MarkerKey:
		e.Style.drawMarker(c, at, 3.3, e.Style.Color())
	case LineKey:
		c.StrokeLine2(draw.LineStyle{Color: e.Style.Color(), Width: lineWidth}, at.X-7, at.Y, at.X+7, at.Y)
	case BoxKey:
		c.FillPolygon(e.Style.Color(), corners(square(at, 4.5)))
	}
}

func (l Legend) barTicks() []plot.Tick { return Numbers{most: 6}.Ticks(l.Scale.Min, l.Scale.Max) }

func (l Legend) barRoom() vg.Length {
	if !l.hasBar() {
		return 0
	}
	room := legendGap + barWidth + 5 + widest(textStyle(smallSize), l.barTicks())
	if l.Title != "" {
		room += rowHeight + 2
	}
	return room
}

func (l Legend) drawBar(c draw.Canvas, left vg.Length, frame vg.Rectangle) {
	const steps = 256
	half := min(max(frame.Size().Y/2, 30), 130, c.Size().Y/2-border) - 3
	middleY := min((frame.Min.Y+frame.Max.Y)/2, c.Max.Y-border-half)
	bar := draw.Canvas{Canvas: c, Rectangle: vg.Rectangle{
		Min: vg.Point{X: left, Y: middleY - half}, Max: vg.Point{X: left + barWidth, Y: middleY + half}}}
	gradient, unit := image.NewNRGBA(image.Rect(0, 0, 1, steps)), Scale{Range{0, steps - 1}, l.Scale.Ramp}
	for i := range steps {
		gradient.SetNRGBA(0, steps-1-i, unit.Color(float64(i)))
	}
	canvas.Paint(bar, func(p *canvas.Pixels) { p.Stretch(bar.Rectangle, gradient) })
	for _, tick := range l.barTicks() {
		y := bar.Y((tick.Value - l.Scale.Min) / l.Scale.Span())
		c.StrokeLine2(axisLine, bar.Max.X, y, bar.Max.X+2.5, y)
		c.FillText(textStyle(smallSize), vg.Point{X: bar.Max.X + 5, Y: y}, tick.Label)
	}
	title := aligned(textStyle(labelSize), draw.XCenter, middle)
	title.Rotation = math.Pi / 2
	c.FillText(title, vg.Point{X: left - legendGap + l.barRoom() - rowHeight/2 + 2, Y: middleY},
		oneLine(title, l.Title, 2*half+border))
}
