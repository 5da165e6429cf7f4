package dimred_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func ExamplePCA() {
	wine := datasets.Wine()
	pca, err := dimred.PCA(wine.X, 0, &dimred.PCAOptions{Standardize: true, Variance: 0.8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pca.Embedding.Dims())
	fmt.Printf("%.3f\n", pca.Ratios)
	// Output:
	// 178 5
	// [0.362 0.192 0.111 0.071 0.066]
}

func ExamplePCAResult_InverseTransform() {
	onALine := mat.NewDense(3, 2, []float64{0, 1, 3, 5, 6, 9})
	pca, _ := dimred.PCA(onALine, 1, nil)
	score, _ := pca.Transform(mat.NewDense(1, 2, []float64{9, 13}))
	rebuilt, _ := pca.InverseTransform(score)
	fmt.Printf("%.1f %.1f\n", score.RawRowView(0), rebuilt.RawRowView(0))
	// Output: [10.0] [9.0 13.0]
}

func ExampleStandardize() {
	scaler, err := dimred.Standardize(mat.NewDense(2, 2, []float64{1, 100, 3, 300}))
	if err != nil {
		log.Fatal(err)
	}
	later, _ := scaler.Transform(mat.NewDense(1, 2, []float64{5, 150}))
	fmt.Println(scaler.Scaled.RawRowView(0), later.RawRowView(0))
	// Output: [-1 -1] [3 -0.5]
}

func ExampleCovariance() {
	covariance, err := dimred.Covariance(mat.NewDense(3, 2, []float64{1, 2, 2, 4, 3, 6}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(covariance.RawRowView(0), covariance.RawRowView(1))
	// Output: [1 2] [2 4]
}

func ExampleEigen() {
	eigen, err := dimred.Eigen(mat.NewDense(2, 2, []float64{2, 1, 1, 2}), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %.3f\n", eigen.Values, mat.Col(nil, 0, eigen.Vectors))
	// Output: [3.000 1.000] [0.707 0.707]
}

func ExampleSVD() {
	X := mat.NewDense(3, 2, []float64{3, 0, 4, 0, 0, 2})
	svd, err := dimred.SVD(X, 0, nil)
	if err != nil {
		log.Fatal(err)
	}
	rankOne, _ := svd.Reconstruct(1)
	fmt.Printf("%.1f %.1f\n", svd.Values, mat.Col(nil, 0, rankOne))
	// Output: [5.0 2.0] [3.0 4.0 0.0]
}

func ExampleLDA() {
	wine := datasets.Wine()
	lda, err := dimred.LDA(wine.X, wine.Y, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	predicted, _ := lda.Predict(wine.X)
	fmt.Printf("%.4f %d\n", lda.Ratios, predicted[57:61])
	// Output: [0.6875 0.3125] [0 0 1 1]
}

func ExampleScatterMatrices() {
	within, between, err := dimred.ScatterMatrices(mat.NewDense(4, 1, []float64{1, 3, 7, 9}), []string{"a", "a", "b", "b"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %.0f\n", within.At(0, 0), between.At(0, 0))
	// Output: 4 36
}

func ExampleStream() {
	wine := datasets.Wine()
	stream := dimred.NewStream()
	for first := 0; first < 178; first += 50 {
		if err := stream.Add(wine.X.Slice(first, min(first+50, 178), 0, 13)); err != nil {
			log.Fatal(err)
		}
	}
	pca, err := stream.PCA(2, &dimred.PCAOptions{Standardize: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows: %.3f\n", stream.Rows(), pca.Ratios)
	// Output: 178 rows: [0.362 0.192]
}

func ExampleWithProgress() {
	ctx := dimred.WithProgress(context.Background(), func(stage string, done, total int) {
		if done == total {
			fmt.Println(stage, "is done")
		}
	})
	if _, err := dimred.PCAContext(ctx, datasets.Wine().X, 2, nil); err != nil {
		log.Fatal(err)
	}
	// Output: Decomposing is done
}
