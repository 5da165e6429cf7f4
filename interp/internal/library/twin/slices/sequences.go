package slices

import "iter"

// All yields each index and element.
func All[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); i++ {
		}
	}
}

// Backward is All from the end.
func Backward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); i-- {
		}
	}
}

// Values yields each element.
func Values[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); i++ {
		}
	}
}

// Chunk yields pieces of a size, of which the last may be shorter.
func Chunk[S ~[]E, E any](s S, size int) iter.Seq[S] {
	if size <= 0 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for rest := s; len(rest) > 0 && yield(Clip(rest[:min(size, len(rest))])); {
			rest = rest[min(size, len(rest)):]
		}
	}
}

// AppendSeq appends each element.
func AppendSeq[S ~[]E, E any](s S, elements iter.Seq[E]) S {
	for element := range elements {
		s = append(s, element)
	}
	return s
}

// Collect makes a slice of the elements, which is nil if there are none.
func Collect[E any](elements iter.Seq[E]) []E { return AppendSeq[[]E](nil, elements) }
