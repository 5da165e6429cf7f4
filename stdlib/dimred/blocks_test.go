package dimred_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// Two tight groups far apart are the worst case for distances from inner products.
func TestEveryDistanceIsAccurate(t *testing.T) {
	sheet := curvedSheet(18, 203, 37)
	for _, apart := range []float64{0, 100, 1e9} {
		for _, scale := range []float64{1, 1e-250, 1e250} {
			X := generate(203, 37, func(i, j int) float64 { return scale * (sheet.At(max(i, 2), j) + apart*float64(i%2)) })
			for metric, norm := range map[dimred.Metric]float64{dimred.Euclidean: 2, dimred.Manhattan: 1} {
				got, want := must(dimred.Distances(X, metric)), plainDistances(X, X, norm)
				near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-10*b }
				if !floats.EqualFunc(got.RawMatrix().Data, want.RawMatrix().Data, near) || !mat.Equal(got, got.T()) {
					t.Errorf("%v distances are wrong for groups %g apart, times %g", metric, apart, scale)
				}
			}
		}
	}
}

func TestCosineDistances(t *testing.T) {
	X := mat.NewDense(5, 2, []float64{2, 0, 0, 1e-200, -1e200, 0, 0, 0, 0, 0})
	checkClose(t, "distances", must(dimred.Distances(X, dimred.Cosine)), mat.NewDense(5, 5, []float64{
		0, 1, 2, 1, 1,
		1, 0, 1, 1, 1,
		2, 1, 0, 1, 1,
		1, 1, 1, 0, 0,
		1, 1, 1, 0, 0,
	}), 1e-15)
}

func TestIsomapByHand(t *testing.T) {
	X, _ := swissRoll()
	for name, g := range map[string]*dimred.Graph{"isomap": must(dimred.Neighbors(X, 10)), "isomap_radius": must(dimred.NeighborsWithin(X, 4))} {
		geodesics := must(dimred.ShortestPaths(g, dimred.Fastest))
		top := must(dimred.Eigen(must(dimred.DoubleCenter(mapped(geodesics, func(d float64) float64 { return -d * d / 2 }))), 2))
		checkManifold(t, name, generate(700, 2, func(i, j int) float64 { return top.Vectors.At(i, j) * math.Sqrt(top.Values[j]) }), 1e-8)
	}
}

func TestAGraphWrittenByHand(t *testing.T) {
	g, none := &dimred.Graph{Index: [][]int{{1}, {2}, nil, nil}, Distance: [][]float64{{0}, {4}, nil, nil}}, math.Inf(1)
	if got := must(g.Matrix()); !mat.Equal(got, mat.NewDense(4, 4, []float64{0, 0, none, none, 0, 0, 4, none, none, 4, 0, none, none, none, none, 0})) {
		t.Errorf("the edges are %v", mat.Formatted(got))
	}
	if got := must(dimred.ShortestPaths(g, dimred.SPFA)).RawRowView(0); !floats.Equal(got, []float64{0, 0, 4, none}) {
		t.Errorf("the paths from point 0 are %v", got)
	}
	if tables := g.Tables(); tables[1].Cell(1, 0).Number != 4 || tables[0].Cell(3, 0).IsNumber {
		t.Error("the tables do not show the lists")
	}
}

func TestBuildingBlockErrors(t *testing.T) {
	for words, g := range map[string]*dimred.Graph{
		"nil":               nil,
		"one list for each": {Index: [][]int{{0}}},
		"but 0 distances":   {Index: [][]int{{0}}, Distance: [][]float64{nil}},
		"the neighbour 1":   {Index: [][]int{{1}}, Distance: [][]float64{{1}}},
		"is -1":             {Index: [][]int{{0}}, Distance: [][]float64{{-1}}},
		"is NaN":            {Index: [][]int{{0}}, Distance: [][]float64{{math.NaN()}}},
	} {
		wantError(t, errorOf(dimred.ShortestPaths(g, dimred.Floyd)), words)
		wantError(t, errorOf(g.Matrix()), words)
	}
	X := curvedSheet(19, 20, 4)
	for words, matrices := range badMatrices(X) {
		for _, bad := range matrices {
			wantError(t, errorOf(dimred.Distances(bad, dimred.Euclidean)), words)
			wantError(t, errorOf(dimred.DoubleCenter(bad)), words)
			wantError(t, errorOf(dimred.Neighbors(bad, 1)), words)
			wantError(t, errorOf(dimred.NeighborsWithin(bad, 1)), words)
			wantError(t, errorOf(dimred.Eigen(bad, 1)), words)
		}
	}
	wantError(t, errorOf(dimred.Distances(X, dimred.Precomputed)), "Precomputed")
	wantError(t, errorOf(dimred.Distances(asColumn(-1e308, 1e308), dimred.Euclidean)), "too large")
	wantError(t, errorOf(dimred.Neighbors(X, 20)), "1 to 19")
	wantError(t, errorOf(dimred.NeighborsWithin(X, -1)), "radius")
	wantError(t, errorOf(dimred.Eigen(X.Slice(0, 4, 0, 4), 1)), "symmetric")
}
