// Package maps is the twin of the standard package.
package maps

// Clone returns a shallow copy of m, which is nil if m is.
func Clone[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return nil
	}
	clone := make(M, len(m))
	Copy(clone, m)
	return clone
}
