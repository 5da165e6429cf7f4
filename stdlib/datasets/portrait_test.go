package datasets_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

// The figures are those of Pillow and NumPy for the same file.
func ExamplePortrait() {
	photo := datasets.Portrait()
	rows, columns := photo.Dims()
	fmt.Printf("%d×%d, mean %.6f, one pixel %.6f\n", rows, columns, mat.Sum(photo)/float64(rows*columns), photo.At(10, 200))
	// Output: 300×256, mean 0.301985, one pixel 0.384314
}
