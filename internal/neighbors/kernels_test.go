package neighbors

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make every order of summation exact.
func wholeNumbers[T float32 | float64](r *rand.Rand, n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(r.IntN(41) - 20)
	}
	return x
}

func TestKernelsEqualTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 70 {
		a, b := wholeNumbers[float64](r, n), wholeNumbers[float64](r, n)
		if got, want := squaredGap(a, b, 2, 3), squaredGapGo(a, b, 2, 3); got != want {
			t.Errorf("squaredGap of %d: got %v, want %v", n, got, want)
		}
		if got, want := absoluteGap(a, b), absoluteGapGo(a, b); got != want {
			t.Errorf("absoluteGap of %d: got %v, want %v", n, got, want)
		}

		width := lanes * (1 + n%5)
		query, data, rows := wholeNumbers[float32](r, width), wholeNumbers[float32](r, 9*width), make([]int32, n)
		for i := range rows {
			rows[i] = r.Int32N(9)
		}
		got, want := make([]float32, n+4), make([]float32, n+4)
		squaredGaps(got, query, data, rows)
		squaredGapsGo(want, query, data, rows)
		if !slices.Equal(got, want) {
			t.Errorf("squaredGaps of %d: got %v, want %v", n, got, want)
		}
		absoluteGaps(got, query, data, rows)
		absoluteGapsGo(want, query, data, rows)
		if !slices.Equal(got, want) {
			t.Errorf("absoluteGaps of %d: got %v, want %v", n, got, want)
		}

		scores, bias := wholeNumbers[float32](r, n), wholeNumbers[float32](r, n)
		hits, wantHits := make([]int32, n+lanes), make([]int32, n+lanes)
		hits, wantHits = hits[:below(hits, scores, bias, 2)], wantHits[:belowGo(wantHits, scores, bias, 2)]
		if !slices.Equal(hits, wantHits) {
			t.Errorf("below of %d: got %v, want %v", n, hits, wantHits)
		}
	}
}
