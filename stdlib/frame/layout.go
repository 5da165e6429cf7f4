package frame

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// How much of a file's start is looked at to find its layout.
const (
	sampleRows  = 300
	sampleCells = 10_000
)

// layout says where a file's data starts, and what its columns are called.
type layout struct {
	names     []string // "" for a column that has none
	unnamed   bool     // there is no header
	fields    int      // how many a complete row has
	firstLine int      // of the data
	data      []record // the part of the sample that is data
	notes     []string
}

func (r record) at(j int) string {
	if j < len(r.fields) {
		return r.fields[j]
	}
	return ""
}

// filled counts the fields that are not empty.
func (r record) filled() (count int) {
	for _, field := range r.fields {
		if field != "" {
			count++
		}
	}
	return count
}

// extent is the number of fields up to the last that is not empty.
func (r record) extent() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1] == "" {
		n--
	}
	return n
}

func (r record) isComment() bool { return strings.HasPrefix(r.at(0), "#") && !isMissingNumber(r.at(0)) }

// isFence reports a Markdown code fence, copied along with a table.
func (r record) isFence() bool { return len(r.fields) == 1 && strings.HasPrefix(r.fields[0], "```") }

func (r record) String() string {
	return quote(strings.Join(slices.DeleteFunc(slices.Clone(r.fields), func(field string) bool { return field == "" }), ", "))
}

func columnOf(records []record, j int) []string {
	cells := make([]string, len(records))
	for i, r := range records {
		cells[i] = r.at(j)
	}
	return cells
}

// isValue reports a cell that is unlikely to be a name: a number or a date.
func isValue(cell string) bool { return isNumber(cell) || isDate(cell) }

// findLayout reads the layout from the first records that are not empty.
// separator is empty for a workbook.
func findLayout(sample []record, separator string, o Options) (layout, error) {
	if len(sample) == 0 {
		return layout{}, errors.New("there is no table in it: it is empty")
	}
	if slices.ContainsFunc(sample, func(r record) bool { return len(r.fields) > maxColumns }) {
		return layout{}, fmt.Errorf("it has more than the limit of %d columns", maxColumns)
	}
	var l layout
	var titles, headings []record
	switch o.Header {
	case NoHeader:
		l.data = sample
	case HasHeader:
		headings, l.data = sample[:1], sample[1:]
	default:
		var err error
		if titles, headings, l.data, err = divide(sample); err != nil {
			return layout{}, err
		}
		if len(headings) == 0 {
			l.notes = append(l.notes, fmt.Sprintf("Line %d looks like data, so the columns are named x0, x1, …; if it is a header, set the Header option to frame.HasHeader.", l.data[0].line))
		} else if isValue(headings[0].at(headings[0].extent() - 1)) {
			l.notes = append(l.notes, fmt.Sprintf("Line %d is taken for the header; if it is data, set the Header option to frame.NoHeader.", headings[0].line))
		}
	}
	l.firstLine = math.MaxInt32
	if len(l.data) > 0 {
		l.firstLine = l.data[0].line
	}
	if len(headings) == 0 {
		l.names = make([]string, len(l.data[0].fields))
		l.unnamed = true
	} else {
		titles = append(slices.Clip(titles), l.name(titles, headings, separator)...)
	}
	if len(titles) > 0 {
		l.notes = append(l.notes, skipped(titles))
	}
	l.fields = len(l.names)
	if len(headings) > 0 {
		l.fields = record{fields: l.names}.extent()
	}
	return l, nil
}

func skipped(records []record) string {
	if len(records) == 1 {
		return fmt.Sprintf("Skipped line %d, above the data: %v.", records[0].line, records[0])
	}
	return fmt.Sprintf("Skipped %d lines above the data, starting with line %d: %v.", len(records), records[0].line, records[0])
}

// name takes the names from the heading that has most, and returns the others:
// group names above it, or units below.
func (l *layout) name(titles, headings []record, separator string) (unused []record) {
	b := describeBody(slices.Concat(headings, l.data))
	var above record
	if last := len(titles) - 1; last >= 0 && titles[last].filled() > 1 && titles[last].line == headings[0].line-1 && len(titles[last].fields) == len(headings[0].fields) {
		above = titles[last]
	}
	best, most := 0, 0
	for i, r := range headings {
		names := make([]string, len(r.fields))
		for j, name := range r.fields {
			// A name that spans both rows of a header is stored in the upper.
			if names[j] = tidy(cmp.Or(name, above.at(j))); separator != "" {
				names[j] = unguard(names[j])
			}
		}
		named := slices.DeleteFunc(slices.Sorted(slices.Values(names)), isMissingNumber)
		if distinct := len(slices.Compact(named)); i == 0 || distinct > most || distinct == most && b.namesBetter(r, headings[best]) {
			l.names, best, most = names, i, distinct
		}
		above = r
	}
	// R leaves out the heading of its row names. With commas, the same shape
	// more likely comes from a decimal comma without quotes.
	if separator != "," && separator != "" && len(l.data) > 0 && !slices.ContainsFunc(l.data, func(r record) bool { return len(r.fields) != len(l.names)+1 }) &&
		slices.ContainsFunc(l.data, func(r record) bool { return r.extent() > len(l.names) }) {
		l.names = slices.Insert(l.names, 0, "")
	}
	// NumPy writes its header as a comment.
	if rest, ok := strings.CutPrefix(l.names[0], "# "); ok && !strings.HasPrefix(rest, "of ") {
		l.names[0] = rest
	} else if separator == " " && len(l.names) > 1 && l.names[0] == "#" && len(l.data) > 0 && len(l.data[0].fields) == len(l.names)-1 {
		l.names = l.names[1:]
	}
	return slices.Delete(slices.Clone(headings), best, best+1)
}
