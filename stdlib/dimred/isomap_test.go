package dimred_test

import (
	"context"
	"math"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	addToBattery(battery.Method{Name: "Isomap", Fit: func(ctx context.Context, X mat.Matrix, k int) (*mat.Dense, any, error) {
		return embedded(dimred.IsomapContext(ctx, X, k, nil))
	}})
}

func TestIsomapOfTheSwissRoll(t *testing.T) {
	X, fresh := swissRoll()
	for metric, input := range map[dimred.Metric][2]mat.Matrix{
		dimred.Euclidean:   {X, fresh},
		dimred.Precomputed: {plainDistances(X, X, 2), plainDistances(fresh, X, 2)},
	} {
		got := must(dimred.Isomap(input[0], 2, &dimred.IsomapOptions{Neighbors: 10, Metric: metric}))
		checkManifold(t, "isomap", got.Embedding, 1e-8)
		checkManifold(t, "isomap_new", must(got.Transform(input[1])), 1e-8)
		checkManifold(t, "isomap_reconstruction_error", asColumn(got.ReconstructionError), 1e-8)
		checkManifold(t, "isomap_radius", must(dimred.Isomap(input[0], 2, &dimred.IsomapOptions{Radius: 4, Metric: metric})).Embedding, 1e-8)
	}
}

func TestIsomapIsTheSameByEveryAlgorithm(t *testing.T) {
	X := curvedSheet(11, 150, 4)
	want := must(dimred.Isomap(X, 2, nil))
	for _, paths := range []dimred.PathAlgorithm{dimred.Dijkstra, dimred.Floyd, dimred.BellmanFord, dimred.SPFA} {
		got := must(dimred.Isomap(X, 2, &dimred.IsomapOptions{Paths: paths}))
		checkClose(t, paths.String(), got.Geodesics, want.Geodesics, 1e-14)
		checkClose(t, paths.String(), got.Embedding, want.Embedding, 1e-10)
	}
}

func TestIsomapOfALine(t *testing.T) {
	got := must(dimred.Isomap(asColumn(0, 1, 2, 3), 1, &dimred.IsomapOptions{Radius: 1.1}))
	checkClose(t, "points", got.Embedding, asColumn(1.5, 0.5, -0.5, -1.5), 1e-14)
	checkClose(t, "a new point", must(got.Transform(asColumn(4))), asColumn(-2.5), 1e-14)
	wantError(t, errorOf(got.Transform(asColumn(4, 9))), "row 1", "radius")
}

func TestSplitGraphsSayWhatJoinsThem(t *testing.T) {
	X := asColumn(0, 1, 2, 50, 51, 52)
	wantError(t, errorOf(dimred.Isomap(X, 1, &dimred.IsomapOptions{Neighbors: 2})), "2 components", "3 neighbours join")
	wantError(t, errorOf(dimred.LLE(X, 1, &dimred.LLEOptions{Neighbors: 2})), "2 components", "3 neighbours join")
	wantError(t, errorOf(dimred.Isomap(X, 1, &dimred.IsomapOptions{Radius: 0.5})), "6 components", "radius of 48.1 joins")

	// Groups of 30, 45 and 45 rows: the smallest reaches the middle one first,
	// and the last needs a neighbour beyond its own 44.
	X = generate(120, 1, func(i, _ int) float64 { return float64(i + 1000*((i+15)/45)) })
	wantError(t, errorOf(dimred.Isomap(X, 1, nil)), "3 components", "45 neighbours join")
	wantError(t, errorOf(dimred.Isomap(X, 1, &dimred.IsomapOptions{Neighbors: 44})), "2 components")
	must(dimred.Isomap(X, 1, &dimred.IsomapOptions{Neighbors: 45}))
}

func TestIsomapErrors(t *testing.T) {
	for words, options := range map[string]dimred.IsomapOptions{
		"from 1 to 3":      {Neighbors: 4},
		"Neighbors is -1":  {Neighbors: -1},
		"Radius is NaN":    {Radius: math.NaN()},
		"only one":         {Neighbors: 2, Radius: 1},
		"PathAlgorithm(5)": {Paths: 5},
	} {
		wantError(t, errorOf(dimred.Isomap(asColumn(0, 1, 2, 3), 1, &options)), words)
	}
}

// It runs in a child with limited memory, in case a refusal is missing.
func TestTablesThatCannotFitAreRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the memory limit needs Linux")
	}
	if os.Getenv("LIMITED") == "" {
		child := exec.Command("sh", "-c", `ulimit -d 4000000 && LIMITED=1 exec "$@"`, "sh", os.Args[0], "-test.timeout=60s", "-test.run=^"+t.Name()+"$")
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	X := mat.NewDense(2_000_000, 1, nil)
	wantError(t, errorOf(dimred.Isomap(X, 1, nil)), "48 TB", "UMAP")
	wantError(t, errorOf(dimred.KernelPCA(X, 1, &dimred.KernelPCAOptions{Kernel: dimred.RBF})), "16 TB", "sample")
	wantError(t, errorOf(dimred.MDS(X, 1, &dimred.MDSOptions{Metric: dimred.Manhattan})), "16 TB", "sample")
	wantError(t, errorOf(dimred.MDS(X, 2_000_000, nil)), "TB", "smaller k")
	wantError(t, errorOf(dimred.SMACOF(X, 1, nil)), "16 TB", "sample")
	wantError(t, errorOf(dimred.Distances(X, dimred.Euclidean)), "32 TB", "Neighbors")
	X.Set(0, 0, 1)
	wantError(t, errorOf(dimred.LLE(X, 1, &dimred.LLEOptions{Neighbors: 1_000_000})), "TB", "fewer Neighbors")
}
