package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

func checkTwins[T linalg.Float](t *testing.T, name string, n int, got, want []T, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s of %d: got %v, want %v", name, n, got, want)
		}
	}
}

func TestKernelsEqualTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	singles := func(n int) []float32 { return convert[float32](scatter(r.Uint64(), 1, n, 2), n).Data }
	for n := range 40 {
		dims, index := 2+n%2, make([]int32, n)
		y := toPoints(scatter(r.Uint64(), 9, dims, 2))
		for e := range index {
			index[e] = r.Int32N(9)
		}
		g := &affinity.Graph{Start: []int{0, n / 32 * lanes, n / 16 * lanes, n / 16 * lanes, n / lanes * lanes}, Index: index, Value: singles(n)}
		var sums, twinSums [3]body
		attract(sums[:], y, g, 1)
		attractGo(twinSums[:], y, g, 1)
		checkTwins(t, "attract", n, slices.Concat(sums[0][:], sums[1][:], sums[2][:]), slices.Concat(twinSums[0][:], twinSums[1][:], twinSums[2][:]), 1e-4)
		strain(sums[:], y, g, 1)
		strainGo(twinSums[:], y, g, 1)
		checkTwins(t, "strain", n, slices.Concat(sums[0][:], sums[1][:], sums[2][:]), slices.Concat(twinSums[0][:], twinSums[1][:], twinSums[2][:]), 1e-4)

		rows := singles(9 * 5)
		sum, twinSum := weightedSum(rows, 5, index, g.Value), weightedSumGo(rows, 5, index, g.Value)
		checkTwins(t, "weightedSum", n, sum[:], twinSum[:], 1e-4)

		got, attraction, repulsion, s := singles(3*n), singles(n), singles(n), stride[float32]{pull: 2, push: 0.5, mostGain: 1.5}
		want := slices.Clone(got)
		advance(got[:n], got[n:], got[2*n:], attraction, repulsion, &s)
		advanceGo(want[:n], want[n:], want[2*n:], attraction, repulsion, &s)
		checkTwins(t, "advance", n, got, want, 1e-5)

		bodies := make([]body, 9)
		var targets, gotSums, wantSums bodyLanes
		for c := range dims {
			targets[c] = [groupSize]float32(singles(groupSize))
			for j := range bodies {
				bodies[j][c], bodies[j][3] = y.At(j, c), float32(j)
			}
		}
		repel(&gotSums, &targets, bodies, index, dims)
		repelGo(&wantSums, &targets, bodies, index)
		for c := range gotSums {
			checkTwins(t, "repel", n, gotSums[c][:], wantSums[c][:], 1e-5)
		}

		for _, f := range []force{{a: 1.6, b: 0.9, pull: -2.9, rate: 0.7}, {a: 1.6, b: 0.9, push: 1.8, soft: 0.001, rate: 0.7}} {
			own, others := singles(dims*50), singles(dims*60)
			for c := range dims {
				others[c*60] = own[c*50] // a pair at distance zero
			}
			twin := slices.Clone(own)
			nudge(own, others, 50, 60, dims, n, &f)
			nudgeGo(twin, others, 50, 60, dims, n, &f)
			checkTwins(t, "nudge", n, own, twin, 1e-4)
		}

		axis := scatter(r.Uint64(), 1, n+1, 9).Data
		w, twin := make([]float64, n+1), make([]float64, n+1)
		addSquaredGaps(w, axis, 1)
		addSquaredGapsGo(twin, axis, 1)
		checkTwins(t, "addSquaredGaps", n, w, twin, 1e-14)
		w[n/2] = math.Inf(1)
		a, b := slices.Clone(w), slices.Clone(w)
		checkTwins(t, "studentSquared", n, append([]float64{studentSquared(a)}, a...), append([]float64{studentSquaredGo(b)}, b...), 1e-14)
		copy(twin, w)
		checkTwins(t, "gaussian", n, []float64{gaussian(w, 3)}, []float64{gaussianGo(twin, 3)}, 1e-10)
		floats.Div(w, twin)
		fill(twin, 1)
		checkTwins(t, "gaussian's ratios", n, w, twin, 1e-10)
	}
}

func TestPolynomials(t *testing.T) {
	for x := -mostExponent + 0.0; x <= mostExponent; x += 0.0137 {
		power := math.Exp2(x)
		if got := float64(log2(float32(power))); math.Abs(got-x) > 3e-5 {
			t.Fatalf("log2(%v) = %v", power, got)
		}
		if got := float64(exp2(float32(x))); math.Abs(got/power-1) > 3e-5 {
			t.Fatalf("exp2(%v) = %v", x, got)
		}
	}
}
