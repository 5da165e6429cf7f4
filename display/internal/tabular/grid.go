// Package tabular lays tables out as plain text, HTML, Markdown and LaTeX.
package tabular

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// A table past these limits keeps only its edges.
const (
	maxRows, edgeRows = 60, 5
	maxCols, edgeCols = 20, 7
	maxCellRunes      = 60
)

// gap stands in a list of indices for those that are left out.
const gap = -1

// Style says how much of a table is laid out, and how finely.
type Style struct {
	Whole    bool // every row, column and character
	Filed    bool // rows without names get no numbers
	Rounded  bool // fractions have Decimals, however small they are
	Decimals int
}

// grid is the visible part of a table as text. Row 0 and column 0 hold the names.
type grid struct {
	title string
	cells [][]string
	notes []string
}

// Text returns the tables, one under another, for a terminal.
func (s Style) Text(tables []labeled.Table) string { return s.join(tables, grid.text, "\n\n") }

// HTML returns the tables as a part of a page.
func (s Style) HTML(tables []labeled.Table) string { return s.join(tables, grid.html, "\n") }

// Markdown returns the tables in GitHub's dialect.
func (s Style) Markdown(tables []labeled.Table) string { return s.join(tables, grid.markdown, "\n") }

// LaTeX returns the tables as a part of a document. They need no package.
func (s Style) LaTeX(tables []labeled.Table) string { return s.join(tables, grid.latex, "\n") }

func (s Style) join(tables []labeled.Table, write func(grid) string, between string) string {
	parts := make([]string, len(tables))
	for i, t := range tables {
		parts[i] = write(s.grid(t))
	}
	return strings.Join(parts, between)
}

func (s Style) grid(t labeled.Table) grid {
	g := grid{title: t.Title}
	size := locale.Sprintf("%d rows × %d columns", t.Rows, t.Cols)
	if t.Cols == 0 {
		if t.Title == "" && len(t.Notes) == 0 {
			g.notes = []string{size}
		}
		g.notes = append(g.notes, t.Notes...)
		return g
	}
	rows, cols := s.visible(t.Rows, maxRows, edgeRows), s.visible(t.Cols, maxCols, edgeCols)
	if len(rows) < t.Rows || len(cols) < t.Cols || t.Rows == 0 {
		g.notes = []string{size}
	}
	g.notes = append(g.notes, t.Notes...)

	g.cells = [][]string{{""}}
	for _, i := range rows {
		g.cells = append(g.cells, []string{s.name(t.RowNames, i, "⋮")})
	}
	for _, j := range cols {
		g.cells[0] = append(g.cells[0], s.name(t.ColumnNames, j, "…"))
		for r, text := range s.column(t, rows, j) {
			g.cells[r+1] = append(g.cells[r+1], text)
		}
	}
	for i := 0; i < len(g.cells) && s.Filed && t.RowNames == nil; i++ {
		g.cells[i] = g.cells[i][1:]
	}
	return g
}

func (s Style) visible(n, limit, edge int) []int {
	var indices []int
	for i := 0; i < n; i++ {
		if !s.Whole && n > limit && i == edge {
			indices, i = append(indices, gap), n-edge
		}
		indices = append(indices, i)
	}
	return indices
}

func (s Style) name(names []string, i int, ellipsis string) string {
	switch {
	case i == gap:
		return ellipsis
	case i < len(names):
		return s.oneLine(names[i])
	}
	return strconv.Itoa(i)
}

// column formats the given rows of column j.
func (s Style) column(t labeled.Table, rows []int, j int) []string {
	cells := make([]labeled.Cell, len(rows))
	format := numberFormat{Style: s}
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
			texts[r] = s.oneLine(cell.Text)
		}
	}
	return texts
}

// oneLine shortens text and blanks its control characters, which would break
// the grid or steer a terminal.
func (s Style) oneLine(text string) string {
	var line []rune
	for _, r := range text {
		if !s.Whole && len(line) == maxCellRunes {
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
