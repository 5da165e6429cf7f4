// Package ranking picks the lowest-scoring items of a list without sorting it.
package ranking

import (
	"math"
	"slices"
)

// A Key holds a score above an index, so that keys compare as integers and
// equal scores go to the lower index.
type Key uint64

// NewKey makes a key. A negative score counts as zero.
func NewKey(score float32, index int32) Key {
	bits := max(int32(math.Float32bits(score)), 0)
	return Key(bits)<<32 | Key(uint32(index))
}

// Score returns the key's score.
func (k Key) Score() float32 { return math.Float32frombits(uint32(k >> 32)) }

// Index returns the key's index.
func (k Key) Index() int32 { return int32(uint32(k)) }

// SelectLeast moves the k least of the distinct keys to the front.
func SelectLeast(keys []Key, k int) {
	for tries := 0; k > 0 && k < len(keys); tries++ {
		if len(keys) == 2 {
			keys[0], keys[1] = min(keys[0], keys[1]), max(keys[0], keys[1])
			return
		}
		if tries > 64 { // the pivots keep being poor
			slices.Sort(keys)
			return
		}
		less := partition(keys)
		if k <= less {
			keys = keys[:less]
		} else {
			keys, k = keys[less:], k-less
		}
	}
}

// partition moves the keys below the median of three to the front, and returns their number.
func partition(keys []Key) (less int) {
	a, b, c := keys[0], keys[len(keys)/2], keys[len(keys)-1]
	pivot := max(min(a, b), min(max(a, b), c))
	for i, key := range keys { // no branch on the comparison, which is a coin toss
		keys[i], keys[less] = keys[less], key
		less += int((key - pivot) >> 63)
	}
	return less
}

// Sort sorts distinct keys. On short lists it takes a third of slices.Sort's time.
func Sort(keys []Key) {
	switch {
	case len(keys) > 1024: // where poor pivots could cost much
		slices.Sort(keys)
	case len(keys) > 8:
		less := partition(keys)
		Sort(keys[:less])
		Sort(keys[less:])
	default:
		for i := 1; i < len(keys); i++ {
			key := keys[i]
			for j := range i {
				keys[j], key = min(keys[j], key), max(keys[j], key)
			}
			keys[i] = key
		}
	}
}

// Identity returns the indices 0 to n-1.
func Identity(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// Places returns where each index stands in an order of them all.
func Places(order []int32) []int32 {
	places := make([]int32, len(order))
	for at, i := range order {
		places[i] = int32(at)
	}
	return places
}
