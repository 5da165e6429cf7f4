package dimred_test

import (
	"context"
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	addToBattery(battery.Method{Name: "streamed PCA", Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		var s dimred.Stream
		if err := s.AddContext(ctx, X); err != nil {
			return nil, nil, err
		}
		r, err := s.PCAContext(ctx, k, nil)
		if err == nil {
			r.Embedding, err = r.TransformContext(ctx, X)
		}
		return embedded(r, err)
	}}, battery.Method{Name: "streamed SVD", Uncentered: true, Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		var s dimred.Stream
		if err := s.AddContext(ctx, X); err != nil {
			return nil, nil, err
		}
		r, err := s.SVDContext(ctx, k, nil)
		if err == nil {
			r.Embedding, err = r.TransformContext(ctx, X)
		}
		return embedded(r, err)
	}})
}

// streamOf deals blocks of X to three streams, and merges them.
func streamOf(t *testing.T, X *mat.Dense, block int) *dimred.Stream {
	rows, cols := X.Dims()
	var parts [3]dimred.Stream
	for lo := 0; lo < rows; lo += block {
		if err := parts[lo/block%3].Add(X.Slice(lo, min(lo+block, rows), 0, cols)); err != nil {
			t.Fatal(err)
		}
	}
	whole := dimred.NewStream()
	for i := range parts {
		if err := whole.Merge(&parts[i]); err != nil {
			t.Fatal(err)
		}
	}
	return whole
}

func TestStreamEqualsAllRowsAtOnce(t *testing.T) {
	wine := datasets.Wine().X.Dense
	for name, X := range map[string]*mat.Dense{
		"wine": wine, "digits": datasets.Digits().X.Dense, "wide": curvedSheet(1, 20, 45),
		"far away": mapped(wine, func(v float64) float64 { return v + 1e9 }),
	} {
		for _, block := range []int{1, 17, 5000} {
			s := streamOf(t, X, block)
			for _, options := range []*dimred.PCAOptions{nil, {Standardize: true}} {
				got, want := must(s.PCA(13, options)), must(dimred.PCA(X, 13, options))
				checkEachClose(t, name+" variances", got.Values, asColumn(want.Values...), 1e-9)
				checkEachClose(t, name+" ratios", got.Ratios, asColumn(want.Ratios...), 1e-9)
				checkClose(t, name+" scores", must(got.Transform(X)), want.Embedding, 1e-7)
			}
			got, want := must(s.SVD(3, nil)), must(dimred.SVD(X, 3, nil))
			checkEachClose(t, name+" singular values", got.Values, asColumn(want.Values...), 1e-8)
			checkClose(t, name+" V", got.V, want.V, 1e-7)
		}
	}
}

func TestStreamSurvivesBadBlocks(t *testing.T) {
	wine := datasets.Wine().X
	s := dimred.NewStream()
	_, err := s.PCA(2, nil)
	wantError(t, err, "0 rows", "Add")
	if err := s.Add(wine); err != nil {
		t.Fatal(err)
	}
	wantError(t, s.Add(mat.NewDense(2, 3, nil)), "3 columns", "13")
	wantError(t, s.Add(nameColumns(wine.Dense)), "var0")
	wantError(t, s.Add(mapped(wine, func(float64) float64 { return math.NaN() })), "NaN")
	wantError(t, s.Add(mapped(wine, func(v float64) float64 { return v * 1e200 })), "too large")
	wantError(t, s.Merge(streamOf(t, curvedSheet(1, 5, 4), 5)), "4 columns")
	wantError(t, s.Merge(nil), "nil")
	wantError(t, (*dimred.Stream)(nil).Add(wine), "nil")
	checkEachClose(t, "variances", must(s.PCA(0, nil)).Values, linearReference("raw PCA variances"), 1e-10)
	_, err = must(s.SVD(2, nil)).Reconstruct(2)
	wantError(t, err, "Transform")

	// Every row twice doubles the scatter.
	if err := s.Merge(s); err != nil || s.Rows() != 2*178 {
		t.Fatalf("merged with itself, it has %d rows: %v", s.Rows(), err)
	}
	checkEachClose(t, "doubled", must(s.PCA(0, nil)).Values, mapped(linearReference("raw PCA variances"), func(v float64) float64 { return v * 2 * 177 / 355 }), 1e-10)
}

func TestStreamKeepsNoRows(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	block, s, before := curvedSheet(1, 5000, 20), dimred.NewStream(), live()
	for range 50 {
		if err := s.Add(mat.DenseCopyOf(block)); err != nil {
			t.Fatal(err)
		}
	}
	if grown := live() - before; grown > 4<<20 {
		t.Errorf("after %d rows the heap has grown by %d bytes", s.Rows(), grown)
	}
	runtime.KeepAlive(s)
}
