package frame

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// maxExactDigits is how many digits a whole number can have and still be sure
// to survive as a float64, or in a spreadsheet.
const maxExactDigits = 15

// scanNumber reads a plain number such as -12.5e3 from the start of text, with
// the given decimal mark, and returns its correctly rounded value and its
// length. The length is 0 if there is none, or if it is a code (see isCode).
// Finding a field's end and its value in one pass is what makes reading fast.
func scanNumber(text []byte, mark byte) (v float64, n int) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		n++
	}
	var mantissa uint64
	start := n
	for ; n < len(text) && text[n]-'0' <= 9; n++ {
		mantissa = mantissa*10 + uint64(text[n]-'0')
	}
	digits, exponent := n-start, 0
	if digits > maxExactDigits || digits > 1 && text[start] == '0' {
		return 0, 0
	}
	if n < len(text) && text[n] == mark && mark != 0 {
		n++
		start = n
		for ; n < len(text) && text[n]-'0' <= 9; n++ {
			mantissa = mantissa*10 + uint64(text[n]-'0')
		}
		digits, exponent = digits+n-start, start-n
	}
	if digits == 0 {
		return 0, 0
	}
	if n < len(text) && text[n]|0x20 == 'e' {
		power, length := scanExponent(text[n+1:])
		if length == 0 {
			return 0, 0
		}
		exponent, n = exponent+power, n+1+length
	}

	switch {
	case digits > 19 || exponent > 0 || -exponent >= len(powersOfFive):
		v, err := strconv.ParseFloat(string(bytes.Replace(text[:n], []byte{','}, []byte{'.'}, 1)), 64)
		if err != nil {
			return 0, 0
		}
		return v, n
	case mantissa < 1<<53 && exponent >= -22:
		// Both numbers are exact, so the quotient is rounded once.
		v = float64(int64(mantissa)) / powersOfTen[-exponent]
	case mantissa != 0:
		v = divideByPowerOfTen(mantissa, -exponent)
	}
	if negative {
		v = -v
	}
	return v, n
}

func scanExponent(text []byte) (power, n int) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		n++
	}
	start := n
	for ; n < len(text) && n-start < 4 && text[n]-'0' <= 9; n++ {
		power = power*10 + int(text[n]-'0')
	}
	if n == start {
		return 0, 0
	}
	if text[0] == '-' {
		power = -power
	}
	return power, n
}

var powersOfFive, powersOfTen = func() (fives [28]uint64, tens [23]float64) {
	fives[0] = 1
	for k := 1; k < len(fives); k++ {
		fives[k] = 5 * fives[k-1]
	}
	for k := range tens {
		tens[k] = math.Pow10(k)
	}
	return fives, tens
}()

// divideByPowerOfTen returns m/10^k correctly rounded. It divides by 5^k to
// at least 62 bits and records any remainder in the last, so that converting
// the quotient rounds as the exact one would.
func divideByPowerOfTen(m uint64, k int) float64 {
	shiftM, shiftD := bits.LeadingZeros64(m), bits.LeadingZeros64(powersOfFive[k])
	m <<= shiftM
	quotient, remainder := bits.Div64(m>>2, m<<62, powersOfFive[k]<<shiftD)
	if remainder != 0 {
		quotient |= 1
	}
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+shiftD-shiftM-62-k)<<52)
}
