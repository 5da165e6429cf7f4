package column

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreSpelledAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []float64{0, math.Copysign(0, -1), 1e-5, 0.1 + 0.2, 99999999.999999, 99999999.9999996, 999999999.999999, 1e9, -1.000001}
	for range 50000 {
		v := math.Round(random.NormFloat64()*math.Pow10(random.IntN(17))) / math.Pow10(random.IntN(9))
		numbers = append(numbers, v, math.Nextafter(v, 1e20))
	}
	for _, v := range numbers {
		if size := math.Abs(v); size != 0 && size < 1e-5 || size >= 1e15 {
			continue
		}
		if got, want := Format(v), strconv.FormatFloat(v, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
