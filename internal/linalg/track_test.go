package linalg

import (
	"math"
	"testing"
)

// The matrix is diagonal, so its eigenpairs are known. Its third and fourth
// values nearly tie, and change places as it drifts.
func TestTrackFollowsADriftingMatrix(t *testing.T) {
	const n, k = 200, 3
	diagonal := make([]float64, n)
	for i := range diagonal {
		diagonal[i] = 1 / float64(i+1)
	}
	op := Operator{Size: n, Block: 8, Tolerance: 1e-10, Apply: func(dst, src Dense) error {
		Copy(dst, src.Standardized(nil, diagonal))
		return nil
	}}
	for _, step := range []struct {
		fourth float64
		third  int
	}{{0.333, 2}, {0.3334, 3}} {
		diagonal[3] = step.fourth
		top, err := Track(t.Context(), op, k)
		if err != nil {
			t.Fatal(err)
		}
		for j, i := range []int{0, 1, step.third} {
			if math.Abs(top.Values[j]-diagonal[i]) > 1e-12 || math.Abs(top.Vectors.At(i, j)) < 1-1e-12 {
				t.Errorf("pair %d has value %v, want %v", j, top.Values[j], diagonal[i])
			}
		}
		op.Start = Clone(top.Vectors.T())
	}
}
