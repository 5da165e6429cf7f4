package pairwise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

func normals(random *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}

func TestDecayMatchesExpm1(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	x := []float64{0, 1e-300, math.Ln2 / 2, 36, 64, 800, 1e300, math.Inf(1)}
	for range 20003 {
		x = append(x, math.Exp(4*random.NormFloat64()))
	}
	for _, rate := range []float64{1, 0.37, 1e-12, math.MaxFloat64} {
		got := slices.Clone(x)
		Decay(got, rate)
		for i, v := range x {
			if want := math.Expm1(-rate * v); !(math.Abs(got[i]-want) <= -1e-15*want) {
				t.Fatalf("exp(−%v·%v) − 1 = %v, want %v", rate, v, got[i], want)
			}
		}
	}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := 1; n < 40; n++ {
		check := func(kernel string, got, want []float64) {
			if !floats.EqualApprox(got, want, 1e-12) {
				t.Fatalf("%s of %d: got %v, want %v", kernel, n, got, want)
			}
		}
		// twice gives each of two kernels the same numbers to change.
		twice := func(n int) (got, want []float64) {
			got = normals(random, n)
			return got, slices.Clone(got)
		}

		for spoiled := range n + 1 {
			got, want := twice(n + 1)
			got[spoiled], want[spoiled] = -20, -20
			norms := slices.Repeat([]float64{11}, n)
			if addNorms(got[:n], norms, 9) != (spoiled < n) || addNormsGo(want[:n], norms, 9) != (spoiled < n) {
				t.Fatalf("addNorms of %d is wrong about entry %d", n, spoiled)
			}
			check("addNorms", got, want)
		}

		rows := 1 + random.IntN(11)
		a := linalg.Wrap(rows, n+2, normals(random, rows*(n+2))).ColRange(1, n+1)
		xDown, xAcross := normals(random, rows*group), normals(random, n*group)
		got, want := twice((rows + n) * group)
		multiplyTile(a, xDown, xAcross, got, got[rows*group:])
		multiplyTileGo(a, xDown, xAcross, want, want[rows*group:])
		check("multiplyTile", got, want)

		k := 1 + n%5
		targets, at, others := normals(random, n), normals(random, k), normals(random, k*(n+3))
		for c := range at {
			others[c*(n+3)] = at[c] // the first point touches
		}
		got, want = twice(k * (pullLanes + n + 1))
		stress := guttman(targets, at, others, n+3, got, got[k*pullLanes:], n+1)
		wantStress := guttmanGo(targets, at, others, n+3, want, want[k*pullLanes:], n+1)
		check("guttman", append(got, stress), append(want, wantStress))
	}
}
