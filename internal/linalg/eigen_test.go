package linalg

import (
	"math"
	"testing"
)

func TestOperatorWithKnownSpectrum(t *testing.T) {
	const n, k = 500, 5
	op := Operator{Size: n, Block: 2, Apply: func(dst, src Dense) error {
		for i := range src.Rows {
			for j, v := range src.Row(i) {
				dst.Set(i, j, v*float64(j))
			}
		}
		return nil
	}}
	top, err := TopEigenOf(t.Context(), op, k)
	if err != nil {
		t.Fatal(err)
	}
	for j, v := range top.Values {
		if math.Abs(v-float64(n-1-j)) > 1e-9 || math.Abs(top.Vectors.At(n-1-j, j)) < 1-1e-12 {
			t.Errorf("pair %d has the value %v", j, v)
		}
	}
}
