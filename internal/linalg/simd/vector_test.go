package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The kernels of products are tested through package linalg, on every instruction set.

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	type outcome = []float64
	// Each runs the kernel or its twin on the first n elements of some vectors.
	for name, run := range map[string]func(twin bool, n int, v [6][]float64) outcome{
		"dot": func(twin bool, n int, v [6][]float64) outcome {
			return outcome{choose(twin, dotGo, Dot)(v[0][:n], v[1])}
		},
		"axpy": func(twin bool, n int, v [6][]float64) outcome {
			choose(twin, axpyGo, Axpy)(0.3, v[0][:n], v[1])
			return nil
		},
		"accumulate": func(twin bool, n int, v [6][]float64) outcome {
			choose(twin, accumulateGo, Accumulate)(v[0][:n], v[1], v[2], v[3], v[4])
			return nil
		},
		"update and multiply": func(twin bool, n int, v [6][]float64) outcome {
			n = n/4*4 + 4
			a, b := choose(twin, updateAndMultiplyGo, UpdateAndMultiply)(v[0][:n], v[1], v[2], v[3], v[4], v[5], n-2)
			return outcome{a, b}
		},
		"narrow": func(twin bool, n int, v [6][]float64) (wide outcome) {
			dst := make([]float32, n+1)
			choose(twin, narrowGo, Narrow)(dst, v[0][:n], v[1], v[2], 9)
			for _, x := range dst {
				wide = append(wide, float64(x))
			}
			return wide
		},
		"pole sums": func(twin bool, n int, v [6][]float64) outcome {
			a, b := choose(twin, poleSumsGo, PoleSums)(v[0][:n], v[1], math.Pi)
			return outcome{a, b}
		},
	} {
		for n := range 70 {
			var ours, twins [6][]float64
			for i := range ours {
				for range n + 5 {
					ours[i] = append(ours[i], 2*r.Float64()-1)
				}
				twins[i] = slices.Clone(ours[i])
			}
			got, want := run(false, n, ours), run(true, n, twins)
			if !floats.EqualApprox(append(got, slices.Concat(ours[:]...)...), append(want, slices.Concat(twins[:]...)...), 1e-13) {
				t.Errorf("%s differs from its twin on %d elements", name, n)
			}
		}
	}
}

func choose[F any](twin bool, portable, native F) F {
	if twin {
		return portable
	}
	return native
}
