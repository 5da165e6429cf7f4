package classify_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/classify"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func ExampleLogistic() {
	iris := datasets.Iris()
	model, err := classify.Logistic(iris.X, iris.Y, nil)
	if err != nil {
		log.Fatal(err)
	}
	score, _ := model.Score(iris.X, iris.Y)
	fmt.Printf("%.4f\n", score)
	// Output: 0.9733
}

// Two principal components are enough to tell most wines' cultivars.
func ExampleLogistic_embedding() {
	train, test, _ := datasets.Split(datasets.Wine(), 0.3, 0)
	scaler, _ := dimred.Standardize(train.X)
	pca, _ := dimred.PCA(scaler.Scaled, 2, nil)
	model, _ := classify.Logistic(pca.Embedding, train.Y, nil)

	scaled, _ := scaler.Transform(test.X)
	Z, _ := pca.Transform(scaled)
	score, _ := model.Score(Z, test.Y)
	fmt.Printf("%.4f %.4f\n", model.Intercepts, score)
	// Output: [0.3714 0.8246 -1.1961] 0.9259
}

func ExampleKNN() {
	X := mat.NewDense(4, 1, []float64{1, 2, 8, 9})
	model, err := classify.KNN(X, []int{0, 0, 1, 1}, 3, nil)
	if err != nil {
		log.Fatal(err)
	}
	predicted, _ := model.Predict(mat.NewDense(2, 1, []float64{3, 7}))
	fmt.Println(predicted)
	// Output: [0 1]
}

func ExampleAccuracy() {
	fmt.Println(classify.Accuracy([]int{0, 1, 1, 2}, []int{0, 1, 2, 2}))
	// Output: 0.75 <nil>
}

func ExampleConfusion() {
	c, _ := classify.Confusion([]int{0, 0, 1}, []int{0, 1, 1}, "cat", "dog")
	fmt.Println(c.Names, c.Counts.RawRowView(0), c.Recall)
	// Output: [cat dog] [1 1] [0.5 1]
}
