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
		a, b, c := keys[0], keys[len(keys)/2], keys[len(keys)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		less := 0
		for i, key := range keys { // no branch on the comparison, which is a coin toss
			keys[i], keys[less] = keys[less], key
			less += int((key - pivot) >> 63)
		}
		if k <= less {
			keys = keys[:less]
		} else {
			keys, k = keys[less:], k-less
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
