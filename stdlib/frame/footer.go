package frame

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// mostFooterRows bounds how far up from the end a footer can reach.
const mostFooterRows = 20

// dropFooter removes the totals and footnotes that follow the data. Left in, a
// row of totals would pass for one very large sample.
func (t *table) dropFooter() {
	first := len(t.lines)
	for first > max(1, len(t.lines)-mostFooterRows) && (t.hasSummaryLabel(first-1) || t.isRemark(first-1)) {
		first--
	}
	// Looks are not enough: the footer starts at the first row that proves to be one.
	for ; first < len(t.lines); first++ {
		if t.hasSummaryLabel(first) && t.summarizes(first) || t.isRemark(first) && t.standsApart(first) {
			t.note("Skipped the totals or remarks from line %d on (%s); the KeepFooter option keeps them.", t.lines[first], quote(t.cells(first)[0]))
			truncate(t.columns, first)
			t.lines = t.lines[:first]
			return
		}
		if t.hasSummaryLabel(first) {
			t.note("Line %d is labelled %s, but does not add up the rows above it, so it is kept as data.", t.lines[first], quote(t.cells(first)[0]))
		}
	}
}

// cells returns what a row holds, leaving out its empty cells.
func (t *table) cells(row int) (cells []string) {
	for _, c := range t.columns {
		if !c.isMissing(row) {
			cells = append(cells, c.at(row))
		}
	}
	return cells
}

var summaryLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|mean|average|avg|summe|gesamt)\b|^(итого|合\s*[计計]|[总總]\s*[计計]|小计|总和|总分|平均|均值)`)

// hasSummaryLabel reports a row labelled as a total or a mean, unless the rows
// above use the label too, as they do a rating of "Average".
func (t *table) hasSummaryLabel(row int) bool {
	return slices.ContainsFunc(t.columns, func(c column) bool {
		return c.text != nil && summaryLabel.MatchString(c.text[row]) && !slices.Contains(c.text[:row], c.text[row])
	})
}

// summarizes reports whether the row holds, give or take rounding, the sum of
// the rows above it in some column, or their mean in most. One value near its
// column's mean proves nothing.
func (t *table) summarizes(row int) bool {
	figures, means := 0, 0
	for _, c := range t.columns {
		if c.isMissing(row) || !isNumber(c.at(row)) {
			continue
		}
		figures++
		for _, mark := range []byte{'.', ','} {
			sum, count := 0.0, 0.0
			for i := range row {
				if v := c.numberWith(i, mark); !math.IsNaN(v) {
					sum, count = sum+v, count+1
				}
			}
			claimed := c.numberWith(row, mark)
			if slack := 0.005 * math.Abs(claimed); math.Abs(sum-claimed) < slack {
				return true
			} else if math.Abs(sum/count-claimed) <= slack {
				means++
				break
			}
		}
	}
	return 2*means > figures
}

// numberWith reads a cell of a column that may not have its type yet.
func (c column) numberWith(row int, mark byte) float64 {
	if c.isNumeric() {
		return c.numbers[row]
	}
	return readNumber(c.text[row]).with(mark)
}

// isRemark reports a row with nothing but words in its first cell.
func (t *table) isRemark(row int) bool {
	cells := t.cells(row)
	if len(t.columns) == 1 || len(cells) != 1 || isValue(cells[0]) || isMissingNumber(cells[0]) {
		return false
	}
	first := slices.IndexFunc(t.columns, func(c column) bool { return c.name != "" || !c.isMissing(0) || !c.isMissing(row) })
	return !t.columns[first].isMissing(row)
}

// standsApart tells a remark from a sample that has only a name: it follows an
// empty line, or is worded like a note, or is in a column of numbers.
func (t *table) standsApart(row int) bool {
	remark := t.cells(row)[0]
	above := t.cells(row - 1)
	followsGap := t.lines[row] > t.lines[row-1]+1+int32(strings.Count(strings.Join(above, ""), "\n"))
	return followsGap || strings.ContainsAny(remark, ":：") || strings.ContainsAny(remark[:1], "*#") || len(above) > 0 && isValue(above[0])
}
