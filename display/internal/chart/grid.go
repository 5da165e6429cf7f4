package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Grid is charts in rows. A legend that they have in common is drawn once.
type Grid struct {
	Title    string
	Footnote string
	Charts   []*Chart
	Columns  int
}

func (g *Grid) rows() int { return (len(g.Charts) + g.Columns - 1) / g.Columns }

// legends returns the legend that stands beside the whole grid, and those that
// stay with each chart.
func (g *Grid) legends() (shared Legend, own []Legend) {
	for _, c := range g.Charts {
		own = append(own, c.Legend)
		if shared.isEmpty() || len(c.Legend.named()) > len(shared.named()) {
			shared = c.Legend
		}
	}
	if slices.ContainsFunc(own, func(l Legend) bool { return !l.isEmpty() && !shared.includes(l) }) {
		return Legend{}, own
	}
	return shared, make([]Legend, len(g.Charts))
}

func (g *Grid) title(width vg.Length) caption {
	return newCaption(textStyle(titleSize+1), g.Title, width-2*border)
}

func (g *Grid) footnote(width vg.Length) caption { return smallPrint(g.Footnote, width-2*border) }

// NaturalSize is the size at which the grid looks best in a notebook.
func (g *Grid) NaturalSize() vg.Point {
	shared, own := g.legends()
	most := Pixels(max(840/float64(g.Columns), 150), 0).X
	var cell vg.Point
	for i, c := range g.Charts {
		size := c.Size.Scale(min(1, most/c.Size.X))
		size.Y += min(c.Size.Y-size.Y, 16) // the labels do not shrink
		size = size.Add(c.captionSize(size.X)).Add(vg.Point{X: own[i].beside(size).width()})
		cell = vg.Point{X: max(cell.X, size.X), Y: max(cell.Y, size.Y)}
	}
	size := vg.Point{X: cell.X * vg.Length(g.Columns), Y: cell.Y * vg.Length(g.rows())}
	return size.Add(vg.Point{X: shared.beside(size).width(), Y: g.title(size.X).room() + g.footnote(size.X).room()})
}

// Draw draws the grid in the whole of the canvas.
func (g *Grid) Draw(c draw.Canvas) error {
	shared, own := g.legends()
	title, footnote := g.title(c.Size().X), g.footnote(c.Size().X)
	area := draw.Crop(c, 0, 0, footnote.room(), -title.room())
	legend := shared.within(area)
	area.Max.X -= legend.width()

	tiles := draw.Tiles{Cols: g.Columns, Rows: g.rows()}
	layouts := make([]*layout, len(g.Charts))
	for i, chart := range g.Charts {
		var err error
		if layouts[i], err = chart.layOut(tiles.At(area, i%g.Columns, i/g.Columns), own[i]); err != nil {
			return err
		}
	}
	var frames vg.Rectangle
	for i, chart := range g.Charts {
		l, err := chart.layOut(g.alignedCell(layouts, i), own[i])
		if err != nil {
			return err
		}
		l.draw()
		if chart.Bare {
			outline(l.frame)
		}
		if i == 0 {
			frames = l.frame.Rectangle
		}
		frames.Min.Y = l.frame.Min.Y
	}
	title.draw(draw.Crop(c, border, -border, 0, 0), area.Center().X, c.Max.Y-border)
	footnote.draw(draw.Crop(c, border, -border, 0, 0), area.Center().X, area.Min.Y)
	legend.draw(area, area.Max.X-border, frames)
	return nil
}

// outline shows where one cloud of points ends and its neighbour begins.
func outline(frame draw.Canvas) {
	frame.SetLineStyle(gridLine)
	frame.Stroke(frame.Path())
}

// alignedCell trims the cell of chart i so that its frame lines up with the
// others in its row and column.
func (g *Grid) alignedCell(layouts []*layout, i int) draw.Canvas {
	const maxShift = 50 // one panel's long names do not squeeze all the others
	own := layouts[i].frame
	var left, bottom, top vg.Length
	for j, other := range layouts {
		if g.Charts[i].Aspect == EqualFrame || g.Charts[j].Aspect == EqualFrame {
			continue // such a frame floats in its cell
		}
		shift := other.frame.Min.Sub(own.Min)
		if j%g.Columns == i%g.Columns && shift.X <= maxShift {
			left = max(left, shift.X)
		}
		if j/g.Columns == i/g.Columns && shift.Y <= maxShift {
			bottom, top = max(bottom, shift.Y), min(top, other.frame.Max.Y-own.Max.Y)
		}
	}
	return draw.Crop(layouts[i].cell, left, 0, bottom, top)
}
