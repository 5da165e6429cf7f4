package display

import (
	"errors"
	"fmt"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

// maxPanels keeps each panel large enough to read.
const maxPanels = 100

// Panels puts figures side by side, in rows, to compare them. A class gets the same
// colour in all, and a legend that they have in common is drawn once.
// Title, Footnote, Size and Columns apply to the
// whole; every other setter changes each of the figures. Panels among the
// figures give their own figures, in order.
func Panels(figures ...*Figure) *Figure {
	return newFigure("Panels", func(f *Figure) error {
		for i, figure := range figures {
			if err := figure.Err(); err != nil {
				return fmt.Errorf("panel %d: %w", i, err)
			}
			if figure.panels != nil {
				f.panels = append(f.panels, figure.panels...)
			} else {
				f.panels = append(f.panels, figure)
			}
		}
		n := len(f.panels)
		if n == 0 || n > maxPanels {
			return fmt.Errorf("got %d figures; want 1 to %d", n, maxPanels)
		}
		f.grid = chart.Grid{Columns: usualColumns(n)}
		for _, panel := range f.panels {
			f.grid.Charts = append(f.grid.Charts, panel.chart)
		}
		f.grid.MatchStyles()
		f.chart = f.grid.Charts[0]
		f.summary += ": " + count(n, "figure")
		return nil
	})
}

func usualColumns(panels int) int {
	switch {
	case panels <= 3:
		return panels
	case panels == 4:
		return 2
	case panels <= 6 || panels == 9:
		return 3
	case panels <= 16:
		return 4
	}
	return 6
}

// Columns sets how many [Panels] or [Images] stand in a row.
func (f *Figure) Columns(n int) *Figure {
	return f.change("Columns", func(f *Figure) error {
		switch {
		case n < 1:
			return fmt.Errorf("got %d; want at least 1", n)
		case f.panels != nil:
			f.grid.Columns = min(n, len(f.panels))
		case f.tiles != nil:
			f.tiles.Columns = min(n, len(f.tiles.Fields))
			f.chart.Size = f.tiles.NaturalSize()
		default:
			return errors.New("only Panels and Images have columns")
		}
		return nil
	})
}
