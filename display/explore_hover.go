package display

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// What a tooltip can show, and what a page can hold for all the rows.
const (
	maxHoverColumns = 20
	maxHoverBytes   = 128 << 20
)

type hoverColumn struct {
	Name  string
	Cells []string
}

// Hover makes pointing at a row of an [Explore] show the named columns of data,
// or all if none is named. Data is a frame or a matrix, with a row for each point.
func (f *Figure) Hover(data any, columns ...string) *Figure {
	return f.changeExplorer("Hover", func(e *explorer) error {
		table, err := asTable(data)
		if err != nil {
			return err
		}
		if err := f.checkRowCount(table.Rows); err != nil {
			return err
		}
		names := slices.Clone(table.ColumnNames)
		for j := len(names); j < table.Cols; j++ {
			names = append(names, strconv.Itoa(j))
		}
		if len(columns) == 0 {
			columns = names
		}
		if len(columns) > maxHoverColumns {
			return fmt.Errorf("%d columns are too many to show: name up to %d", len(columns), maxHoverColumns)
		}
		e.Columns = nil
		size := 0
		for _, name := range columns {
			j := slices.Index(names, name)
			if j < 0 {
				return fmt.Errorf("there is no column %q among %q", name, names[:min(len(names), 50)])
			}
			cells := make([]string, table.Rows)
			for i := range cells {
				cells[i] = hoverText(table.Cell(i, j))
				if size += len(cells[i]); size > maxHoverBytes {
					return errHoverSize
				}
			}
			e.Columns = append(e.Columns, hoverColumn{name, cells})
		}
		return nil
	})
}

var errHoverSize = fmt.Errorf("a page cannot hold more than %d MiB to show: take a sample of the rows", maxHoverBytes>>20)

func asTable(data any) (labeled.Table, error) {
	if t, ok := data.(Tabler); ok && !isNil(data) {
		if tables := t.Tables(); len(tables) == 1 {
			return tables[0], nil
		}
	}
	m, ok := data.(mat.Matrix)
	if !ok {
		return labeled.Table{}, fmt.Errorf("got %s; want a frame or a matrix", describe(data))
	}
	if _, _, err := dims(m); err != nil {
		return labeled.Table{}, err
	}
	return labeled.MatrixTable("", m, nil, labeled.ColumnNames(m)), nil
}

// hoverText keeps all the digits of a number that someone could have typed.
func hoverText(cell labeled.Cell) string {
	if !cell.IsNumber {
		return cell.Text
	}
	if exact := strconv.FormatFloat(cell.Number, 'f', -1, 64); len(exact) <= 16 {
		return exact
	}
	return strconv.FormatFloat(cell.Number, 'g', 6, 64)
}

// HoverImages makes pointing at a row of an [Explore] show that row of X as a
// small image, as [Images] draws it. A width of 0 means square.
func (f *Figure) HoverImages(X mat.Matrix, width int) *Figure {
	return f.changeExplorer("HoverImages", func(e *explorer) error {
		rows, cols, err := dims(X)
		if err == nil {
			err = f.checkRowCount(rows)
		}
		if err == nil {
			width, err = imageWidth(cols, width)
		}
		if err != nil {
			return err
		}
		if rows*cols > maxHoverBytes {
			return errHoverSize
		}
		shades, row := chart.Empty, make([]float64, cols)
		for i := range rows {
			for _, value := range mat.Row(row, i, X) {
				shades.Include(value)
			}
		}
		shades = shades.Padded(0)
		e.Image, e.pixels = &image.Point{X: width, Y: cols / width}, make([]byte, 0, rows*cols)
		for i := range rows {
			for _, value := range mat.Row(row, i, X) {
				shade := chart.NoValue.R
				if chart.Finite(value) {
					shade = byte(math.Round((value - shades.Min) / shades.Span() * 255))
				}
				e.pixels = append(e.pixels, shade)
			}
		}
		return nil
	})
}

func (f *Figure) changeExplorer(name string, edit func(e *explorer) error) *Figure {
	return f.change(name, func(f *Figure) error {
		if f.explorer == nil {
			return errors.New("only Explore answers the mouse")
		}
		return edit(f.explorer)
	})
}

func (f *Figure) checkRowCount(rows int) error {
	if rows != len(f.points.X) {
		return fmt.Errorf("%s for %s", count(rows, "row"), count(len(f.points.X), "point"))
	}
	return nil
}
