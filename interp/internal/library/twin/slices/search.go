// Package slices is the twin of the standard package.
package slices

import "cmp"

// Index returns where an element first occurs, or -1.
func Index[S ~[]E, E comparable](s S, wanted E) int {
	for at, element := range s {
		if element == wanted {
			return at
		}
	}
	return -1
}

// IndexFunc returns where the first wanted element is, or -1.
func IndexFunc[S ~[]E, E any](s S, wanted func(E) bool) int {
	for at, element := range s {
		if wanted(element) {
			return at
		}
	}
	return -1
}

// Contains reports whether an element occurs.
func Contains[S ~[]E, E comparable](s S, wanted E) bool { return Index(s, wanted) != -1 }

// ContainsFunc reports whether any element is wanted.
func ContainsFunc[S ~[]E, E any](s S, wanted func(E) bool) bool { return IndexFunc(s, wanted) != -1 }

// Equal reports whether two slices have the same elements.
func Equal[S ~[]E, E comparable](a, b S) bool {
	equal := len(a) == len(b)
	for i := 0; equal && i < len(a); i++ {
		equal = a[i] == b[i]
	}
	return equal
}

// EqualFunc is Equal with a test of its own.
func EqualFunc[A ~[]E, B ~[]F, E, F any](a A, b B, same func(E, F) bool) bool {
	equal := len(a) == len(b)
	for i := 0; equal && i < len(a); i++ {
		equal = same(a[i], b[i])
	}
	return equal
}

// Compare orders two slices as a dictionary does.
func Compare[S ~[]E, E cmp.Ordered](a, b S) int { return CompareFunc(a, b, cmp.Compare[E]) }

// CompareFunc is Compare with an order of its own.
func CompareFunc[A ~[]E, B ~[]F, E, F any](a A, b B, order func(E, F) int) int {
	for i := range min(len(a), len(b)) {
		if sign := order(a[i], b[i]); sign != 0 {
			return sign
		}
	}
	return cmp.Compare(len(a), len(b))
}

// Min returns the least element, or NaN if there is one.
func Min[S ~[]E, E cmp.Ordered](s S) E {
	least := first(s, "Min")
	for _, element := range s {
		least = min(least, element)
	}
	return least
}

// Max returns the greatest element, or NaN if there is one.
func Max[S ~[]E, E cmp.Ordered](s S) E {
	greatest := first(s, "Max")
	for _, element := range s {
		greatest = max(greatest, element)
	}
	return greatest
}

// MinFunc returns the first of the least elements.
func MinFunc[S ~[]E, E any](s S, order func(a, b E) int) E {
	least := first(s, "MinFunc")
	for _, element := range s[1:] {
		if order(element, least) < 0 {
			least = element
		}
	}
	return least
}

// MaxFunc returns the first of the greatest elements.
func MaxFunc[S ~[]E, E any](s S, order func(a, b E) int) E {
	greatest := first(s, "MaxFunc")
	for _, element := range s[1:] {
		if order(element, greatest) > 0 {
			greatest = element
		}
	}
	return greatest
}

func first[E any](s []E, caller string) E {
	if len(s) == 0 {
		panic("slices." + caller + ": empty list")
	}
	return s[0]
}

// BinarySearch returns where an element belongs in a sorted slice, and whether it is there.
func BinarySearch[S ~[]E, E cmp.Ordered](s S, wanted E) (at int, found bool) {
	for left := len(s); left > 0; left /= 2 {
		if cmp.Less(s[at+left/2], wanted) {
			at, left = at+left/2+1, left-1
		}
	}
	return at, at < len(s) && cmp.Compare(s[at], wanted) == 0
}

// BinarySearchFunc is BinarySearch with an order of its own.
func BinarySearchFunc[S ~[]E, E, T any](s S, wanted T, order func(E, T) int) (at int, found bool) {
	for left := len(s); left > 0; left /= 2 {
		if order(s[at+left/2], wanted) < 0 {
			at, left = at+left/2+1, left-1
		}
	}
	return at, at < len(s) && order(s[at], wanted) == 0
}
