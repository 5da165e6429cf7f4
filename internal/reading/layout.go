package reading

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// How much of a file's start is looked at to find its layout.
const (
	sampleRows      = 300
	sampleCells     = 10_000
	mostTitleRows   = 40
	mostHeadingRows = 6
)

// layout says where a file's data starts, and what its columns are called.
type layout struct {
	names     []string // "" for a column that has none
	fields    int      // how many a complete row has
	firstLine int      // of the data
	data      []record // the part of the sample that is data
	start     draft    // with only what the layout knows
}

func (l layout) draft() *draft {
	d := l.start
	return &d
}

// top is the start of a table, divided by role.
type top struct{ leftOut, headings, data []record }

// findLayout reads the layout from the first records that are not empty.
// separator is empty for a workbook.
func findLayout(records []record, separator string, o Options) (layout, error) {
	if len(records) == 0 {
		return layout{}, errEmpty
	}
	for _, r := range records {
		if err := checkSize(0, len(r.fields)); err != nil {
			return layout{}, err
		}
	}
	var l layout
	t := top{data: records}
	if o.HasHeader {
		t = top{headings: records[:1], data: records[1:]}
	} else if !o.NoHeader {
		var err error
		if t, err = divide(splitSpacedNames(records, separator)); err != nil {
			return layout{}, err
		}
		if len(t.headings) == 0 {
			l.start.doubt(locale.Text("Line %d is data, so the columns are named x0, x1, …; if it is a header, set the Header option to frame.HasHeader."), t.data[0].line)
		} else if r := t.headings[0]; isValue(r.at(r.extent() - 1)) {
			l.start.doubt(locale.Text("Line %d is taken for the header; if it is data, set the Header option to frame.NoHeader."), r.line)
		}
	}
	if len(t.headings) == 0 {
		l.names, l.fields, l.start.unnamed = make([]string, len(t.data[0].fields)), len(t.data[0].fields), true
	} else {
		l.names = t.names(separator)
		l.fields = record{fields: l.names}.extent()
	}
	if len(t.leftOut) > 0 {
		slices.SortFunc(t.leftOut, func(a, b record) int { return a.line - b.line })
		l.start.leaveOut(locale.Text("Skipped %s, above the data: %v."), lineList(t.leftOut, func(r record) int { return r.line }), t.leftOut[0])
	}
	l.setData(t.data)
	return l, nil
}

func (l *layout) setData(data []record) {
	if l.data, l.firstLine = data, math.MaxInt32; len(data) > 0 {
		l.firstLine = data[0].line
	}
}

// exactLayout is the layout of a file that package writing made.
func exactLayout(records []record, guarded bool) layout {
	l := layout{names: records[0].fields, fields: len(records[0].fields), data: records[1:], firstLine: records[0].line + 1}
	for j := 0; guarded && j < len(l.names); j++ {
		l.firstLine += countLines([]byte(l.names[j]))
		l.names[j] = column.Unguard(l.names[j])
	}
	return l
}

// splitSpacedNames mends a header typed with spaces above rows that have tabs.
func splitSpacedNames(records []record, separator string) []record {
	if separator == "\t" && len(records) > 1 && len(records[0].fields) == 1 && records[1].line == records[0].line+1 {
		names := strings.Fields(records[0].fields[0])
		if len(names) > 1 && len(names) == records[1].extent() && describeBody(records).row(1).isValued() {
			records[0].fields = names
		}
	}
	return records
}

// divide finds the titles, the rows of headings and the data.
func divide(records []record) (top, error) {
	b := describeBody(records)
	start := b.pastDetails(b.pastTitles())
	rules := firstRowRules
	if len(b.valued) == 0 {
		rules = textRowRules
	}
	var t top
	var err error
	switch found := judge(rules, b.row(start)); found.role {
	case sample:
		t, err = b.headerless(start)
	case heading:
		t, err = b.headed(start)
	default:
		err = askHeader(records[start], found.name)
	}
	if err != nil {
		return top{}, err
	}
	return t, b.checkTitles(t)
}

// checkTitles asks before leaving out lines that have values as a table does.
func (b body) checkTitles(t top) error {
	rows := slices.DeleteFunc(slices.Clone(t.leftOut), func(r record) bool {
		values := count(r.fields, isValue)
		return r.isComment() || values == 0 || values == 1 && r.filled() < b.width()
	})
	if len(rows) < 2 {
		return nil
	}
	first := slices.Concat(t.headings, t.data)[0]
	return fmt.Errorf("line %d (%v) and those after it could be samples, or details above the table on line %d; set SkipRows: %d to leave them out, or %s to read from the top",
		rows[0].line, rows[0], first.line, first.line-1, headerOption(b.sample[0], "HasHeader"))
}

