package tabular

import (
	"math"
	"strconv"
	"strings"
)

// numberFormat is the one way in which the numbers of a column are written.
type numberFormat struct {
	Style
	fractions bool
	largest   float64
}

func (f *numberFormat) include(x float64) {
	if !math.IsNaN(x) && !math.IsInf(x, 0) {
		f.fractions = f.fractions || x != math.Trunc(x)
		f.largest = max(f.largest, math.Abs(x))
	}
}

// apply writes x with four decimals, unless those would hide the size of the
// whole column.
func (f numberFormat) apply(x float64) string {
	switch {
	case !f.fractions && f.largest < 1e16:
		return fixed(x, 0)
	case f.Rounded && f.largest < 1e16:
		return fixed(x, f.Decimals)
	case f.largest < 1e-3 || f.largest >= 1e12:
		return strconv.FormatFloat(x+0, 'e', 3, 64) // -0 + 0 is 0
	}
	return fixed(x, 4)
}

// fixed gives no sign to what rounds to zero.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Value returns the number that a rounded table shows for x, and otherwise x.
func (s Style) Value(x float64) float64 {
	if s.Rounded {
		x, _ = strconv.ParseFloat(fixed(x, s.Decimals), 64) // FormatFloat's text always parses
	}
	return x
}

// isNumber reports whether a cell is a plain number, which no markup would misread.
func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil && strings.Trim(cell, "+-.0123456789e") == ""
}
