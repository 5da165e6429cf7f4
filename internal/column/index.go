package column

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// An index finds the codes of values. Most are short, and are looked up as two
// words, in a fifth of a map's time.
type index struct {
	slots []slot // a power of two, at most half in use
	used  int
	long  map[string]int32
}

type slot struct {
	key  shortKey
	code int32 // 0 if the slot is free
}

// A shortKey holds a value's bytes, and in its last byte their number.
type shortKey struct{ low, high uint64 }

const longestShort = 15

// newShortKey looks past the end of text if there is room, and masks that off.
func newShortKey(text []byte) shortKey {
	n := uint(len(text))
	if cap(text) <= longestShort {
		text = append(make([]byte, 0, longestShort+1), text...)
	}
	text = text[:longestShort+1]
	return shortKey{
		binary.LittleEndian.Uint64(text) & (1<<(8*n) - 1),
		binary.LittleEndian.Uint64(text[8:])&(1<<(8*(max(n, 8)-8))-1) | uint64(n)<<56,
	}
}

// No file can be made to collide under a seed that it cannot know.
var seed = shortKey{rand.Uint64(), rand.Uint64()}

// slot returns the key's slot, or the free one where it belongs.
func (x *index) slot(key shortKey) *slot {
	high, low := bits.Mul64(key.low^seed.low, key.high^seed.high)
	for at := (high ^ low) * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if s := &x.slots[at&uint64(len(x.slots)-1)]; s.key == key || s.code == 0 {
			return s
		}
	}
}

// find returns 0 for a value that is not there.
func (x *index) find(text []byte) int32 {
	switch {
	case len(text) > longestShort:
		return x.long[string(text)]
	case x.slots == nil:
		return 0
	}
	return x.slot(newShortKey(text)).code
}

// add takes a value that is not there yet.
func (x *index) add(text string, code int32) {
	if len(text) > longestShort {
		if x.long == nil {
			x.long = make(map[string]int32)
		}
		x.long[text] = code
		return
	}
	// A small table is kept emptier, since each collision is a mispredicted branch.
	if x.used++; 2*x.used > len(x.slots) || 4*x.used > len(x.slots) && len(x.slots) < 1<<13 {
		old := x.slots
		x.slots = make([]slot, max(2*len(old), 8))
		for _, s := range old {
			if s.code != 0 {
				*x.slot(s.key) = s
			}
		}
	}
	key := newShortKey([]byte(text))
	*x.slot(key) = slot{key, code}
}
