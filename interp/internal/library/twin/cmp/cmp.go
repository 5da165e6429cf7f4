// Package cmp is the twin of the standard package.
package cmp

import "cmp"

// Less is a < b, with NaN before every number.
func Less[T cmp.Ordered](a, b T) bool { return a < b || a != a && b == b }

// Compare is -1, 0 or 1, in the order of Less.
func Compare[T cmp.Ordered](a, b T) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	case (a == a) == (b == b): // equal, or both NaN
		return 0
	case a == a:
		return 1
	}
	return -1
}

// Or returns the first value that is not zero.
func Or[T comparable](values ...T) (zero T) {
	for i := range values {
		if values[i] != zero {
			return values[i]
		}
	}
	return zero
}
