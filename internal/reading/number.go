package reading

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/eigenbook/eigenbook/internal/column"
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

// either is the value with a decimal point if there is one, and else with a comma.
func (r reading) either() float64 {
	if math.IsNaN(r.point) {
		return r.comma
	}
	return r.point
}

// Number reads text as a number with a decimal point, or returns NaN.
func Number(text string) float64 {
	if v, n := scanNumber([]byte(text), '.'); n > 0 && n == len(text) {
		return v
	}
	return readNumber(trim(text)).point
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
	// A CSV file has an apostrophe before these, which would pass for formulas.
	if rest := column.Unguard(cell); column.IsCode(rest) || rest == "-Inf" || rest == "+Inf" {
		cell = rest
	}
	none := reading{math.NaN(), math.NaN()}
	if len(cell) > 400 || isPlainlyText(cell) {
		return none
	}
	if column.HasNonASCII(cell) || strings.Contains(cell, "$") {
		cell = typography.Replace(width.Narrow.String(cell))
	}
	// Sums of dollars, pounds and yuan do not have three decimals after a comma.
	groupsWithCommas := strings.ContainsAny(cell, "$£¥")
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
		if !ok || !column.AllDigits(fraction) || strings.Contains(exponent, "_") {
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
	r := reading{value(".", ","), value(",", ".")}
	if groupsWithCommas && r.isAmbiguous() && strings.Contains(cell, ",") {
		r.comma = math.NaN()
	}
	return r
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
		return whole, column.AllDigits(whole)
	}
	groups := strings.Split(whole, whole[at:at+1])
	digits = strings.Join(groups, "")
	middle := groups[1 : len(groups)-1]
	allOf := func(size int) bool {
		return at <= size && !slices.ContainsFunc(middle, func(group string) bool { return len(group) != size })
	}
	return digits, at > 0 && whole[0] != '0' && len(groups[len(groups)-1]) == 3 && column.AllDigits(digits) && (allOf(3) || whole[at] == ',' && allOf(2))
}
