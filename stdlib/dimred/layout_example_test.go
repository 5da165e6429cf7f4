package dimred_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func ExampleSNE() {
	sne, err := dimred.SNE(datasets.Iris().X, 2, &dimred.SNEOptions{Perplexity: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("row 0 of P sums to %.3f\n", mat.Sum(mat.DenseCopyOf(sne.P).RowView(0)))
	fmt.Println("the divergence fell:", sne.KL < sne.History[0])
	// Output:
	// row 0 of P sums to 1.000
	// the divergence fell: true
}

func ExampleTSNE() {
	tsne, err := dimred.TSNE(datasets.Iris().X, 2, &dimred.TSNEOptions{
		Perplexity: 30, Seed: 1,
		CallbackEvery: 250,
		Callback:      func(step int, _ *mat.Dense) { fmt.Println("step", step) },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tsne.Embedding.Dims())
	// Output:
	// step 0
	// step 250
	// step 500
	// step 750
	// 150 2
}

func ExampleUMAP() {
	umap, err := dimred.UMAP(datasets.Iris().X, 2, &dimred.UMAPOptions{Neighbors: 15, MinDist: 0.1, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("a = %.3f, b = %.3f\n", umap.A, umap.B)

	placed, err := umap.Transform(mat.NewDense(1, 4, []float64{5, 3.3, 1.6, 0.3}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(placed.Dims())
	// Output:
	// a = 1.577, b = 0.895
	// 1 2
}

func ExampleAffinities() {
	umap, err := dimred.UMAP(mat.NewDense(3, 1, []float64{0, 1, 10}), 1, &dimred.UMAPOptions{Neighbors: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(umap.Graph.Row(1))
	umap.Graph.DoNonZero(func(i, j int, weight float64) {
		if i < j {
			fmt.Println(i, "-", j, weight)
		}
	})
	// Output:
	// [0 2] [1 1]
	// 0 - 1 1
	// 1 - 2 1
}
