package affinity

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// unevenDistances rise over many orders of magnitude, with some ties.
func unevenDistances(r *rand.Rand, n int) []float64 {
	unit, offset, width := math.Pow(10, float64(r.IntN(400)-200)), float64(r.IntN(2))*1e6, 6*r.Float64()
	distances := make([]float64, n)
	for j := range distances {
		if distances[j] = unit * (offset + math.Exp(width*r.NormFloat64())); j%7 == 6 {
			distances[j] = distances[j-1]
		}
	}
	slices.Sort(distances)
	return distances
}

func TestGaussianRowsHaveThePerplexity(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := 3 + r.IntN(60)
		distances, p, perplexity := unevenDistances(r, n), make([]float32, n), 2+float64(n-2)*r.Float64()
		new(decay).gaussian(p, distances, perplexity)
		var sum, entropy float64
		for _, v := range p {
			if v := float64(v); v > 0 {
				sum, entropy = sum+v, entropy-v*math.Log(v)
			}
		}
		if math.Abs(sum-1) > 1e-6 || math.Abs(entropy-math.Log(perplexity)) > 1e-5 {
			t.Fatalf("%v: sum %v and perplexity %v, want %v", distances, sum, math.Exp(entropy), perplexity)
		}
	}
}

func TestTiesShareARow(t *testing.T) {
	p := make([]float32, 5)
	if sigma := new(decay).gaussian(p, []float64{2, 2, 2, 2, 3}, 3); sigma != 0 || !slices.Equal(p, []float32{0.25, 0.25, 0.25, 0.25, 0}) {
		t.Errorf("got %v with σ = %v", p, sigma)
	}
}

func TestMembershipsSumToTheLogarithm(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		n := 3 + r.IntN(60)
		distances, weights, size := unevenDistances(r, n), make([]float32, n), float64(n+1)
		sigma := new(decay).memberships(weights, distances, distances[0], size)
		var sum, floor float64
		for j, w := range weights {
			sum, floor = sum+float64(w), floor+distances[j]/size/1000
		}
		if excess := sum - math.Log2(size); !(excess > -1e-5) || excess > 1e-5 && sigma > floor*(1+1e-9) {
			t.Fatalf("%v: the weights sum to %v", distances, sum)
		}
	}
}
