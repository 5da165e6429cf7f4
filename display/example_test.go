package display_test

import (
	"fmt"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/stdlib/classify"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// Outside a notebook a figure prints as one line, which these examples check.

func ExampleScatter() {
	iris := datasets.Iris()
	fmt.Println(display.Scatter(iris.X, iris.Labels()).Title("Iris"))
	// Output: Iris (Scatter: 150 points in 3 classes)
}

func ExampleScatter3D() {
	roll, _ := datasets.SwissRoll(500, 0, 0)
	fmt.Println(display.Scatter3D(roll.X, roll.T).View(-80, 10))
	// Output: Scatter3D: 500 points
}

func ExampleStrip() {
	iris := datasets.Iris()
	fmt.Println(display.Strip(iris.X, iris.Labels()))
	// Output: Strip: 150 points in 3 classes
}

func ExampleGraph() {
	points := mat.NewDense(3, 2, []float64{0, 0, 1, 0, 1, 1})
	fmt.Println(display.Graph(points, [][]int{{1}, {0, 2}, {1}}, nil).Path(0, 1, 2))
	// Output: Graph: 3 points, 2 edges
}

func ExampleExplore() {
	points := mat.NewDense(2, 2, []float64{116.4, 39.9, 121.5, 31.2})
	fmt.Println(display.Explore(points, nil, []string{"Beijing", "Shanghai"}))
	// Output: Explore: 2 points
}

func ExampleScree() {
	pca, _ := dimred.PCA(datasets.Iris().X, 0, nil)
	fmt.Println(display.Scree(pca).HLine(0.8))
	// Output: Scree: 4 components
}

func ExampleBiplot() {
	iris := datasets.Iris()
	pca, _ := dimred.PCA(iris.X, 2, nil)
	fmt.Println(display.Biplot(pca, iris.Labels()))
	// Output: Biplot: 150 points in 3 classes
}

func ExampleLoadings() {
	pca, _ := dimred.PCA(datasets.Iris().X, 2, nil)
	fmt.Println(display.Loadings(pca))
	// Output: Loadings: 4 × 2
}

func ExampleCorrelation() {
	fmt.Println(display.Correlation(datasets.Wine().X))
	// Output: Correlation: 13 × 13
}

func ExampleHeatmap() {
	ratings := display.Table([][]float64{{5, 1}, {2, 4}}, []string{"A", "B"}, []string{"Tea", "Coffee"})
	fmt.Println(display.Heatmap(ratings).LegendTitle("Rating"))
	// Output: Heatmap: 2 × 2
}

func ExampleRegions() {
	moons, _ := datasets.Moons(100, 0.1, 0)
	model, _ := classify.KNN(moons.X, moons.Y, 5, nil)
	fmt.Println(display.Regions(model, moons.X, moons.Y))
	// Output: Regions: 100 points in 2 classes
}

func ExampleShepard() {
	iris := datasets.Iris()
	pca, _ := dimred.PCA(iris.X, 2, nil)
	fmt.Println(display.Shepard(iris.X, pca.Embedding))
	// Output: Shepard: 11175 points
}

func ExampleLines() {
	k := []float64{1, 2, 3}
	fmt.Println(display.Lines(k, []float64{9, 4, 1}, []float64{9, 6, 5}).Legend("Train", "Test").Axes("k", "Error"))
	// Output: Lines: 2 lines
}

func ExampleBars() {
	fmt.Println(display.Bars([]string{"PCA", "LDA"}, []float64{0.93, 0.98}).Axes("", "Accuracy"))
	// Output: Bars: 2 bars
}

func ExampleHistogram() {
	iris := datasets.Iris()
	fmt.Println(display.Histogram(mat.Col(nil, 2, iris.X), iris.Labels()).Bins(20))
	// Output: Histogram: 150 values
}

func ExampleImage() {
	fmt.Println(display.Image(mat.NewDense(8, 8, datasets.Digits().X.RawRowView(0))))
	// Output: Image: 8 × 8
}

func ExampleImages() {
	fmt.Println(display.Images(datasets.Digits().X.Slice(0, 12, 0, 64), 8).Columns(4))
	// Output: Images: 12 of 8 × 8 pixels
}

func ExamplePanels() {
	iris := datasets.Iris()
	fmt.Println(display.Panels(display.Scatter(iris.X, iris.Y), display.Strip(iris.X, iris.Y)))
	// Output: Panels: 2 figures
}

func ExampleFromPlot() {
	fmt.Println(display.FromPlot(plot.New()).Title("累计方差").Size(400, 300))
	// Output: 累计方差 (Plot)
}

func ExampleFigure_Save() {
	dir, _ := os.MkdirTemp("", "figures")
	defer os.RemoveAll(dir)
	iris := datasets.Iris()
	fmt.Println(display.Scatter(iris.X, iris.Y).Save(filepath.Join(dir, "iris.pdf")))
	fmt.Println(display.Scatter(iris.X, iris.Y[1:]).Save(filepath.Join(dir, "iris.pdf")))
	// Output:
	// <nil>
	// display: Scatter: 149 labels or values for 150 rows
}

func ExampleTable() {
	_ = display.Show(display.Table([]float64{4.84274, 2.41602}, []string{"PC1", "PC2"}, []string{"Variance"}).Title("Wine"))
	// Output:
	// Wine
	//      Variance
	// PC1    4.8427
	// PC2    2.4160
}

func ExampleShow() {
	_ = display.Show(display.Markdown("**Both** are shown."), []int{1, 2})
	// Output:
	// **Both** are shown.
	// [1 2]
}

func ExampleRender() {
	bundle, _ := display.Render(display.LaTeX(`\lambda_1`))
	for _, form := range bundle {
		fmt.Printf("%s: %s\n", form.MIME, form.Data)
	}
	// Output:
	// text/plain: $$\lambda_1$$
	// text/latex: $$\lambda_1$$
}

func ExampleLive() {
	live := display.Live()
	for step := range 2 {
		_ = live.Update(fmt.Sprint("step ", step)) // in a notebook, the second replaces the first
	}
	// Output:
	// step 0
	// step 1
}

func ExampleProgress() {
	bar, sum := display.Progress("Adding", 100), 0
	for i := range 100 {
		sum += i + 1
		bar.Step()
	}
	fmt.Println(sum)
	// Output: 5050
}
