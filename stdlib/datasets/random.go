package datasets

import (
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/mathext/prng"
)

// randomState draws what numpy.random.RandomState draws, whose streams NumPy
// has frozen. The float64 conversions in this package that look redundant stop
// the compiler fusing a multiply and an add, which would round differently.
type randomState struct {
	source   *prng.MT19937
	spare    float64 // normal values come in pairs
	hasSpare bool
}

func newRandomState(seed int) (*randomState, error) {
	if seed < 0 || int64(seed) > math.MaxUint32 {
		return nil, fmt.Errorf("datasets: the seed is %d; it must be from 0 to %d", seed, uint32(math.MaxUint32))
	}
	source := prng.NewMT19937()
	source.Seed(uint64(seed))
	return &randomState{source: source}, nil
}

// uniform returns a value in [0, 1) with 53 random bits.
func (r *randomState) uniform() float64 {
	high, low := uint64(r.source.Uint32()>>5), uint64(r.source.Uint32()>>6)
	return float64(high<<26|low) / (1 << 53)
}

// normal returns a standard normal value, by Marsaglia's polar method.
func (r *randomState) normal() float64 {
	if r.hasSpare {
		r.hasSpare = false
		return r.spare
	}
	for {
		x, y := 2*r.uniform()-1, 2*r.uniform()-1
		if square := float64(x*x) + float64(y*y); square < 1 && square != 0 {
			scale := math.Sqrt(-2 * math.Log(square) / square)
			r.spare, r.hasSpare = scale*x, true
			return scale * y
		}
	}
}

// shuffle reorders values in place and returns them.
func (r *randomState) shuffle(values []int) []int {
	for i := len(values) - 1; i > 0; i-- {
		mask := uint32(1)<<bits.Len32(uint32(i)) - 1
		j := r.source.Uint32() & mask
		for j > uint32(i) {
			j = r.source.Uint32() & mask
		}
		values[i], values[j] = values[j], values[i]
	}
	return values
}
