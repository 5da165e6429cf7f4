package frame

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// body describes the later records of a sample, which are surely past any
// titles. Earlier records are judged by how they differ from it.
type body struct {
	width    int    // columns in use
	isValued []bool // which columns mostly hold numbers or dates
}

func describeBody(sample []record) body {
	// Footnotes and totals have fewer cells than the widest rows.
	widest := 0
	later := sample[len(sample)/2:]
	for _, r := range later {
		widest = max(widest, r.filled())
	}
	later = slices.DeleteFunc(slices.Clone(later), func(r record) bool { return r.filled() == 1 && widest > 1 })
	later = later[:min(len(later), 20)]
	var b body
	for j := range slices.MaxFunc(later, func(a, b record) int { return len(a.fields) - len(b.fields) }).fields {
		values, words, used := 0, 0, false
		for _, r := range later {
			switch cell := r.at(j); {
			case isMissingNumber(cell):
			case isValue(cell):
				values++
			default:
				words++
			}
			used = used || r.at(j) != ""
		}
		b.isValued = append(b.isValued, values > 0 && values >= words)
		if used {
			b.width++
		}
	}
	return b
}

// compare counts what a record has in the columns where the body has values.
func (b body) compare(r record) (values int, words []string) {
	for j, isValued := range b.isValued {
		switch cell := r.at(j); {
		case !isValued || isMissingNumber(cell):
		case isValue(cell):
			values++
		default:
			words = append(words, cell)
		}
	}
	return values, words
}

func (b body) isData(r record) bool {
	values, words := b.compare(r)
	return values > len(words)
}

// divide splits a sample into titles, rows of headings (none if the file has no
// header), and data.
func divide(sample []record) (titles, headings, data []record, err error) {
	b := describeBody(sample)
	start := b.tableStart(sample)
	first := sample[start]
	switch values, words := b.compare(first); {
	case values == 0 && (len(words) > 0 || !slices.Contains(b.isValued, true)), values > 0 && len(words) >= values, b.isNumberedHeader(sample[start:]):
		end := start + 1
		for end < len(sample)-1 && b.isSubheading(sample[end], sample[end+1:]) {
			end++
		}
		// Under several rows of headings, pandas gives the index's name a row of its own.
		if end > start+1 && end < len(sample)-1 && first.at(0) == "" && sample[end].extent() == 1 && !isValue(sample[end].at(0)) {
			end++
		}
		return sample[:start], sample[start:end], sample[end:], nil
	case len(words) > 0:
		return nil, nil, nil, fmt.Errorf("line %d could be the header or data, as it has both numbers and %s above numbers; set the Header option to frame.HasHeader or frame.NoHeader", first.line, quote(words[0]))
	}

	// The first full row is data. Sparse rows before it may be too, or may be a
	// header with too few names.
	for start > 0 && sample[start-1].line == sample[start].line-1 && !sample[start-1].isComment() {
		above := sample[start-1]
		_, words := b.compare(above)
		if len(words) == 0 && len(above.fields) == len(first.fields) && (above.filled() > 1 || b.isData(above)) {
			start--
			continue
		}
		if above.filled() > 1 || above.at(0) == "" && len(words) > 0 {
			return sample[:start-1], sample[start-1 : start], sample[start:], nil
		}
		break
	}
	return sample[:start], nil, sample[start:], nil
}

// tableStart finds the first record that is not a title, a comment or a line
// such as "Exported by, Ann".
func (b body) tableStart(sample []record) int {
	isFull := func(r record) bool { return 2*r.filled() > b.width }
	start := 0
	for i, r := range sample {
		next := sample[min(i+1, len(sample)-1)]
		// A header may start with #, but then it has the data's shape and lies next to it.
		isHeader := len(r.fields)-len(next.fields) <= 1 && len(r.fields) >= len(next.fields) && !next.isComment() && b.isData(next) && next.line == r.line+1 && b.width > 1
		if isFull(r) && (!r.isComment() || isHeader || b.isData(r) || !slices.Contains(b.isValued, true) && len(r.fields) == len(next.fields)) {
			start = i
			break
		}
	}
	// In a narrow table such lines are as full as any, but a header follows
	// them, after a gap or with more cells.
	for i := start + 1; i < len(sample)-1 && i <= mostFooterRows && sample[i-1].filled() <= 2; i++ {
		r := sample[i]
		values, words := b.compare(r)
		setOff := r.line > sample[i-1].line+1 || r.filled() > 2 && sample[i-1].extent() < r.extent() && i-1 > start
		if setOff && r.filled() >= b.width && values == 0 && len(words) > 0 && b.isData(sample[i+1]) && (len(words) > 1 || !b.isData(sample[i-1])) {
			return i
		}
	}
	return start
}

// isNumberedHeader recognises a header of years, wavelengths or column numbers:
// numbers in order, above rows that are not.
func (b body) isNumberedHeader(records []record) bool {
	if len(records) < 2 {
		return false
	}
	first, below := records[0], records[1:min(len(records), 10)]
	numbers, next := b.numbers(first), b.numbers(below[0])
	_, words := b.compare(first)
	isYear := func(v float64) bool { return v == math.Trunc(v) && v >= 1800 && v <= 2200 }
	isFraction := func(v float64) bool { return v != math.Trunc(v) }
	switch last := len(numbers) - 1; {
	case last < 0:
		return slices.ContainsFunc(first.fields, isDate) && !slices.ContainsFunc(below[0].fields, isDate)
	case !isOrdered(numbers):
		return false
	case all(numbers, isYear):
		return (last > 0 || len(words) > 0) && !slices.ContainsFunc(next, isYear)
	case len(words) > 0:
		return last > 0 && first.at(0) == words[0]
	case first.at(0) == "" && !slices.Contains(columnOf(below, 0), "") && numbers[0] == 0:
		return last > 0 && numbers[last] == float64(last)
	case last >= 7 && !isOrdered(next):
		return true
	default:
		countsUp := numbers[last]-numbers[0] == float64(last) && (numbers[0] == 0 && last > 0 || numbers[0] == 1 && last > 1)
		return countsUp && !slices.ContainsFunc(first.fields, hasDecimalMark) && len(next) > 0 && all(next, isFraction)
	}
}

func hasDecimalMark(cell string) bool { return strings.ContainsAny(cell, ".,") }

// numbers returns the numbers that a record has in the body's columns of values.
func (b body) numbers(r record) (numbers []float64) {
	for j, isValued := range b.isValued {
		if v := readNumber(r.at(j)); isValued && !math.IsNaN(v.point) {
			numbers = append(numbers, v.point)
		} else if isValued && v.isNumber() {
			numbers = append(numbers, v.comma)
		}
	}
	return numbers
}

// isOrdered reports whether the numbers strictly rise or strictly fall.
func isOrdered(numbers []float64) bool {
	for i := 1; i < len(numbers); i++ {
		if (numbers[i]-numbers[i-1])*(numbers[1]-numbers[0]) <= 0 {
			return false
		}
	}
	return true
}

func all[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !test(v) })
}
