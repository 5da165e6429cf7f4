package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// Summary says in at most two lines what was left out, and the first doubt.
func (t *Table) Summary() string {
	lines := strings.Join(t.LeftOut, " ")
	if len(t.Doubts) > 0 {
		lines += "\n" + t.Doubts[0]
	}
	if len(t.Doubts) > 1 {
		lines += " " + locale.Sprintf("The frame's Notes have %d more.", len(t.Doubts)-1)
	}
	return strings.TrimSpace(lines)
}

func (d *draft) leaveOut(format string, args ...any) {
	d.LeftOut = append(slices.Clip(d.LeftOut), fmt.Sprintf(format, args...))
}

func (d *draft) doubt(format string, args ...any) {
	d.Doubts = append(slices.Clip(d.Doubts), fmt.Sprintf(format, args...))
}

// line is a row's line in the file, or its number from 1 if the format has no lines.
func (d *draft) line(row int) int {
	if d.Lines == nil {
		return row + 1
	}
	return int(d.Lines[row])
}

func (d *draft) lineList(rows []int) string { return lineList(rows, d.line) }

// lineList names the lines of some rows for a note.
func lineList[T any](rows []T, line func(T) int) string {
	switch n := len(rows); n {
	case 1:
		return locale.Sprintf("line %d", line(rows[0]))
	case 2:
		return locale.Sprintf("lines %d and %d", line(rows[0]), line(rows[1]))
	default:
		return locale.Sprintf("%d lines between %d and %d", n, line(rows[0]), line(rows[n-1]))
	}
}

// noteDoubts points out what the user should look at.
func (d *draft) noteDoubts(o Options) {
	if d.Rows == 0 {
		d.doubt("%s", locale.Text("The file has no rows of data."))
		return
	}
	short := slices.DeleteFunc(d.short, func(line int32) bool {
		_, kept := slices.BinarySearch(d.Lines, line)
		return !kept
	})
	if len(short) > 0 {
		d.doubt(locale.Text("Rows with too few fields: %d, the first on line %d. Their last values count as missing."), len(short), short[0])
	}
	const most = 8
	for j, c := range d.Columns {
		if j == 0 && d.numbersRows {
			d.doubt("%s", locale.Text("The unnamed first column numbers the rows, so it is kept as text."))
		} else if len(d.Doubts) < most && !o.keepsText(c.Name) {
			d.noteColumn(c)
		}
	}
}

func (d *draft) noteColumn(c column.Column) {
	switch row := c.FirstStray(); {
	case row >= 0:
		d.doubt(locale.Text("Column %q is numbers, but line %d holds %s."), c.Name, d.line(row), column.Quote(c.At(row)))
	case c.IsNumeric():
		if mayBeDayNumbers(c) {
			d.doubt(locale.Text("Column %q is read as numbers, but they may be a spreadsheet's day numbers; if so, set the Dates option to frame.DayFirst."), c.Name)
		}
	case c.Unordered != "":
		d.doubt("T%s.", strings.TrimPrefix(c.Unordered, "t"))
	case slices.ContainsFunc(c.Text.Values, isFilled) && all(c.Text.Values, func(cell string) bool { return cell == "" || isNumber(cell) }):
		d.doubt(locale.Text("Column %q looks like numbers, but is kept as text; ToNumbers converts it."), c.Name)
	case !d.records && slices.Contains(c.Text.Values, "NA"):
		d.doubt(locale.Text("In column %q, NA is taken for a code like the others; if it means missing, list it in the Missing option."), c.Name)
	default:
		if first, second := respelled(c.Text.Values); first != "" {
			d.doubt(locale.Text("Column %q has both %s and %s, which count as different classes."), c.Name, column.Quote(first), column.Quote(second))
		}
	}
}

// respelled finds two classes whose text differs only as Fold allows. Merging
// them would be a guess: Aa is not AA.
func respelled(values []string) (first, second string) {
	const mostClasses = 100
	folded := make(map[string]string)
	for _, cell := range values[:min(len(values), mostClasses)] {
		if earlier := folded[column.Fold(cell)]; earlier != "" && cell != "" && earlier != cell {
			return earlier, cell
		}
		folded[column.Fold(cell)] = cell
	}
	return "", ""
}
