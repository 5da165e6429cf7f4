package dimred_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func TestTrustworthinessAndContinuityOfIsomap(t *testing.T) {
	X, _ := swissRoll()
	Z := must(dimred.Isomap(X, 2, nil)).Embedding
	checkManifold(t, "isomap_trustworthiness_k10", asColumn(must(dimred.Trustworthiness(X, Z, 10))), 1e-9)
	checkManifold(t, "isomap_continuity_k10", asColumn(must(dimred.Continuity(X, Z, 10))), 1e-9)
}

// byDistance lists the other rows of a matrix of small integers, nearest to row i first.
func byDistance(X *mat.Dense, i int) []int {
	squares, order := []float64{}, []int{}
	for j := range X.RawMatrix().Rows {
		var gap mat.VecDense
		gap.SubVec(X.RowView(i), X.RowView(j))
		squares, order = append(squares, mat.Dot(&gap, &gap)), append(order, j)
	}
	order = slices.Delete(order, i, i+1)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(squares[a], squares[b]) })
	return order
}

// Answers on a scale of 1 to 5 give many equal distances, and many equal rows.
func TestTrustworthinessFollowsItsDefinitionAmongTies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range [][2]int{{3, 1}, {20, 9}, {131, 1}, {131, 6}, {400, 17}} {
		n, k := size[0], size[1]
		X := generate(n, 4, func(_, _ int) float64 { return float64(1 + random.IntN(5)) })
		Z := generate(n, 2, X.At)
		excess := 0
		for i := range n {
			inX := byDistance(X, i)
			for _, j := range byDistance(Z, i)[:k] {
				excess += max(slices.Index(inX, j)+1-k, 0)
			}
		}
		want := 1 - 2*float64(excess)/float64(n*k*(2*n-3*k-1))
		for _, move := range [][2]float64{{1, 0}, {1, 1e9}, {0x1p-400, 0}} {
			moved := mapped(X, func(v float64) float64 { return v*move[0] + move[1] })
			checkClose(t, "trustworthiness", asColumn(must(dimred.Trustworthiness(moved, Z, k))), asColumn(want), 1e-14)
			checkClose(t, "of the data itself", asColumn(must(dimred.Trustworthiness(moved, X, k))), asColumn(1), 0)
		}
	}
}

func TestNeighborAccuracy(t *testing.T) {
	Z, labels := asColumn(0, 1, 3, 10, 11, 13), []int{-5, -5, 7, 7, 7, 7}
	// With 2 neighbours the first two rows see a tie, which −5 wins; with 3 they are outvoted.
	for k, want := range map[int]float64{1: 5. / 6, 2: 5. / 6, 3: 3. / 6} {
		checkClose(t, "accuracy", asColumn(must(dimred.NeighborAccuracy(Z, labels, k))), asColumn(want), 1e-15)
	}
}

// What PCA leaves out is the variance along the other axes.
func TestReconstructionErrorOfPCA(t *testing.T) {
	X := curvedSheet(15, 90, 5)
	pca := must(dimred.PCA(X, 0, nil))
	want := (pca.Values[2] + pca.Values[3] + pca.Values[4]) * 89 / (90 * 5)
	// Any mixture of the first two scores, with a constant column, spans the same space.
	mixed := generate(90, 4, func(i, j int) float64 {
		return 7 + float64(j)*(pca.Embedding.At(i, 0)+math.Sqrt(float64(j))*pca.Embedding.At(i, 1))
	})
	for _, Z := range []mat.Matrix{pca.Embedding.Slice(0, 90, 0, 2), mixed} {
		checkClose(t, "error", asColumn(must(dimred.ReconstructionError(X, must(dimred.Reconstruct(X, Z))))), asColumn(want), 1e-10)
	}
}

func TestMeasureErrors(t *testing.T) {
	X, Z := curvedSheet(16, 10, 3), curvedSheet(17, 10, 2)
	wantError(t, errorOf(dimred.Trustworthiness(X, Z, 5)), "from 1 to 4")
	wantError(t, errorOf(dimred.Continuity(X, Z.Slice(0, 9, 0, 2), 2)), "10 rows", "9")
	wantError(t, errorOf(dimred.Trustworthiness(X, (*mat.Dense)(nil), 2)), "second matrix", "nil")
	wantError(t, errorOf(dimred.NeighborAccuracy(Z, []string{"a"}, 2)), "1 labels")
	wantError(t, errorOf(dimred.NeighborAccuracy(Z, make([]int, 10), 10)), "1 to 9")
	wantError(t, errorOf(dimred.ReconstructionError(X, Z)), "Reconstruct(X, Z)")
	wantError(t, errorOf(dimred.ReconstructionError(asColumn(1e200), asColumn(0))), "too large")
}
