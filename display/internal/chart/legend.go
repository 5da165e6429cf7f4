package chart

import (
	"image"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/canvas"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// Legend explains a chart's colours. It stands beside the frame, so it hides nothing.
type Legend struct {
	Title   string
	Entries []Entry
	Scale   *Scale // drawn as a colour bar, if not nil
	Hidden  bool
	OnAxis  bool // an axis names the entries instead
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
	noKey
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

// includes reports whether l explains all that another legend does.
func (l Legend) includes(other Legend) bool {
	own := l.named()
	return l.Title == other.Title && !slices.ContainsFunc(other.named(), func(e Entry) bool { return !slices.Contains(own, e) }) &&
		l.hasBar() == other.hasBar() && (!l.hasBar() || *l.Scale == *other.Scale)
}

// legendPlan is a legend arranged for some room.
type legendPlan struct {
	Legend
	heading string // a colour bar takes the title instead
	columns [][]Entry
	widths  []vg.Length
	pitch   vg.Length // from one entry to the next
	leftOut int
}

// legendShare is the most of a figure's width that entries may take.
const legendShare = 0.4

// plan deals the entries into columns. Those for which there is no room are counted in a last line.
func (l Legend) plan(room vg.Point) legendPlan {
	const narrowest = 75 // of a column of cut names
	p, entries := legendPlan{Legend: l}, l.named()
	if len(entries) == 0 {
		return p
	}
	if !l.hasBar() && l.Title != "" {
		p.heading = oneLine(textStyle(labelSize), l.Title, room.X-legendGap)
		room.Y -= rowHeight
	}
	var names Names
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	rows := max(2, int(room.Y/rowHeight))
	if len(entries) > 2*rows {
		names = withoutShared(names)
	}
	columns := max(1, min((len(entries)+rows-1)/rows, int(room.X/(legendGap+keyWidth+min(names.fullWidth(), narrowest)))))
	if len(entries) > rows*columns {
		p.leftOut = len(entries) - (rows*columns - 1)
		entries = entries[:rows*columns-1]
	} else {
		rows = (len(entries) + columns - 1) / columns
	}
	const leading = rowHeight - lineHeight
	box := nameBox{textStyle(smallSize), max(30, room.X/vg.Length(columns)-legendGap-keyWidth), linesIn(room.Y/vg.Length(rows) - 0.5)}
	for i, label := range box.fit(names[:len(entries)]) {
		entries[i].Name = label
		p.pitch = max(p.pitch, leading+lineHeight*vg.Length(1+strings.Count(label, "\n")))
	}
	if p.leftOut > 0 {
		entries = append(entries, Entry{Name: locale.Sprintf("and %d more", p.leftOut), Key: noKey})
	}
	for column := range slices.Chunk(entries, rows) {
		var width vg.Length
		for _, entry := range column {
			width = max(width, entry.indent()+box.style.Width(entry.Name))
		}
		p.columns, p.widths = append(p.columns, column), append(p.widths, legendGap+width)
	}
	return p
}

func (e Entry) indent() vg.Length {
	if e.Key == noKey {
		return 0
	}
	return keyWidth
}

// beside plans the legend for data of a given size.
func (l Legend) beside(data vg.Point) legendPlan {
	return l.plan(vg.Point{X: data.X * legendShare / (1 - legendShare), Y: 0.8 * data.Y})
}

// within plans the legend for an area that it shares with the data.
func (l Legend) within(area draw.Canvas) legendPlan {
	return l.plan(vg.Point{X: (area.Size().X + 2*border) * legendShare, Y: 0.88 * area.Size().Y})
}

func (p legendPlan) width() (width vg.Length) {
	for _, w := range p.widths {
		width += w
	}
	if width > 0 {
		width = max(width, legendGap+textStyle(labelSize).Width(p.heading))
	}
	return width + p.barRoom()
}

// draw puts the legend to the right of left, level with the frame.
func (p legendPlan) draw(c draw.Canvas, left vg.Length, frame vg.Rectangle) {
	if p.hasBar() {
		p.drawBar(c, left+legendGap, frame)
		left += p.barRoom()
	}
	if len(p.columns) == 0 {
		return
	}
	var headingHeight vg.Length
	if p.heading != "" {
		headingHeight = rowHeight
	}
	height := headingHeight + p.pitch*vg.Length(len(p.columns[0]))
	top := min(max(frame.Max.Y, (frame.Min.Y+frame.Max.Y+height)/2), c.Max.Y)
	c.FillText(textStyle(labelSize), vg.Point{X: left + legendGap, Y: top - rowHeight/2}, p.heading)
	for i, column := range p.columns {
		for row, entry := range column {
			at := vg.Point{X: left + legendGap, Y: top - headingHeight - (vg.Length(row)+0.5)*p.pitch}
			entry.drawKey(c, at.Add(vg.Point{X: keyWidth/2 - 2}))
			c.FillText(textStyle(smallSize), at.Add(vg.Point{X: entry.indent()}), entry.Name)
		}
		left += p.widths[i]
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
