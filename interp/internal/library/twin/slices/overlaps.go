// Package slices is the twin of the standard package.
package slices

// overlaps reports whether a and b share an element. Its callers copy both
// anyway, so searching costs them no more than a constant factor.
func overlaps[E any](a, b []E) bool {
	return len(a) > 0 && len(b) > 0 && (holds(a, &b[0]) || holds(b, &a[0]))
}

func holds[E any](s []E, element *E) bool {
	for i := range s {
		if &s[i] == element {
			return true
		}
	}
	return false
}
