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

func TestSparseGramEqualsItsTwin(t *testing.T) {
	const rows, cols = 40, 9
	random := rand.New(rand.NewPCG(1, 1))
	whole := func(n int) (values []float64) { // whose sums are exact in any order
		for range n {
			values = append(values, float64(random.IntN(19)-9))
		}
		return values
	}
	start, index := []int{0}, []int32(nil)
	for row := range rows {
		for _, j := range random.Perm(cols)[:row%cols] {
			index = append(index, int32(j))
		}
		start = append(start, len(index))
	}
	value, u, shift, x, got := whole(len(index)), whole(rows-3), [4]float64(whole(4)), whole(4*cols), whole(4*cols)
	want := slices.Clone(got)
	var wantBack [4]float64
	sparseGramGo(start[3:], index, value, u, &shift, x, want, &wantBack)
	if back := SparseGram(start[3:], index, value, u, shift, x, got); back != wantBack || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v and %v", got, back, want, wantBack)
	}
}
