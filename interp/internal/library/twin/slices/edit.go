package slices

import "math"

// Clone returns a shallow copy, which is nil if s is.
func Clone[S ~[]E, E any](s S) S { return append(s[:0:0], s...) }

// Clip gives up the spare capacity.
func Clip[S ~[]E, E any](s S) S {
	n := len(s)
	return s[:n:n]
}

// Grow makes room for more elements.
func Grow[S ~[]E, E any](s S, more int) S {
	notNegative(more)
	if spare := cap(s) - len(s); spare < more {
		return append(s[:cap(s)], make(S, more-spare)...)[:len(s)]
	}
	return s
}

func notNegative(n int) {
	if n < 0 {
		panic("cannot be negative")
	}
}

// Concat joins slices into a new one.
func Concat[S ~[]E, E any](parts ...S) (joined S) {
	total := 0
	for _, part := range parts {
		if len(part) > math.MaxInt-total {
			panic("len out of range")
		}
		total += len(part)
	}
	joined = Grow(joined, total)
	for _, part := range parts {
		joined = append(joined, part...)
	}
	return joined
}

// Repeat joins copies of a slice.
func Repeat[S ~[]E, E any](s S, times int) S {
	notNegative(times)
	if times > 0 && len(s) > math.MaxInt/times {
		panic("the result of (len(x) * count) overflows")
	}
	all := make(S, len(s)*times)
	for filled := copy(all, s); filled < len(all); {
		filled += copy(all[filled:], all[:filled])
	}
	return all
}

// Reverse turns a slice round in place.
func Reverse[S ~[]E, E any](s S) {
	last := len(s) - 1
	for i := range len(s) / 2 {
		s[i], s[last-i] = s[last-i], s[i]
	}
}

// Insert puts elements before s[at].
func Insert[S ~[]E, E any](s S, at int, elements ...E) S { return splice(s, at, s[at:], elements) }

// Delete removes s[from:to].
func Delete[S ~[]E, E any](s S, from, to int) S {
	return splice(s, from, s[from+len(s[from:to:len(s)]):], nil)
}

// Replace puts elements in place of s[from:to].
func Replace[S ~[]E, E any](s S, from, to int, elements ...E) S {
	return splice(s, from, s[from+len(s[from:to]):], elements)
}

// splice returns s[:at], then middle, then tail, in s's own array if they fit.
func splice[S ~[]E, E any](s S, at int, tail, middle []E) S {
	length := at + len(middle) + len(tail)
	result := s[:min(length, cap(s))]
	if length > cap(s) {
		result = append(s[:at], make(S, length-at)...)
	} else if len(tail) > 0 && len(middle) > 0 {
		middle = Clone(middle) // it may lie where the tail goes
	}
	copy(result[at+len(middle):], tail)
	copy(result[at:], middle)
	clear(s[min(length, len(s)):])
	return result
}

// DeleteFunc removes the elements that are unwanted.
func DeleteFunc[S ~[]E, E any](s S, unwanted func(E) bool) S {
	kept := 0
	for i, element := range s {
		if !unwanted(element) {
			kept = keep(s, kept, i)
		}
	}
	clear(s[kept:])
	return s[:kept]
}

// keep moves s[i] to the end of the kept elements, and counts it. One that is
// in its place is not written, so that others may be reading.
func keep[E any](s []E, kept, i int) int {
	if kept < i {
		s[kept] = s[i]
	}
	return kept + 1
}

// Compact keeps the first of each run of equal elements.
func Compact[S ~[]E, E comparable](s S) S {
	return CompactFunc(s, func(a, b E) bool { return a == b })
}

// CompactFunc is Compact with a test of its own.
func CompactFunc[S ~[]E, E any](s S, same func(E, E) bool) S {
	kept := 0
	for i := range s {
		if i == 0 || !same(s[i], s[i-1]) {
			kept = keep(s, kept, i)
		}
	}
	clear(s[kept:])
	return s[:kept]
}
