package datasets_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

func ExampleWine() {
	wine := datasets.Wine()
	fmt.Println(wine.X.Dims())
	fmt.Println(wine.X.ColumnNames()[0], wine.X.At(0, 0), wine.Labels()[0])
	// Output:
	// 178 13
	// alcohol 14.23 cultivar 1
}

func ExampleIris() {
	fmt.Println(datasets.Iris().ClassNames)
	// Output: [setosa versicolor virginica]
}

func ExampleDigits() {
	digits := datasets.Digits()
	fmt.Println(digits.X.RawRowView(0)[:digits.ImageWidth])
	// Output: [0 0 5 13 9 1 0 0]
}

func ExampleSplit() {
	train, test, err := datasets.Split(datasets.Wine(), 0.3, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(train.Y), len(test.Y), train.Rows[:3])
	// Output: 124 54 [143 33 30]
}

func ExampleNew() {
	X, _ := datasets.Named(mat.NewDense(3, 1, []float64{4, 30, 5}), "weight")
	pets, _ := datasets.New(X, []string{"cat", "dog", "cat"})
	fmt.Println(pets.X.ColumnNames(), pets.Y, pets.ClassNames)
	// Output: [weight] [0 1 0] [cat dog]
}

func ExampleNamed() {
	X, _ := datasets.Named(mat.NewDense(1, 2, []float64{170, 65}), "height", "weight")
	fmt.Println(X.ColumnNames())
	// Output: [height weight]
}

func ExampleMoons() {
	moons, _ := datasets.Moons(100, 0, 123)
	fmt.Printf("%.4f %v\n", moons.X.RawRowView(0), moons.Y[:3])
	// Output: [0.8713 0.4907] [0 1 1]
}

func ExampleCircles() {
	circles, _ := datasets.Circles(1000, 0.1, 0.2, 123)
	fmt.Printf("%.4f %s\n", circles.X.RawRowView(0), circles.Labels()[0])
	// Output: [-0.0877 1.0860] outer
}

func ExampleSwissRoll() {
	roll, _ := datasets.SwissRoll(800, 0.05, 0)
	fmt.Printf("%.4f at %.4f\n", roll.X.RawRowView(0), roll.T[0])
	// Output: [-8.8652 0.8349 -4.4150] at 9.8848
}

func ExampleSCurve() {
	curve, _ := datasets.SCurve(200, 0, 0)
	fmt.Printf("%.4f at %.4f\n", curve.X.RawRowView(0), curve.T[0])
	// Output: [0.4440 0.6236 -0.1040] at 0.4601
}

func ExampleBlobs() {
	blobs, _ := datasets.Blobs(300, 5, 3, 1, 0)
	fmt.Println(blobs.X.Dims())
	fmt.Println(blobs.ClassNames)
	// Output:
	// 300 5
	// [0 1 2]
}

func ExampleReadIDX() {
	mnist, err := datasets.ReadIDX("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz")
	if err != nil {
		log.Fatal(err)
	}
	mnist.X.Scale(1.0/255, mnist.X)
}
