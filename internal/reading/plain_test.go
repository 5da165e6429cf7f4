package reading

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkScan(t *testing.T, text string) (length int) {
	got, n := scanNumber([]byte(text), '.')
	if want, err := strconv.ParseFloat(text[:n], 64); n > 0 && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q: got %v, want %v (%v)", text[:n], got, want, err)
	}
	return n
}

func TestScanNumberRoundsAsStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		v := random.NormFloat64() * math.Pow10(random.IntN(30)-18)
		// An odd number of 54 bits, halved, lies midway between two floats.
		tie := fmt.Sprint(5 * (1<<53 | random.Uint64()>>11 | 1))
		for _, text := range []string{fmt.Sprint(v), fmt.Sprintf("%.18e", v), fmt.Sprintf("%.*f", random.IntN(24), v), tie[:1] + "." + tie[1:] + "e15"} {
			if checkScan(t, text) != len(text) || checkScan(t, text+",12345678,12345678") != len(text) {
				t.Fatalf("%q was not read", text)
			}
		}
	}
}

func FuzzScanNumber(f *testing.F) {
	for _, seed := range []string{"-0", ".5e-3,", "1e400", "0.000e-25", "1.e", "9.007199254740993e15", "-0.0,1234567,1234567", "12.e3,1234567,1234567"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkScan(t, text) })
}