// headed divides a table whose first row is a heading. More may follow it.
func (b body) headed(start int) (top, error) {
	records := b.sample
	t := top{leftOut: slices.Clone(records[:start]), headings: []record{records[start]}, data: records[start+1:]}
	for next := start + 1; len(t.data) > 1 && next <= start+mostHeadingRows; next++ {
		r := b.row(next)
		found := judge(nextRowRules(!b.isComplete(joinNames(t.headings))), r)
		// Under several rows of headings, pandas gives the index's name a row of its own.
		if len(t.headings) > 1 && records[start].at(0) == "" && r.extent() == 1 && !isValue(r.at(0)) {
			found.role = heading
		}
		switch found.role {
		case sample:
			return t, nil
		case unclear:
			return top{}, fmt.Errorf("line %d (%v) could be the header, a sample or a note on the columns, as it has %s; set SkipRows: %d if it is the header, %s if it is a sample, or SkipLines: []int{%[1]d} to leave it out",
				r.line, r.record, found.name, r.line-1, headerOption(records[start], "HasHeader"))
		case heading:
			t.headings = append(t.headings, r.record)
		case units:
			t.leftOut = append(t.leftOut, r.record)
		}
		t.data = t.data[1:]
	}
	return t, nil
}

func askHeader(r record, because string) error {
	return fmt.Errorf("line %d (%v) could be the header or a sample, as it has %s; set %s if it is the header, or %s if it is a sample",
		r.line, r, because, headerOption(r, "HasHeader"), headerOption(r, "NoHeader"))
}

// headerOption spells the options that make a record the table's first.
func headerOption(first record, header string) string {
	if first.line == 1 {
		return "Header: frame." + header
	}
	return fmt.Sprintf("Header: frame.%s with SkipRows: %d", header, first.line-1)
}

// pastTitles returns the first record that fills over half the table's width
// and is no comment.
func (b body) pastTitles() int {
	for i, r := range b.sample {
		if 2*r.filled() > b.width() && (!r.isComment() || b.isCommentedRow(i)) {
			return i
		}
	}
	return 0
}

// isCommentedRow reports a header or a sample that starts with #. It has the
// shape of the data, and lies next to it.
func (b body) isCommentedRow(i int) bool {
	if i+1 == len(b.sample) {
		return true
	}
	r, next := b.sample[i], b.sample[i+1]
	if len(b.valued) == 0 {
		return len(r.fields) == len(next.fields)
	}
	surplus := len(r.fields) - len(next.fields)
	return (surplus == 0 || surplus == 1 && r.at(0) == "#") && b.width() > 1 && next.line == r.line+1 && b.row(i+1).isValued()
}

// pastDetails passes lines such as "Exported by,Ann", which in a narrow table
// are as full as any. A header follows them, after a gap or with more cells.
func (b body) pastDetails(start int) int {
	widest := 0
	for i := start + 1; i < min(len(b.sample)-1, start+mostTitleRows); i++ {
		above, r := b.row(i-1), b.row(i)
		if above.filled() > 2 && above.isValued() || isValue(above.at(0)) {
			break
		}
		widest = max(widest, above.extent())
		setOff := r.line > above.line+1 && widest <= 2 && !slices.Equal(r.fields, b.sample[start].fields) || r.filled() > 2 && r.extent() > widest+min(above.quoted, 1)
		if setOff && r.filled() >= b.width() && r.isWordy() && b.row(i+1).isValued() && judge(nextRowRules(true), r).role == heading {
			return i
		}
	}
	return start
}

// headerless divides a table whose first full row is a sample. Sparse rows just
// above it may be samples too, or a header with few names.
func (b body) headerless(start int) (top, error) {
	records := b.sample
	for ; start > 0 && !records[start-1].isComment(); start-- {
		above := b.row(start - 1)
		fits, adjoins := len(above.fields) == len(records[start].fields), above.line == records[start].line-1
		switch {
		case fits && len(above.words) == 0 && (above.isValued() || !above.hasLabel() || slices.ContainsFunc(b.text, above.recurs)):
			continue
		case adjoins && len(above.values) == 0 && (above.filled() > 1 || above.at(0) == ""):
			return top{slices.Clone(records[:start-1]), []record{above.record}, records[start:]}, nil
		case adjoins && fits && len(above.words) == 0 && above.isLabelledAsBelow():
			return top{}, askHeader(above.record, "a label and no values")
		}
		break
	}
	return top{leftOut: slices.Clone(records[:start]), data: records[start:]}, nil
}
