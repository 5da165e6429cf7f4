package slices

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// Package sort makes the same comparisons and swaps as package slices, so equal
// elements end in the same order.

// Sort sorts in ascending order, with NaNs first.
func Sort[S ~[]E, E cmp.Ordered](s S) { SortFunc(s, cmp.Compare[E]) }

// SortFunc sorts in an order of its own.
func SortFunc[S ~[]E, E any](s S, order func(a, b E) int) {
	sort.Slice([]E(s), func(i, j int) bool { return order(s[i], s[j]) < 0 })
}

// SortStableFunc is SortFunc that keeps equal elements as they were.
func SortStableFunc[S ~[]E, E any](s S, order func(a, b E) int) {
	// A stable sort swaps so often that it pays to sort indices, for which there is compiled code.
	from, before := make([]int, len(s)), Clone(s)
	for i := range from {
		from[i] = i
	}
	slices.SortStableFunc(from, func(i, j int) int { return order(before[i], before[j]) })
	for i, j := range from {
		s[i] = before[j]
	}
}

// IsSorted reports whether Sort's order holds.
func IsSorted[S ~[]E, E cmp.Ordered](s S) bool { return IsSortedFunc(s, cmp.Compare[E]) }

// IsSortedFunc reports whether an order holds.
func IsSortedFunc[S ~[]E, E any](s S, order func(a, b E) int) bool {
	n := len(s)
	for n > 1 && order(s[n-1], s[n-2]) >= 0 {
		n--
	}
	return n <= 1
}

// Sorted is Collect, then Sort.
func Sorted[E cmp.Ordered](elements iter.Seq[E]) []E {
	all := Collect(elements)
	Sort(all)
	return all
}

// SortedFunc is Collect, then SortFunc.
func SortedFunc[E any](elements iter.Seq[E], order func(E, E) int) []E {
	all := Collect(elements)
	SortFunc(all, order)
	return all
}

// SortedStableFunc is Collect, then SortStableFunc.
func SortedStableFunc[E any](elements iter.Seq[E], order func(E, E) int) []E {
	all := Collect(elements)
	SortStableFunc(all, order)
	return all
}
