package reading

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// body describes the later records of a sample, which are surely past any
// titles. Earlier records are judged by how they differ from it.
type body struct {
	sample []record
	valued []int // the columns that mostly hold numbers or dates
	text   []int // the other columns in use
}

// isValue reports a cell that is unlikely to be a name: a number or a date.
func isValue(cell string) bool { return isNumber(cell) || isDate(cell) }

func describeBody(sample []record) body {
	b := body{sample: sample}
	later := slices.Clone(sample[len(sample)/2:])
	if slices.ContainsFunc(later, func(r record) bool { return r.filled() > 1 }) {
		later = slices.DeleteFunc(later, func(r record) bool { return r.filled() == 1 }) // footnotes
	}
	later = later[:min(len(later), 30)]
	for j := range slices.MaxFunc(later, func(a, b record) int { return len(a.fields) - len(b.fields) }).fields {
		cells := columnOf(later, j)
		values := count(cells, isValue)
		switch words := len(cells) - values - count(cells, func(cell string) bool { return isMissingNumber(cell) || isStandIn(cell) }); {
		case values > 0 && values >= words:
			b.valued = append(b.valued, j)
		case slices.ContainsFunc(cells, isFilled):
			b.text = append(b.text, j)
		}
	}
	return b
}

func (b body) width() int { return len(b.valued) + len(b.text) }

// row is a record as the rules see it.
type row struct {
	record
	body
	below []record // the next records, less copies of this one

	// Where the body has values, it has these values, and words in these columns.
	values []string
	words  []int
}

func (b body) row(i int) row {
	r := row{record: b.sample[i], body: b}
	for _, later := range b.sample[i+1:] {
		if !slices.Equal(later.fields, r.fields) {
			r.below = append(r.below, later)
		}
	}
	for _, j := range b.valued {
		switch cell := r.at(j); {
		case isValue(cell):
			r.values = append(r.values, cell)
		case !isMissingText(cell) && (!isMissingNumber(cell) || unicode.IsLetter(rune(cell[0]))): // Na is a name too
			r.words = append(r.words, j)
		}
	}
	return r
}

func (r row) isWordy() bool  { return len(r.words) > 0 && len(r.values) == 0 }
func (r row) isValued() bool { return len(r.values) > len(r.words) }

// isTyped reports values that a workbook holds as text, above ones that it stores as numbers.
func (r row) isTyped() bool {
	return len(r.values) > 0 && r.stored == 0 && len(r.below) > 0 && r.below[0].stored >= len(r.values)
}

// recurs reports a cell whose text appears again further down its column.
func (r row) recurs(j int) bool {
	return !isMissingText(r.at(j)) && slices.ContainsFunc(r.below, func(later record) bool { return later.at(j) == r.at(j) })
}

// manyRows is how many rows show what classes a column has.
const manyRows = 20

// isNewClass reports a cell that is none of the few classes below it.
func (r row) isNewClass(j int) bool {
	classes := slices.Compact(slices.Sorted(slices.Values(columnOf(r.below, j))))
	return len(r.below) >= manyRows && 5*len(classes) <= len(r.below) && !r.recurs(j)
}

// wordsAre counts the words that pass a test.
func (r row) wordsAre(test func(string) bool) int {
	return count(r.words, func(j int) bool { return test(r.at(j)) })
}

// hasLabel reports text where the rows below have their names or classes.
func (r row) hasLabel() bool {
	return slices.ContainsFunc(r.text, func(j int) bool { return !isMissingNumber(r.at(j)) })
}

// lacksLabel reports a row with no text, although every row below has some.
func (r row) lacksLabel() bool {
	return !r.hasLabel() && slices.ContainsFunc(r.text, func(j int) bool { return all(columnOf(r.below, j), isFilled) })
}

// isLabelledAsBelow reports a label spelled like the next row's, as S1 is like
// S2, and unlike the row's own words.
func (r row) isLabelledAsBelow() bool {
	ofWords := setOf(convert(r.words, func(j int) string { return shape(r.at(j)) })...)
	return len(r.below) > 0 && slices.ContainsFunc(r.text, func(j int) bool {
		own := shape(r.at(j))
		return own != "" && own == shape(r.below[0].at(j)) && !ofWords[own]
	})
}

// hasOddLabel reports a first cell spelled unlike those below, which are all alike.
func (r row) hasOddLabel() bool {
	shapes := slices.Compact(convert(columnOf(r.below, 0), shape))
	return len(r.below) > 2 && slices.Contains(r.text, 0) && len(shapes) == 1 && shape(r.at(0)) != shapes[0]
}

// shape reduces each run of capitals, small letters, other letters or digits to one sign.
func shape(cell string) string {
	return string(slices.Compact([]rune(strings.Map(func(c rune) rune {
		switch {
		case unicode.IsUpper(c):
			return 'A'
		case unicode.IsLower(c):
			return 'a'
		case unicode.IsLetter(c):
			return '字'
		case unicode.IsDigit(c):
			return '9'
		}
		return c
	}, cell))))
}

// series is the numbers that a record has where the body has values.
type series []float64

func (b body) series(r record) (numbers series) {
	for _, j := range b.valued {
		if v := readNumber(r.at(j)).either(); !math.IsNaN(v) {
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// standsOut reports whether the row's numbers pass a test that most of the next rows' fail.
func (r row) standsOut(test func(series) bool) bool {
	next := r.below[:min(len(r.below), 10)]
	return test(r.series(r.record)) && 2*count(next, func(later record) bool { return test(r.series(later)) }) < len(next)
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

// isOrdered reports two or more numbers that strictly rise or strictly fall.
func (s series) isOrdered() bool {
	for i := 1; i < len(s); i++ {
		if (s[i]-s[i-1])*(s[1]-s[0]) <= 0 {
			return false
		}
	}
	return len(s) > 1
}

// isSteady reports two or more numbers that go in equal steps.
func (s series) isSteady() bool {
	for i := 2; i < len(s); i++ {
		if math.Abs((s[i]-s[i-1])/(s[1]-s[0])-1) > 1e-6 {
			return false
		}
	}
	return s.isOrdered()
}

func (s series) isYears() bool {
	return len(s) > 0 && all(s, func(v float64) bool { return isWhole(v) && v >= 1800 && v <= 2200 })
}

// isOutlying reports a row in which every number is far from all those below it.
func (r row) isOutlying() bool {
	return len(r.below) > 0 && all(r.valued, func(j int) bool {
		v, low, high := readNumber(r.at(j)).either(), math.Inf(1), math.Inf(-1)
		for _, later := range r.below {
			if x := readNumber(later.at(j)).either(); !math.IsNaN(x) {
				low, high = min(low, x), max(high, x)
			}
		}
		reach := 5 * (high - low)
		if len(r.below) < 5 { // too few to show their spread
			reach = 10 * max(math.Abs(low), math.Abs(high))
		}
		return math.IsNaN(v) || v > high+reach || v < low-reach
	})
}

// isOverFractions reports whole numbers above numbers that nearly never are.
func (r row) isOverFractions() bool {
	var lower series
	for _, later := range r.below[:min(len(r.below), 10)] {
		lower = append(lower, r.series(later)...)
	}
	return !strings.ContainsAny(strings.Join(r.values, ""), ".,") && 4*count(lower, isWhole) < len(lower)
}
