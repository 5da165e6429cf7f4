// Package maps is the twin of the standard package.
package maps

import "iter"

// All yields the entries.
func All[M ~map[K]V, K comparable, V any](m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range m {
			if !yield(key, value) {
				break
			}
		}
	}
}

// Keys yields the keys.
func Keys[M ~map[K]V, K comparable, V any](m M) iter.Seq[K] {
	return func(yield func(K) bool) {
		for key := range m {
			if !yield(key) {
				break
			}
		}
	}
}

// Values yields the values.
func Values[M ~map[K]V, K comparable, V any](m M) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range m {
			if !yield(value) {
				break
			}
		}
	}
}

// Insert stores each entry.
func Insert[M ~map[K]V, K comparable, V any](m M, entries iter.Seq2[K, V]) {
	for key, value := range entries {
		m[key] = value
	}
}

// Collect makes a map of the entries.
func Collect[K comparable, V any](entries iter.Seq2[K, V]) map[K]V {
	all := map[K]V{}
	Insert(all, entries)
	return all
}

// Copy stores each entry of from.
func Copy[A, B ~map[K]V, K comparable, V any](to A, from B) {
	for key, value := range from {
		to[key] = value
	}
}

// Clone returns a shallow copy of m, which is nil if m is.
func Clone[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return nil
	}
	clone := make(M, len(m))
	Copy(clone, m)
	return clone
}

// DeleteFunc removes the entries that are unwanted.
func DeleteFunc[M ~map[K]V, K comparable, V any](m M, unwanted func(K, V) bool) {
	for key, value := range m {
		if unwanted(key, value) {
			delete(m, key)
		}
	}
}

// Equal reports whether two maps have the same entries.
func Equal[A, B ~map[K]V, K, V comparable](a A, b B) bool {
	return EqualFunc(a, b, func(x, y V) bool { return x == y })
}

// EqualFunc is Equal with a test of its own for the values.
func EqualFunc[A ~map[K]V, B ~map[K]W, K comparable, V, W any](a A, b B, same func(V, W) bool) bool {
	equal := len(a) == len(b)
	for key, x := range a {
		y, found := b[key]
		if equal = equal && found && same(x, y); !equal {
			break
		}
	}
	return equal
}
