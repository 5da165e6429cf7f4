package display

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"image"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/display/internal/explore"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// maxExplored keeps a page that holds the points quick to open.
const maxExplored = 500_000

// explorer is what an interactive scatter has beyond a plain one.
type explorer struct {
	hover
	pixels []byte // each row's image

	mu       sync.Mutex
	selected []byte // a bit for each row
}

// hover is what pointing at a row shows.
type hover struct {
	Names   []string
	Columns []hoverColumn
	Image   *image.Point // its size
}

// Explore is a [Scatter], or with three columns a [Scatter3D], that answers the
// mouse: dragging moves or turns it, the wheel zooms, a click on the legend hides
// a class, and a lasso picks rows for [Figure.Selected]. Pointing shows a row's
// name, and what [Figure.Hover] and [Figure.HoverImages] add. Nil names are the
// rows' own, or their numbers.
//
// A notebook needs the packages ipywidgets and anywidget, and shows the plain
// picture without them. Saved as .html, the figure works by itself.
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
		f.explorer = &explorer{hover: hover{Names: slices.Clone(names)}, selected: make([]byte, (rows+7)/8)}
		if cols > 3 {
			f.chart.Notes = append(f.chart.Notes, locale.Sprintf("The first 2 of %d columns; with exactly 3, the figure turns", cols))
		}
		err = f.scatterOrSpace(points, by)
		f.chart.Size = f.chart.Size.Scale(1.2)
		return err
	})
}

// Selected returns, in order, the rows that the lasso of an [Explore] last
// enclosed. It is empty if there are none, and for any other figure.
func (f *Figure) Selected() (rows []int) {
	if f.Err() != nil || f.explorer == nil {
		return nil
	}
	bits := f.explorer.selection()
	for row := range f.points.X {
		if bits[row/8]>>(row%8)&1 == 1 {
			rows = append(rows, row)
		}
	}
	return rows
}

func (e *explorer) selection() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.selected
}

func (e *explorer) setSelection(bits []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.selected = bits
}

// scene describes the chart that the picture is drawn from.
func (f *Figure) scene() (*lang.Scene, error) {
	d, e := f.chart.Describe(f.drawing().Size, f.points, f.space), f.explorer
	description, err := json.Marshal(struct {
		*chart.Description
		hover
		Words map[string]string
	}{d, e.hover, map[string]string{
		"Move": locale.Text("Move"), "Turn": locale.Text("Turn"), "Lasso": locale.Text("Lasso"), "Reset": locale.Text("Reset"),
		"Hint": locale.Text("Scroll to zoom"), "Selected": locale.Text("Rows selected: %s"), "Row": locale.Text("row %s"),
	}})
	if err != nil {
		return nil, fmt.Errorf("display: Explore: %w", err)
	}
	arrays := d.Arrays()
	if e.pixels != nil {
		arrays["pixels"] = e.pixels
	}
	return &lang.Scene{
		Script: explore.Script, Description: description, Arrays: arrays,
		Rows: d.Rows, Selected: e.selection(), Select: e.setSelection,
	}, nil
}

// webPage returns the figure as a page that needs no other file.
func (f *Figure) webPage(ctx context.Context) ([]byte, error) {
	bundle, err := f.bundle(ctx)
	if err != nil {
		return nil, err
	}
	picture, title := bundle[len(bundle)-1], html.EscapeString(f.String())
	body := fmt.Sprintf(`<img alt="%s" width="%d" style="max-width:100%%" src="data:image/png;base64,%s">`,
		title, picture.Width, base64.StdEncoding.EncodeToString(picture.Data))
	if picture.Scene != nil {
		body, err = explore.HTML(body, picture.Scene)
	}
	return fmt.Appendf(nil, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>%s</title>\n%s\n", title, body), err
}
