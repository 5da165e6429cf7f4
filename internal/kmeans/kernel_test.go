package kmeans

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Small whole numbers are exact with or without fused multiplication, and tie often.
func TestApproachMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(random.IntN(7))
		}
		return values
	}
	for range 200 {
		cols := 1 + random.IntN(20)
		panel, points := draw(cols*panelRows), draw(cols*(1+random.IntN(12)))
		var got verdict
		for r := range panelRows {
			got.least[r], got.second[r] = float32(random.IntN(200)), float32(math.Inf(1))
		}
		want := got
		if approach(&got, panel, points) != approachGo(&want, panel, points) || got != want {
			t.Fatalf("%d columns: got %v, want %v", cols, got, want)
		}
	}
}
