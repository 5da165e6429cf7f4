// Package tabular lays tables out as plain text and as HTML.
package tabular

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// A table past these limits keeps only its edges.
const (
	maxRows, edgeRows = 30, 5
	maxCols, edgeCols = 20, 7
	maxCellRunes      = 60
)

// gap stands in a list of indices for those that are left out.
const gap = -1

// grid is the visible part of a table as text. Row 0 and column 0 hold the names.
type grid struct {
	title string
	cells [][]string
	notes []string
}

// Format returns the tables, one under another, in both forms.
func Format(tables []labeled.Table) (text, html string) {
	var texts, htmls []string
	for _, t := range tables {
		g := newGrid(t)
		texts, htmls = append(texts, g.text()), append(htmls, g.html())
	}
	return strings.Join(texts, "\n\n"), strings.Join(htmls, "\n")
}

func newGrid(t labeled.Table) grid {
	g := grid{title: t.Title}
	size := fmt.Sprintf("%d rows × %d columns", t.Rows, t.Cols)
	if t.Cols == 0 {
		if t.Title == "" && len(t.Notes) == 0 {
			g.notes = []string{size}
		}
		g.notes = append(g.notes, t.Notes...)
		return g
	}
	if t.Rows > maxRows || t.Cols > maxCols || t.Rows == 0 {
		g.notes = []string{size}
	}
	g.notes = append(g.notes, t.Notes...)

	rows := visible(t.Rows, maxRows, edgeRows)
	g.cells = [][]string{{""}}
	for _, i := range rows {
		g.cells = append(g.cells, []string{name(t.RowNames, i, "⋮")})
	}
	for _, j := range visible(t.Cols, maxCols, edgeCols) {
		g.cells[0] = append(g.cells[0], name(t.ColumnNames, j, "…"))
		for r, text := range column(t, rows, j) {
			g.cells[r+1] = append(g.cells[r+1], text)
		}
	}
	return g
}

func visible(n, limit, edge int) []int {
	var indices []int
	for i := 0; i < n; i++ {
		if n > limit && i == edge {
			indices, i = append(indices, gap), n-edge
		}
		indices = append(indices, i)
	}
	return indices
}

func name(names []string, i int, ellipsis string) string {
	switch {
	case i == gap:
		return ellipsis
	case i < len(names):
		return oneLine(names[i])
	}
	return strconv.Itoa(i)
}

// column formats the given rows of column j.
func column(t labeled.Table, rows []int, j int) []string {
	cells := make([]labeled.Cell, len(rows))
	format := numberFormat{whole: true}
	for r, i := range rows {
		switch {
		case i == gap && j == gap:
			cells[r] = labeled.Text("⋱")
		case i == gap:
			cells[r] = labeled.Text("⋮")
		case j == gap:
			cells[r] = labeled.Text("…")
		default:
			cells[r] = t.Cell(i, j)
			format.include(cells[r].Number)
		}
	}
	texts := make([]string, len(rows))
	for r, cell := range cells {
		if cell.IsNumber {
			texts[r] = format.apply(cell.Number)
		} else {
			texts[r] = oneLine(cell.Text)
		}
	}
	return texts
}

// numberFormat is what the numbers of a column have in common.
type numberFormat struct {
	whole   bool
	largest float64
}

func (f *numberFormat) include(x float64) {
	if !math.IsNaN(x) && !math.IsInf(x, 0) {
		f.whole = f.whole && x == math.Trunc(x)
		f.largest = max(f.largest, math.Abs(x))
	}
}

// apply writes x with four decimals unless that would hide its size. What is
// mere rounding error beside the column's largest number is written as zero.
func (f numberFormat) apply(x float64) string {
	size := math.Abs(x)
	switch {
	case f.whole && size < 1e16:
		return strconv.FormatFloat(x+0, 'f', 0, 64) // -0 + 0 is 0
	case size <= 1e-12*min(f.largest, 1e3):
		return "0.0000"
	case size < 5e-5 || size >= 1e12 || f.largest < 1e-3:
		return strconv.FormatFloat(x, 'e', 3, 64)
	}
	return strconv.FormatFloat(x, 'f', 4, 64)
}

// oneLine shortens text and blanks its control characters, which would break
// the grid or steer a terminal.
func oneLine(s string) string {
	var line []rune
	for _, r := range s {
		if len(line) == maxCellRunes {
			line[maxCellRunes-1] = '…'
			break
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		line = append(line, r)
	}
	return string(line)
}
