package reading

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// mostFootnotes bounds how far up from the end footnotes can reach.
const mostFootnotes = 100

// tailRow is a row near the end of a table, as the rules for footnotes see it.
type tailRow struct {
	cells    []string // those that hold something
	width    int      // of the table
	lone     bool     // its only cell is a word in the first column
	setOff   bool     // it follows an empty line or a total, or lacks separators
	inValues bool     // the first column is numbers or dates
	inProse  bool     // it is sentences anyway
}

// footnoteRules each prove that a row starts the footnotes.
var footnoteRules = []struct {
	name  string
	holds func(r tailRow) bool
}{
	{"it opens as a note does", func(r tailRow) bool {
		return startsNote.MatchString(r.cells[0]) && (r.setOff || len(r.cells) < r.width)
	}},
	{"it opens with a note's sign", func(r tailRow) bool { return r.lone && noteSign.MatchString(r.cells[0]) }},
	{"words below numbers or dates", func(r tailRow) bool {
		return r.lone && r.inValues && isMostlyLetters(r.cells[0]) && !isStandIn(r.cells[0])
	}},
	{"prose that is set off", func(r tailRow) bool {
		text := r.cells[0]
		return r.lone && !r.inProse && r.setOff && (smallWords(text) > 1 || strings.Contains(text, ": ") || strings.ContainsAny(text, "：。，"))
	}},
	{"a sentence", func(r tailRow) bool {
		return r.lone && !r.inProse && (smallWords(r.cells[0]) > 1 && strings.HasSuffix(r.cells[0], ".") || strings.HasSuffix(r.cells[0], "。"))
	}},
}

// isMostlyLetters tells words from a mistyped number, or from a row with other separators.
func isMostlyLetters(text string) bool {
	return count([]rune(text), unicode.IsLetter) > count([]rune(text), unicode.IsDigit)
}

// smallWords counts the words that start with a small letter, which few in a name do.
func smallWords(text string) int {
	return count(strings.Fields(text), func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsLower(first)
	})
}

// dropFootnotes removes the rows from the first that proves to be a note, if
// none of them has data.
func (d *draft) dropFootnotes() {
	first := d.Rows
	for row := d.Rows - 1; row > max(0, d.Rows-mostFootnotes); row-- {
		r := d.tailRow(row)
		if len(r.cells) == 0 {
			break
		}
		proved := false
		for _, rule := range footnoteRules {
			proved = proved || rule.holds(r)
		}
		if proved {
			first = row
		} else if len(r.cells) == r.width || slices.ContainsFunc(r.cells, isValue) {
			break
		}
	}
	if first < d.Rows {
		rows := column.Span(first, d.Rows)
		d.leaveOut(locale.Text("Skipped %s, below the data: %s."), d.lineList(rows), column.Quote(d.cells(first)[0]))
		d.dropRows(rows)
	}
}

func (d *draft) tailRow(row int) tailRow {
	r, above := tailRow{cells: d.cells(row), width: len(d.cells(0))}, d.cells(row-1)
	r.width = max(r.width, len(above))
	at := slices.IndexFunc(d.Columns, func(c column.Column) bool { return !c.IsMissing(0) || !c.IsMissing(row) })
	if at < 0 || len(r.cells) == 0 {
		return r
	}
	first := d.Columns[at]
	r.lone = r.width > 1 && len(r.cells) == 1 && !first.IsMissing(row) && !isValue(r.cells[0]) && !isMissingNumber(r.cells[0])
	r.inValues = isValue(trim(first.At(0))) && isValue(trim(first.At(row/2)))
	r.inProse = all([]string{first.At(0), first.At(row / 2)}, func(cell string) bool { return smallWords(cell) > 1 || strings.Contains(cell, "。") })
	_, short := slices.BinarySearch(d.short, d.Lines[row])
	r.setOff = short || d.Lines[row] > d.Lines[row-1]+1+int32(strings.Count(strings.Join(above, ""), "\n")) ||
		len(above) > 0 && labelOf(above[0]).statistic != nil
	return r
}

// cells returns what a row holds, leaving out its empty cells.
func (d *draft) cells(row int) (cells []string) {
	for _, c := range d.Columns {
		if cell := trim(c.At(row)); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// dropRepeatedHeaders removes the copies of the header that joined files and
// paged reports have among their rows.
func (d *draft) dropRepeatedHeaders() {
	isName := func(c column.Column, cell string) bool { return tidy(trim(cell)) == c.Name }
	mayRepeat := func(c column.Column) bool {
		return c.Name == "" || isNumber(c.Name) || c.Text != nil && slices.ContainsFunc(c.Text.Values, func(cell string) bool { return isName(c, cell) })
	}
	if d.unnamed || len(d.Columns) < 2 || !all(d.Columns, mayRepeat) || all(column.Names(d.Columns), func(name string) bool { return name == "" || isNumber(name) }) {
		return
	}
	var rows []int
	for row := range d.Rows {
		if all(d.Columns, func(c column.Column) bool { return isName(c, c.At(row)) }) {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 {
		d.leaveOut(locale.Text("Skipped %s: the header again."), d.lineList(rows))
		d.dropRows(rows)
	}
}
