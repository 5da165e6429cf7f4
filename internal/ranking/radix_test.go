package ranking

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRadixSortAgreesWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"normal":      random.NormFloat64,
		"any bits":    func() float64 { return math.Float64frombits(random.Uint64()) },
		"few values":  func() float64 { return float64(random.IntN(7)-3) / 3 },
		"far clumps":  func() float64 { return 1e12*float64(random.IntN(3)-1) + random.Float64() },
		"with a hole": func() float64 { return []float64{math.NaN(), 1 + 1e-13*random.Float64(), math.Inf(-1)}[random.IntN(3)] },
	} {
		for _, n := range []int{0, 1, 64, 65, 3000} {
			numbers, k := make([]float64, n), keyed{make([]uint64, n), Identity(n)}
			for i := range numbers {
				numbers[i] = draw()
				k.keys[i] = OrderedBits(numbers[i])
			}
			want := Identity(n)
			slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(k.keys[a], k.keys[b]) })
			if k.sort(); !slices.Equal(k.rows, want) || !slices.IsSorted(k.keys) {
				t.Errorf("%s, %d keys: the order is wrong", name, n)
			}
			present := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
			if slices.Sort(present); !slices.Equal(SortedNumbers(numbers), present) {
				t.Errorf("%s, %d numbers: the order is wrong", name, n)
			}
		}
	}
}
