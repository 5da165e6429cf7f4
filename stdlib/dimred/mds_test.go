package dimred_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	mds := func(metric dimred.Metric) func(context.Context, mat.Matrix, int) (*mat.Dense, any, error) {
		return func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
			return embedded(dimred.MDSContext(ctx, X, k, &dimred.MDSOptions{Metric: metric}))
		}
	}
	addToBattery(
		battery.Method{Name: "MDS", Fit: mds(dimred.Euclidean)},
		battery.Method{Name: "MDS Manhattan", Fit: mds(dimred.Manhattan)},
		battery.Method{Name: "MDS Cosine", Fit: mds(dimred.Cosine), Scaling: battery.Invariant, Uncentered: true},
		battery.Method{Name: "SMACOF", Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
			return embedded(dimred.SMACOFContext(ctx, X, k, nil))
		}},
	)
}

func TestMDSAndSMACOFOfWine(t *testing.T) {
	X := must(dimred.Standardize(datasets.Wine().X)).Scaled.Dense
	D := plainDistances(X, X, 2)
	for metric, input := range map[dimred.Metric]*mat.Dense{dimred.Euclidean: X, dimred.Precomputed: D} {
		classical := must(dimred.MDS(input, 2, &dimred.MDSOptions{Metric: metric}))
		checkManifold(t, "classical_mds", classical.Embedding, 1e-8)
		checkManifold(t, "classical_mds_eigenvalues", asColumn(classical.Values...), 1e-9)
		checkClose(t, "Transform", must(classical.Transform(input)), classical.Embedding, 1e-9)
		checkClose(t, "shares", asColumn(classical.Spectrum().Shares...), asColumn(classical.Values[0]/(178*13), classical.Values[1]/(178*13)), 1e-9)

		got := must(dimred.SMACOF(input, 2, &dimred.SMACOFOptions{Metric: metric}))
		checkManifold(t, "smacof", got.Embedding, 1e-7)
		checkManifold(t, "smacof_raw_stress", asColumn(got.Stress), 1e-9)
		checkManifold(t, "smacof_raw_stress", asColumn(must(dimred.Stress(D, got.Embedding))), 1e-9)
		checkManifold(t, "smacof_iterations", asColumn(float64(got.Iterations)), 0)
		spread := math.Pow(mat.Norm(plainDistances(got.Embedding, got.Embedding, 2), 2), 2) / 2
		checkClose(t, "stress-1", asColumn(got.NormalizedStress), asColumn(math.Sqrt(got.Stress/spread)), 1e-9)
	}
}

func TestMDSAndSMACOFDrawTheTriangle(t *testing.T) {
	D := mat.NewDense(3, 3, []float64{0, 3, 4, 3, 0, 5, 4, 5, 0})
	for k := 2; k <= 3; k++ {
		for name, Z := range map[string]*mat.Dense{
			"MDS":    must(dimred.MDS(D, k, &dimred.MDSOptions{Metric: dimred.Precomputed})).Embedding,
			"SMACOF": must(dimred.SMACOF(D, k, &dimred.SMACOFOptions{Metric: dimred.Precomputed})).Embedding,
		} {
			checkClose(t, name, plainDistances(Z, Z, 2), D, 1e-14)
		}
	}
}

// Four points on a circle, a quarter turn apart, have the eigenvalues 2, 2, 0 and −1.
func TestMDSOfDistancesThatNoFlatSpaceHas(t *testing.T) {
	D := mat.NewDense(4, 4, []float64{0, 1, 2, 1, 1, 0, 1, 2, 2, 1, 0, 1, 1, 2, 1, 0})
	got := must(dimred.MDS(D, 4, &dimred.MDSOptions{Metric: dimred.Precomputed}))
	checkClose(t, "values", asColumn(got.Values...), asColumn(2, 2, 0, -1), 1e-14)
	checkClose(t, "the last axes", got.Embedding.Slice(0, 4, 2, 4), mat.NewDense(4, 2, nil), 0)
	if notes := strings.Join(got.Tables()[0].Notes, " "); !strings.Contains(notes, "negative") || !strings.Contains(notes, "From Z3 on") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestMDSLeavesAxesBeyondTheRankEmpty(t *testing.T) {
	X := curvedSheet(4, 260, 2)
	for metric, input := range map[dimred.Metric]*mat.Dense{dimred.Euclidean: X, dimred.Precomputed: plainDistances(X, X, 2)} {
		got := must(dimred.MDS(input, 5, &dimred.MDSOptions{Metric: metric}))
		checkClose(t, "distances", plainDistances(got.Embedding, got.Embedding, 2), plainDistances(X, X, 2), 1e-9)
		checkClose(t, "the last axes", must(got.Transform(input)).Slice(0, 260, 2, 5), mat.NewDense(260, 3, nil), 0)
	}
}

func TestSMACOFNeverRaisesTheStress(t *testing.T) {
	X := curvedSheet(9, 101, 5)
	D, start, previous := plainDistances(X, X, 1), curvedSheet(10, 101, 3), math.Inf(1)
	start.SetRow(1, start.RawRowView(0)) // points that touch must be able to part
	for steps := 1; steps < 8; steps++ {
		got := must(dimred.SMACOF(X, 3, &dimred.SMACOFOptions{Metric: dimred.Manhattan, Start: start, Iterations: steps}))
		if got.Stress >= previous || got.Converged || got.Iterations != steps {
			t.Errorf("after %d steps: %+v, from a stress of %v", steps, got, previous)
		}
		checkClose(t, "stress", asColumn(got.Stress), asColumn(must(dimred.Stress(D, got.Embedding))), 1e-10)
		previous = got.Stress
	}
}

func TestBadDistanceTables(t *testing.T) {
	for words, D := range map[string]*mat.Dense{
		"must be square":     mat.NewDense(2, 3, nil),
		"must be symmetric":  mat.NewDense(2, 2, []float64{0, 0, 1, 0}),
		"cannot be negative": mat.NewDense(2, 2, []float64{0, -1, -1, 0}),
		"to itself":          mat.NewDense(2, 2, []float64{1, 0.5, 0.5, 1}),
	} {
		wantError(t, errorOf(dimred.MDS(D, 1, &dimred.MDSOptions{Metric: dimred.Precomputed})), words)
		wantError(t, errorOf(dimred.SMACOF(D, 1, &dimred.SMACOFOptions{Metric: dimred.Precomputed})), words)
		wantError(t, errorOf(dimred.Isomap(D, 1, &dimred.IsomapOptions{Metric: dimred.Precomputed})), words)
		wantError(t, errorOf(dimred.Stress(D, asColumn(1, 2))), words)
	}
}

func TestSMACOFErrors(t *testing.T) {
	for words, options := range map[string]dimred.SMACOFOptions{
		"Metric(7)":        {Metric: 7},
		"Iterations is -1": {Iterations: -1},
		"Tolerance is NaN": {Tolerance: math.NaN()},
		"must be 3×1":      {Start: asColumn(1, 2)},
		"are equal":        {Start: asColumn(1, 1, 1)},
		"nil":              {Start: (*mat.Dense)(nil)},
	} {
		wantError(t, errorOf(dimred.SMACOF(asColumn(1, 2, 4), 1, &options)), words)
	}
}
