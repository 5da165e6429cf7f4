package labeled

import (
	"cmp"
	"strconv"
	"strings"
)

// Compare orders the names of classes as people do. Numbers come first, by
// value. In other text a run of digits counts as a number, so that c2 comes
// before c10.
func Compare(a, b string) int {
	x, isNumberA := asNumber(a)
	y, isNumberB := asNumber(b)
	switch {
	case isNumberA && isNumberB:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	case isNumberA:
		return -1
	case isNumberB:
		return 1
	}
	return cmp.Or(compareRuns(a, b), cmp.Compare(a, b))
}

// asNumber leaves words such as "inf" and "Nan" to be text.
func asNumber(s string) (float64, bool) {
	if s == "" || s[0] > '9' || strings.Trim(s, "0123456789+-.eE") != "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

func compareRuns(a, b string) int {
	for a != "" && b != "" {
		if a[0] == b[0] && a[0]-'0' > 9 {
			a, b = a[1:], b[1:]
			continue
		}
		digitsA, restA := cutDigits(a)
		digitsB, restB := cutDigits(b)
		if digitsA == "" || digitsB == "" {
			digitsA, restA, digitsB, restB = a[:1], a[1:], b[:1], b[1:]
		} else {
			digitsA, digitsB = strings.TrimLeft(digitsA, "0"), strings.TrimLeft(digitsB, "0")
		}
		if order := cmp.Or(cmp.Compare(len(digitsA), len(digitsB)), cmp.Compare(digitsA, digitsB)); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}
