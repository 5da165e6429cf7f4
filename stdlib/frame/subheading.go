package frame

import (
	"regexp"
	"slices"
	"strings"
)

// isSubheading tells a row of units or further names under the first heading
// from a sample whose measurements are all words, such as "absent".
func (b body) isSubheading(r record, below []record) bool {
	values, words := b.compare(r)
	// Dashes under the names are a rule, or say that there is no unit.
	if all(r.fields, func(cell string) bool { return strings.Trim(cell, "-–—:=") == "" }) {
		return true
	}
	if values > 0 || len(words) == 0 {
		return false
	}
	if all(words, isBracketed) {
		return true
	}
	varied := slices.ContainsFunc(words, func(word string) bool { return word != words[0] })
	recurs := slices.ContainsFunc(below, func(later record) bool { return slices.Contains(later.fields, words[0]) })
	switch {
	case recurs:
		return false
	case len(words) == 1: // one word alone proves little
		return unit.MatchString(words[0]) || b.differsInText(r, below)
	}
	return varied || r.filled() == len(words) && len(words[0]) <= 4
}

// unit matches the commonest units of measurement.
var unit = regexp.MustCompile(`(?i)^([kcdmµμun]?(m|g|l|s|mol|pa|hz|v|w|j|wh|cal)[²³23]?|min|h|hr|days?|years?|yr|lbs?|ft|ppm|°[cf]?|℃|[%‰$€£¥]|usd|eur|cny|rmb|[厘毫千]?[米克升秒]|公[斤里]|[万亿]?元|岁|分钟?|小时|天|吨)(/\pL{1,3}[²³23]?)?$`)

// differsInText reports a row that is unlike those below in every column of
// text: empty where they never are, or a novelty among a few recurring classes.
func (b body) differsInText(r record, below []record) (differs bool) {
	for j, isValued := range b.isValued {
		cells := columnOf(below, j)
		kinds := slices.Compact(slices.Sorted(slices.Values(cells)))
		if isValued || all(kinds, isMissingNumber) {
			continue
		}
		if slices.Contains(kinds, r.at(j)) || r.at(j) != "" && 10*len(kinds) > len(cells) {
			return false
		}
		differs = true
	}
	return differs
}

// namesBetter settles a tie between two rows of headings in favour of the lower
// unless it is units, which text has none of, or long like survey questions.
func (b body) namesBetter(lower, upper record) bool {
	_, words := b.compare(lower)
	length := func(r record) int { return len(strings.Join(r.fields, "")) }
	namesText := len(slices.DeleteFunc(slices.Clone(lower.fields), isMissingNumber)) > len(words)
	return namesText && length(lower) <= length(upper) && !slices.ContainsFunc(words, isBracketed)
}

func isBracketed(word string) bool {
	return strings.ContainsAny(word[:1], "([") || strings.HasPrefix(word, "（")
}

// dropRepeatedHeaders removes the copies of the header that joined files and
// paged reports have among their rows.
func (t *table) dropRepeatedHeaders() {
	// A column that was read as plain numbers has no name among them.
	if t.unnamed || len(t.columns) < 2 || slices.ContainsFunc(t.columns, func(c column) bool { return c.text == nil && c.name != "" }) {
		return
	}
	isHeader := func(row int) bool { return all(t.columns, func(c column) bool { return tidy(c.at(row)) == c.name }) }
	rows := span(0, len(t.lines))
	first := slices.IndexFunc(rows, isHeader)
	if first < 0 {
		return
	}
	rows = slices.DeleteFunc(rows, isHeader)
	t.note("Skipped lines that repeat the header: %d, the first being line %d.", len(t.lines)-len(rows), t.lines[first])
	for j, c := range t.columns {
		t.columns[j] = c.take(rows)
	}
	t.lines = take(t.lines, rows)
}
