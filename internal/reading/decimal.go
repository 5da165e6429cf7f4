package reading

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
)

// census counts a column's cells by how they read as numbers.
type census struct {
	stored, pointOnly, commaOnly, either int
	standIns, words                      int
	kindsOfNumber, kindsOfWord           int

	// An example of each, if there is one: 1,234 or 1.234; and 1,2.
	ambiguous, listLike string

	ambiguousComma bool // some cell is like 1,234
	decimalComma   bool // some cell has a comma that cannot be a list's
	longList       bool // some cell is like 1,2,3
	// No one way of writing decimals gives both a padded 21.020 and a bare 709.
	padded, bare bool
}

var (
	pairOfChoices = regexp.MustCompile(`^(1?[1-9]|[12]0),(1?[1-9]|[12]0)$`)
	listOfChoices = regexp.MustCompile(`^\d\d?((, ?\d\d?){2,}|, \d\d?)$`)
)

// survey takes the census of a column whose text is trimmed. It stops once the
// column is certain to be text.
func survey(c column.Column) (n census) {
	n.stored = len(c.Numbers) - count(c.Numbers, math.IsNaN)
	n.kindsOfNumber = n.stored
	if c.Text == nil {
		return n
	}
	for code, rows := range c.Text.Counts() {
		if rows > 0 {
			n.add(c.Text.Values[code], int(rows))
		}
		if 2*n.words > c.Len() && n.kindsOfWord > mostKindsOfWord {
			return n
		}
	}
	// Among stored fractions, a typed 2,5 is one too.
	n.decimalComma = n.decimalComma || n.commaOnly > 0 && slices.ContainsFunc(c.Numbers, func(v float64) bool { return !isWhole(v) && !math.IsNaN(v) })
	return n
}

func (n *census) add(cell string, rows int) {
	r := readNumber(cell)
	switch {
	case !r.isNumber():
		if isStandIn(cell) {
			n.standIns += rows
		} else if !isMissingNumber(cell) {
			n.words, n.kindsOfWord = n.words+rows, n.kindsOfWord+1
			n.longList = n.longList || cell[0]-'0' <= 9 && strings.Contains(cell, ",") && listOfChoices.MatchString(cell)
		}
		return
	case math.IsNaN(r.comma):
		n.pointOnly += rows
	case math.IsNaN(r.point):
		n.commaOnly += rows
		if first, second, _ := strings.Cut(cell, ","); n.decimalComma || first == second || !pairOfChoices.MatchString(cell) {
			n.decimalComma = true
		} else if n.listLike == "" {
			n.listLike = cell
		}
	case r.isAmbiguous():
		n.either += rows
		n.padded, n.ambiguousComma = n.padded || strings.HasSuffix(cell, "0"), n.ambiguousComma || strings.Contains(cell, ",")
		if n.ambiguous == "" {
			n.ambiguous = cell
		}
	default:
		n.either, n.bare = n.either+rows, true
	}
	n.kindsOfNumber++
}

func (n census) numbers() int { return n.stored + n.pointOnly + n.commaOnly + n.either }

// mostKindsOfWord is how many different words may outnumber the numbers of a numeric column.
const mostKindsOfWord = 3

// isNumeric reports a column of measurements, in which a word is a gap or a slip.
func (n census) isNumeric() bool {
	fewWords := n.numbers()+n.standIns >= n.words || n.kindsOfWord <= mostKindsOfWord && n.kindsOfNumber > n.kindsOfWord+1
	return n.numbers() > 0 && fewWords && (!n.longList || n.decimalComma || n.pointOnly > 0)
}

// marks says which decimal marks have been seen in numbers that allow no other.
type marks struct {
	point, comma bool
	grouped      bool // some column's marks seem to separate thousands
}

// evidence is what a column says of the others: nothing, unless it is wholly numeric.
func (n census) evidence(separator string) marks {
	if n.words > 0 || n.pointOnly > 0 && n.commaOnly > 0 {
		return marks{}
	}
	return marks{point: n.pointOnly > 0, comma: n.decimalComma || n.commaOnly > 0 && separator == ";", grouped: n.padded && n.bare && n.pointOnly+n.commaOnly == 0}
}

func (m *marks) add(other marks) {
	*m = marks{m.point || other.point, m.comma || other.comma, m.grouped || other.grouped}
}

// plainMark is the decimal mark of a file with this evidence, or 0 if that is
// in doubt. Semicolons hint at decimal commas, and commas at decimal points.
func (m marks) plainMark(separator string) byte {
	switch {
	case !m.comma && (m.point || separator == "," || separator != ";" && !m.grouped):
		return '.'
	case m.comma && !m.point && separator != ",":
		return ','
	}
	return 0
}

// asText is the decimal mark of a column that is no numbers.
const asText = 0

// decimalMark chooses a column's mark: the one given, or the one that its own
// numbers require, or the one that the file's do.
func (d *draft) decimalMark(c column.Column, n census, given string) (byte, error) {
	file := d.evidence
	switch {
	case !n.isNumeric() && (!d.records || n.numbers() == 0):
		return asText, nil
	case given != "":
		return given[0], nil
	case n.pointOnly > 0 && n.pointOnly >= n.commaOnly:
		return '.', nil
	case n.commaOnly > 0 && (n.decimalComma || file.comma && !file.point):
		return ',', nil
	case 2*n.commaOnly >= n.numbers() && (file.point && d.separator != ";" || n.words > 0):
		return asText, nil
	case n.commaOnly > 0:
		return 0, fmt.Errorf(`%s could be a number or a list; set the Decimal option to "," for a number, or Text: []string{%q} for a list`, d.place(c, n.listLike), c.Name)
	case n.ambiguous == "":
		return '.', nil
	case n.ambiguousComma && file.comma && !file.point:
		return ',', nil
	}
	// With no evidence at all, a comma separates thousands only in CSV.
	if mark := file.plainMark(d.separator); mark != 0 && (!n.ambiguousComma || file.point || d.separator == ",") {
		return mark, nil
	}
	r := readNumber(n.ambiguous)
	return 0, fmt.Errorf(`%s could be %s or %s; set the Decimal option to "." for the first or "," for the second`,
		d.place(c, n.ambiguous), column.Format(r.point), column.Format(r.comma))
}

// place names the first cell of a column that holds a value.
func (d *draft) place(c column.Column, value string) string {
	row := slices.Index(c.Text.Strings(), value)
	return fmt.Sprintf("line %d, column %q: %s", d.line(row), c.Name, column.Quote(value))
}
