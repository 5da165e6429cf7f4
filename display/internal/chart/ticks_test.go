package chart

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// On any range there are some ticks, and each label reads as its own value.
func TestTickLabelsAreTrue(t *testing.T) {
	plain := strings.NewReplacer("−", "-", "×10", "e", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		span := math.Pow(10, 60*random.Float64()-30)
		lo := span * random.NormFloat64() * math.Pow10(random.IntN(10))
		ticks := Numbers{most: 12 * random.Float64()}.Ticks(lo, lo+span)
		if len(ticks) < 2 || len(ticks) > 13 {
			t.Fatalf("%g + %g: %v", lo, span, ticks)
		}
		for _, tick := range ticks {
			value, err := strconv.ParseFloat(plain.Replace(tick.Label), 64)
			if err != nil || math.Abs(value-tick.Value) > 1e-4*span || tick.Value < lo || tick.Value > lo+span || tick.Label == "−0" {
				t.Fatalf("%g + %g: %v", lo, span, tick)
			}
		}
	}
}

func TestLogTicks(t *testing.T) {
	for want, r := range map[string]Range{
		"0.1 0.2 0.5 1 2 5":     {0.09, 6},
		"0.002 0.005 0.01 0.02": {0.0015, 0.03},
		"10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 10⁰":  {1e-17, 20},
	} {
		var labels []string
		for _, tick := range (Numbers{log: true}).Ticks(r.Min, r.Max) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
