package dimred_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func ExampleKernelPCA() {
	moons, _ := datasets.Moons(100, 0, 123)
	kpca, _ := dimred.KernelPCA(moons.X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF, Gamma: 15})
	fmt.Printf("%.4f\n", kpca.Values)
	// Output: [7.0627 6.7711]
}

func ExampleMDS() {
	// The corners of a rectangle of 4 by 3, known only by their distances.
	D := mat.NewDense(4, 4, []float64{
		0, 4, 5, 3,
		4, 0, 3, 5,
		5, 3, 0, 4,
		3, 5, 4, 0,
	})
	mds, _ := dimred.MDS(D, 2, &dimred.MDSOptions{Metric: dimred.Precomputed})
	fmt.Printf("%.1f\n", mat.Formatted(mds.Embedding))
	// Output:
	// ⎡ 2.0   1.5⎤
	// ⎢-2.0   1.5⎥
	// ⎢-2.0  -1.5⎥
	// ⎣ 2.0  -1.5⎦
}

func ExampleSMACOF() {
	// No line holds a triangle of 3, 4 and 5: the best is off by 2/3 on each side.
	triangle := mat.NewDense(3, 2, []float64{0, 0, 3, 0, 0, 4})
	fit, _ := dimred.SMACOF(triangle, 1, nil)
	fmt.Printf("%.4f\n", fit.Stress)
	// Output: 1.3333
}

func ExampleIsomap() {
	// A path around a corner: its ends are 4 apart along it.
	X := mat.NewDense(5, 2, []float64{0, 0, 1, 0, 2, 0, 2, 1, 2, 2})
	isomap, _ := dimred.Isomap(X, 1, &dimred.IsomapOptions{Radius: 1.1})
	fmt.Printf("%.1f %.1f\n", isomap.Geodesics.At(0, 4), isomap.Embedding.At(0, 0)-isomap.Embedding.At(4, 0))
	// Output: 4.0 4.0
}

func ExampleLLE() {
	roll, _ := datasets.SwissRoll(800, 0.05, 0)
	lle, _ := dimred.LLE(roll.X.Slice(0, 700, 0, 3), 2, &dimred.LLEOptions{Neighbors: 12})
	placed, _ := lle.Transform(roll.X.Slice(700, 800, 0, 3))
	fmt.Printf("%.3g\n", lle.ReconstructionError)
	fmt.Println(placed.Dims())
	// Output:
	// 2.52e-07
	// 100 2
}

func ExampleTrustworthiness() {
	X := mat.NewDense(5, 1, []float64{0, 1, 3, 7, 15})
	folded := mat.NewDense(5, 1, []float64{0, 1, 3, 7, -0.4}) // the last row lands beside the first
	trust, _ := dimred.Trustworthiness(X, folded, 1)
	fmt.Printf("%.2f\n", trust)
	// Output: 0.60
}

func ExampleContinuity() {
	X := mat.NewDense(5, 1, []float64{0, 1, 3, 7, 15})
	torn := mat.NewDense(5, 1, []float64{0, 1, 3, 7, -5}) // the last row has left the fourth
	continuity, _ := dimred.Continuity(X, torn, 1)
	fmt.Printf("%.2f\n", continuity)
	// Output: 0.80
}

func ExampleNeighborAccuracy() {
	Z := mat.NewDense(5, 1, []float64{0, 1, 3, 10, 11})
	accuracy, _ := dimred.NeighborAccuracy(Z, []int{0, 0, 1, 1, 1}, 1)
	fmt.Println(accuracy)
	// Output: 0.8
}

func ExampleStress() {
	D := mat.NewDense(3, 3, []float64{0, 3, 4, 3, 0, 5, 4, 5, 0})
	stress, _ := dimred.Stress(D, mat.NewDense(3, 1, []float64{0, -3, 4})) // 7 in place of 5
	fmt.Printf("%.1f\n", stress)
	// Output: 4.0
}

func ExampleReconstruct() {
	X := mat.NewDense(4, 2, []float64{0, 1, 0, 3, 4, 5, 4, 7})
	rebuilt, _ := dimred.Reconstruct(X, X.ColView(0))
	fmt.Printf("%.1f\n", mat.Col(nil, 1, rebuilt))
	// Output: [2.0 2.0 6.0 6.0]
}

func ExampleReconstructionError() {
	X := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	meanSquare, _ := dimred.ReconstructionError(X, mat.NewDense(2, 2, []float64{1, 2, 3, 6}))
	fmt.Println(meanSquare)
	// Output: 1
}

func ExampleDistances() {
	D, _ := dimred.Distances(mat.NewDense(3, 2, []float64{0, 0, 3, 0, 0, 4}), dimred.Euclidean)
	fmt.Printf("%.0f\n", mat.Formatted(D))
	// Output:
	// ⎡0  3  4⎤
	// ⎢3  0  5⎥
	// ⎣4  5  0⎦
}

func ExampleDoubleCenter() {
	// −d²/2 for two points that are 2 apart gives the inner products of −1 and 1.
	B, _ := dimred.DoubleCenter(mat.NewDense(2, 2, []float64{0, -2, -2, 0}))
	fmt.Println(mat.Formatted(B))
	// Output:
	// ⎡ 1  -1⎤
	// ⎣-1   1⎦
}

func ExampleNeighbors() {
	g, _ := dimred.Neighbors(mat.NewDense(4, 1, []float64{0, 1, 3, 7}), 2)
	fmt.Println(g.Index[3], g.Distance[3])
	// Output: [2 1] [4 6]
}

func ExampleNeighborsWithin() {
	g, _ := dimred.NeighborsWithin(mat.NewDense(4, 1, []float64{0, 1, 3, 7}), 2)
	fmt.Println(g.Index)
	// Output: [[1] [0 2] [1] []]
}

func ExampleShortestPaths() {
	// The direct edge from 0 to 2 is longer than the way through 1.
	g := &dimred.Graph{Index: [][]int{{1, 2}, {2}, {}}, Distance: [][]float64{{1, 9}, {2}, {}}}
	paths, _ := dimred.ShortestPaths(g, dimred.Dijkstra)
	fmt.Println(paths.RawRowView(0))
	// Output: [0 1 3]
}
