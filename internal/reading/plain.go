package reading

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/eigenbook/eigenbook/internal/column"
)

// scanNumber reads a plain number such as -12.5e3 from the start of text, with
// the given decimal mark, and returns its correctly rounded value and its
// length. The length is 0 if there is none, or if it is a code (see column.IsCode).
// Finding a field's end and its value in one pass is what makes reading fast.
func scanNumber(text []byte, mark byte) (v float64, n int) {
	if len(text) == 0 {
		return 0, 0
	}
	// The sign is a coin toss, so nothing branches on it.
	start := int((uint64(text[0]^'-') - 1) >> 63)
	sign := uint64(start) << 63
	// Most numbers have under eight digits on either side of the mark, and no exponent.
	if len(text) >= 18 && mark != 0 {
		whole, count := leadingDigits(text[start:])
		if at := start + count; count > 0 && count < 8 && text[at] == mark && whole >= leastWithDigits[count] {
			fraction, decimals := leadingDigits(text[at+1:])
			if n = at + 1 + decimals; decimals < 8 && text[n]|0x20 != 'e' {
				return float64(int64(whole*wholeTens[decimals]+fraction)) / signedTens[start][decimals], n
			}
		}
	}
	mantissa, n := scanDigits(text, start, 0)
	digits, exponent := n-start, 0
	if digits > column.MaxExactDigits || mantissa < leastWithDigits[digits] {
		return 0, 0
	}
	if n < len(text) && text[n] == mark && mark != 0 {
		start = n + 1
		mantissa, n = scanDigits(text, start, mantissa)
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
	return math.Float64frombits(math.Float64bits(v) | sign), n
}

// ones has a 1 in each byte.
const ones = 0x0101010101010101

// leadingDigits returns the value and the number of the digits that start the
// next eight bytes. A loop over single bytes would mispredict the end of nearly
// every number.
func leadingDigits(text []byte) (value uint64, count int) {
	x := binary.LittleEndian.Uint64(text) ^ '0'*ones
	width := bits.TrailingZeros64((x+(0x80-10)*ones|x)&(0x80*ones)) &^ 7
	return ((x << uint(64-width) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff) * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32, width / 8
}

// scanDigits appends the digits at text[at:] to a number, and returns where they end.
func scanDigits(text []byte, at int, number uint64) (_ uint64, end int) {
	for at+8 <= len(text) {
		x, count := leadingDigits(text[at:])
		number, at = number*wholeTens[count]+x, at+count
		if count < 8 {
			return number, at
		}
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		number = number*10 + uint64(text[at]-'0')
	}
	return number, at
}

var (
	wholeTens  = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	signedTens = [2][8]float64{{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}}
)

// leastWithDigits is the least number of each length that has no leading zero.
var leastWithDigits = [column.MaxExactDigits + 1]uint64{0, 0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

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
