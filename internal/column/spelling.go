package column

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxExactDigits is how many digits a whole number can have and still be sure
// to survive as a float64, or in a spreadsheet.
const MaxExactDigits = 15

// Format writes the shortest text that reads back as v, and nothing for NaN.
func Format(v float64) string { return string(AppendNumber(make([]byte, 0, 32), v)) }

// AppendNumber appends what Format returns.
func AppendNumber(text []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return text
	case size != 0 && size < 1e-5 || size >= 1e15:
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	case size < 1e8:
		// Most data has few decimals. No other spelling of up to 15 digits gives the same number.
		if millionths := int64(size*1e6 + 0.5); float64(millionths)/1e6 == size {
			return appendMillionths(text, math.Float64bits(v)>>63, uint64(millionths))
		}
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// appendMillionths stores eight digits at a time, and keeps those that it needs.
// Branches on the sign and the lengths would be mispredicted.
func appendMillionths(text []byte, negative, millionths uint64) []byte {
	const zeros = 0x3030303030303030
	whole, fraction := millionths/1e6, eightDigits(millionths%1e6)>>16
	text = slices.Grow(text, 24)
	space, digits := text[len(text):][:24], eightDigits(whole)
	space[0] = '-'
	leading := bits.TrailingZeros64(digits|1<<56) / 8
	binary.LittleEndian.PutUint64(space[negative:], (digits|zeros)>>(8*leading&63))
	end := int(negative) + 8 - leading
	binary.LittleEndian.PutUint64(space[end:], (fraction|zeros)<<8|'.')
	return text[:len(text)+end+(bits.Len64(fraction<<8)+7)/8]
}

// eightDigits returns the digits of a number below 1e8, one in each byte, from the first.
func eightDigits(n uint64) uint64 {
	x := n/1e4 | n%1e4<<32
	high := x * 10486 >> 20 & 0x7f0000007f // each half over 100
	x = high | (x-100*high)<<16
	high = x * 103 >> 10 & 0xf000f000f000f // each quarter over 10
	return high | (x-10*high)<<8
}

// IsCode reports digits whose spelling a float64 would lose: a postcode with a
// leading zero, a phone number with a plus, or a long identity number.
func IsCode(cell string) bool {
	digits := strings.TrimLeft(cell, "+-")
	return len(digits) > 1 && (digits[0] == '0' || len(digits) > MaxExactDigits || cell[0] == '+' && len(digits) > 8) && AllDigits(digits)
}

// AllDigits reports text that has nothing but the digits 0 to 9.
func AllDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// HasNonASCII reports text that has a character outside ASCII.
func HasNonASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// Guard puts an apostrophe before text that a spreadsheet would run as a formula.
func Guard(text string) string {
	if startsLikeFormula(text) {
		return "'" + text
	}
	return text
}

// Unguard undoes Guard.
func Unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && startsLikeFormula(rest) {
		return rest
	}
	return cell
}

// startsLikeFormula looks past apostrophes, so that removing one undoes adding one.
func startsLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "' \t\r\n"))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}
