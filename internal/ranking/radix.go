package ranking

import (
	"math"
	"math/bits"
	"slices"
)

// MissingBits is what OrderedBits gives for NaN.
const MissingBits = math.MaxUint64

// OrderedBits maps numbers to integers in the same order, with NaN last and -0 as 0.
func OrderedBits(v float64) uint64 {
	if math.IsNaN(v) {
		return MissingBits
	}
	bits := math.Float64bits(v + 0)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// SortedNumbers returns the numbers that are not NaN, in rising order.
func SortedNumbers(numbers []float64) []float64 {
	keys := make([]uint64, 0, len(numbers))
	for _, v := range numbers {
		if !math.IsNaN(v) {
			keys = append(keys, OrderedBits(v))
		}
	}
	keyed{keys: keys}.sort()
	sorted := make([]float64, len(keys))
	for i, key := range keys {
		sorted[i] = math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
	}
	return sorted
}

// Order sorts the keys, and returns where each came from. Equal ones keep their order.
func Order(keys []uint64) []int32 {
	rows := Identity(len(keys))
	keyed{keys, rows}.sort()
	return rows
}

// keyed is a list of keys and, unless rows is nil, the row of each.
type keyed struct {
	keys []uint64
	rows []int32
}

func (k keyed) part(lo, hi int) keyed {
	if k.keys = k.keys[lo:hi]; k.rows != nil {
		k.rows = k.rows[lo:hi]
	}
	return k
}

// sort keeps the order of equal keys.
func (k keyed) sort() {
	spare := keyed{keys: make([]uint64, len(k.keys))}
	if k.rows != nil {
		spare.rows = make([]int32, len(k.rows))
	}
	k.sortWith(spare)
}

const digitWidth, digits = 11, 3

// sortWith sorts by the first digits in which the keys differ. That tells most
// apart, so few runs are left to sort by the rest.
func (k keyed) sortWith(spare keyed) {
	const short = 64
	if len(k.keys) <= short {
		k.insertEach()
		return
	}
	var differing uint64
	for _, key := range k.keys {
		differing |= key ^ k.keys[0]
	}
	if differing == 0 {
		return
	}
	low := max(0, bits.Len64(differing)-digits*digitWidth)
	k.sortByDigits(spare.part(0, len(k.keys)), low)
	for lo, hi := 0, 1; lo < len(k.keys) && low > 0; lo, hi = hi, hi+1 {
		for hi < len(k.keys) && (k.keys[hi]^k.keys[lo])>>(low%64) == 0 {
			hi++
		}
		if hi-lo > 1 {
			k.part(lo, hi).sortWith(spare)
		}
	}
}

// sortByDigits is a radix sort by the digits above the low bits.
func (k keyed) sortByDigits(spare keyed, low int) {
	const base = 1 << digitWidth
	var counts [digits][base]int32
	for _, key := range k.keys {
		key >>= low % 64
		counts[0][key%base]++
		counts[1][key/base%base]++
		counts[2][key/base/base%base]++
	}
	from, to := k, spare
	for d := range digits {
		next, shift := &counts[d], (low+d*digitWidth)%64
		if slices.Contains(next[:], int32(len(k.keys))) {
			continue // all keys have the same digit
		}
		start := int32(0)
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for i, key := range from.keys {
			at := &next[key>>shift%base]
			if to.keys[*at] = key; from.rows != nil {
				to.rows[*at] = from.rows[i]
			}
			*at++
		}
		from, to = to, from
	}
	copy(k.keys, from.keys)
	copy(k.rows, from.rows)
}

func (k keyed) insertEach() {
	for i := range k.keys {
		for j := i; j > 0 && k.keys[j] < k.keys[j-1]; j-- {
			if k.keys[j], k.keys[j-1] = k.keys[j-1], k.keys[j]; k.rows != nil {
				k.rows[j], k.rows[j-1] = k.rows[j-1], k.rows[j]
			}
		}
	}
}
