package frame

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// reading is a cell's value if the decimal mark is a point, and if it is a
// comma. Each is NaN if the cell is then not a number.
type reading struct{ point, comma float64 }

func (r reading) isNumber() bool { return !math.IsNaN(r.point) || !math.IsNaN(r.comma) }

// isAmbiguous is true of 1,234 and of 1.234.
func (r reading) isAmbiguous() bool {
	return !math.IsNaN(r.point) && !math.IsNaN(r.comma) && r.point != r.comma
}

func (r reading) with(mark byte) float64 {
	if mark == ',' {
		return r.comma
	}
	return r.point
}

func isNumber(cell string) bool { return readNumber(cell).isNumber() }

var typography = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "R$", "$", "US$", "$", "元", "¥")

// readNumber reads a number as people and spreadsheets write it: with
// thousands separators, a currency or percent sign, full-width digits, or an
// accountant's brackets or trailing minus.
func readNumber(cell string) reading {
	if v, n := scanNumber([]byte(cell), 0); n > 0 && n == len(cell) {
		return reading{v, v}
	}
	none := reading{math.NaN(), math.NaN()}
	if len(cell) > 400 || isPlainlyText(cell) {
		return none
	}
	if hasNonASCII(cell) || strings.Contains(cell, "$") {
		cell = typography.Replace(width.Narrow.String(cell))
	}
	isCurrency := func(r rune) bool { return r == ' ' || unicode.Is(unicode.Sc, r) }
	cell = strings.TrimFunc(cell, isCurrency)
	sign := ""
	switch last := len(cell) - 1; {
	case last < 0:
		return none
	case cell[0] == '(' && cell[last] == ')':
		sign, cell = "-", cell[1:last]
	case cell[0] == '-' || cell[0] == '+':
		sign, cell = cell[:1], cell[1:]
	case cell[last] == '-':
		sign, cell = "-", cell[:last]
	}
	cell, percent := strings.CutSuffix(cell, "%")
	cell = strings.TrimFunc(cell, isCurrency)
	if strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") || cell == "∞" {
		v, _ := strconv.ParseFloat(sign+"inf", 64)
		return reading{v, v}
	}
	if cell == "" || !strings.Contains("0123456789.,", cell[:1]) {
		return none
	}
	exponent := ""
	if at := strings.IndexAny(cell, "eE"); at >= 0 {
		cell, exponent = cell[:at], cell[at:]
	}
	if percent {
		exponent += "e-2"
	}
	value := func(mark, thousands string) float64 {
		whole, fraction, _ := strings.Cut(cell, mark)
		whole, ok := ungroup(whole, thousands+" '")
		if !ok || !allDigits(fraction) || strings.Contains(exponent, "_") {
			return math.NaN()
		}
		v, err := strconv.ParseFloat(sign+whole+"."+fraction+exponent, 64)
		if err != nil {
			return math.NaN()
		}
		return v
	}
	if exponent != "" && !percent {
		return reading{value(".", ""), value(",", "")}
	}
	return reading{value(".", ","), value(",", ".")}
}

// isPlainlyText spares most words and dates the search for a number. Letters
// can start only inf, R$ and US$.
func isPlainlyText(cell string) bool {
	return cell == "" || cell[0]|0x20-'a' < 26 && !strings.Contains("iIRU", cell[:1]) || isISODate(cell)
}

// ungroup removes one of the separators from between groups of three digits,
// or of two before the last three, as in India.
func ungroup(whole, separators string) (digits string, ok bool) {
	at := strings.IndexAny(whole, separators)
	if at < 0 {
		return whole, allDigits(whole)
	}
	groups := strings.Split(whole, whole[at:at+1])
	digits = strings.Join(groups, "")
	middle := groups[1 : len(groups)-1]
	allOf := func(size int) bool {
		return at <= size && !slices.ContainsFunc(middle, func(group string) bool { return len(group) != size })
	}
	return digits, at > 0 && whole[0] != '0' && len(groups[len(groups)-1]) == 3 && allDigits(digits) && (allOf(3) || whole[at] == ',' && allOf(2))
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// isCode reports digits whose spelling a float64 would lose: a postcode with a
// leading zero, a phone number with a plus, or a long identity number.
func isCode(cell string) bool {
	digits := strings.TrimLeft(cell, "+-")
	return len(digits) > 1 && allDigits(digits) && (digits[0] == '0' || len(digits) > maxExactDigits || cell[0] == '+' && len(digits) > 8)
}

// census counts a column's cells by how they read as numbers.
type census struct {
	pointOnly, commaOnly, either, neither int
	ambiguous                             int // the first such row, or -1

	// No one way of writing decimals gives both a padded 21.020 and a bare 709.
	padded, bare bool
}

func survey(ctx context.Context, cells []string) census {
	c := census{ambiguous: -1}
	for i, cell := range untilDone(ctx, cells) {
		switch r := readNumber(cell); {
		case !r.isNumber():
			if !isMissingNumber(cell) {
				c.neither++
			}
		case math.IsNaN(r.comma):
			c.pointOnly++
		case math.IsNaN(r.point):
			c.commaOnly++
		default:
			c.either++
			if !r.isAmbiguous() {
				c.bare = true
				continue
			}
			if c.padded = c.padded || strings.HasSuffix(cell, "0"); c.ambiguous < 0 {
				c.ambiguous = i
			}
		}
	}
	return c
}

func (c census) numbers() int { return c.pointOnly + c.commaOnly + c.either }

// looksGrouped reports a column whose marks seem to separate thousands.
func (c census) looksGrouped() bool { return c.padded && c.bare && c.pointOnly+c.commaOnly == 0 }

func (c census) isMostlyNumbers() bool { return c.numbers() > 0 && c.numbers() >= c.neither }

// marks says which decimal marks have been seen in numbers that allow no other.
type marks struct {
	point, comma bool
	grouped      bool // some column looks grouped, whichever its mark
}

func (c census) evidence() marks {
	if !c.isMostlyNumbers() {
		return marks{}
	}
	return marks{point: c.pointOnly > 0 && c.pointOnly >= c.commaOnly, comma: c.commaOnly > c.pointOnly, grouped: c.looksGrouped()}
}

func (m *marks) add(other marks) {
	*m = marks{m.point || other.point, m.comma || other.comma, m.grouped || other.grouped}
}

// plainMark is the decimal mark of a file with this evidence, or 0 if that is
// in doubt. Semicolons hint at decimal commas. In a comma-separated file, "1,2"
// may be a list, which says nothing of other columns.
func (m marks) plainMark(separator string) byte {
	switch {
	case !m.comma && (m.point || separator == "," || separator != ";" && !m.grouped):
		return '.'
	case m.comma && !m.point && separator != ",":
		return ','
	}
	return 0
}
