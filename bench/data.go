package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// dataset is a matrix with a class for each row. It is built once, and every
// side then reads the same file.
type dataset struct {
	name, title string
	build       func() (X *mat.Dense, y []int, err error)
}

var (
	wine   = fromSet("wine", "wine 178×13", func() (*datasets.Set, error) { return datasets.Wine(), nil })
	digits = fromSet("digits", "digits 1797×64", func() (*datasets.Set, error) { return datasets.Digits(), nil })
)

// fromSet makes a dataset of a built-in or generated set.
func fromSet(name, title string, load func() (*datasets.Set, error)) dataset {
	return dataset{name, title, func() (*mat.Dense, []int, error) {
		set, err := load()
		if err != nil {
			return nil, nil, err
		}
		rows, _ := set.X.Dims()
		y := make([]int, rows) // a set without classes has no Y
		copy(y, set.Y)
		return set.X.Dense, y, nil
	}}
}

// fashion is the first rows of Fashion-MNIST, scaled to [0, 1].
func fashion(rows int) dataset { return fashionShaped(rows, 784) }

// fashionShaped pours Fashion-MNIST's pixels, in order, into any shape.
func fashionShaped(rows, cols int) dataset {
	return dataset{fmt.Sprintf("%dx%d", rows, cols), fmt.Sprintf("%d×%d", rows, cols), func() (*mat.Dense, []int, error) {
		var pixels []float64
		var y []int
		for _, part := range []string{"train", "t10k"} {
			set, err := datasets.ReadIDX(filepath.Join(*fashionDir, part+"-images-idx3-ubyte.gz"), filepath.Join(*fashionDir, part+"-labels-idx1-ubyte.gz"))
			if err != nil {
				return nil, nil, fmt.Errorf("%w; install Debian's dataset-fashion-mnist, or give -fashion", err)
			}
			pixels, y = append(pixels, set.X.RawMatrix().Data...), append(y, set.Y...)
		}
		X := mat.NewDense(rows, cols, pixels[:rows*cols])
		X.Scale(1/mat.Max(X), X)
		return X, y[:rows], nil
	}}
}

// fashion50 is the first 50 principal components of fashion(rows). Beyond its
// 70,000 rows, they are repeated with noise as large as the gaps between neighbours.
func fashion50(rows int) dataset {
	return dataset{fmt.Sprintf("%dx50", rows), fmt.Sprintf("%d×50", rows), func() (*mat.Dense, []int, error) {
		images, classes, err := fashion(min(rows, 70000)).build()
		if err != nil {
			return nil, nil, err
		}
		pca, err := dimred.PCA(images, 50, nil)
		if err != nil {
			return nil, nil, err
		}
		X, y, random := mat.NewDense(rows, 50, nil), make([]int, rows), rand.New(rand.NewPCG(1, 1))
		for i := range rows {
			X.SetRow(i, pca.Embedding.RawRowView(i%len(classes)))
			y[i] = classes[i%len(classes)]
			for j := 0; j < 50 && i >= len(classes); j++ {
				X.RawRowView(i)[j] += 0.25 * random.NormFloat64()
			}
		}
		return X, y, nil
	}}
}

// factors is data unlike images: 40 hidden factors of falling strength, whose
// means differ among 7 classes, under noise and a different offset in each column.
func factors(rows, cols int) dataset {
	return dataset{fmt.Sprintf("factors%dx%d", rows, cols), fmt.Sprintf("factors %d×%d", rows, cols), func() (*mat.Dense, []int, error) {
		const hidden, classes = 40, 7
		random := rand.New(rand.NewPCG(2, 2))
		normal := func(rows, cols int) linalg.Dense {
			m := linalg.New[float64](rows, cols)
			for i := range m.Data {
				m.Data[i] = random.NormFloat64()
			}
			return m
		}
		X, scores, means, offsets, y := normal(rows, cols), normal(rows, hidden), normal(classes, hidden), normal(1, cols), make([]int, rows)
		for i := range rows {
			y[i] = random.IntN(classes)
			linalg.Axpy(5, offsets.Data, X.Row(i))
			for j, score := range scores.Row(i) {
				scores.Set(i, j, (score+means.At(y[i], j))/math.Sqrt(float64(j+1)))
			}
		}
		linalg.GemmSerial(1, scores, normal(hidden, cols), 1, X)
		return linalg.ToMat(X), y, nil
	}}
}

func (d dataset) matrixFile() string { return cachePath(d.name + ".matrix") }
func (d dataset) labelsFile() string { return cachePath(d.name + ".labels") }

// write saves the labels last, so that their file shows that all is there.
func (d dataset) write() error {
	X, y, err := d.build()
	if err != nil {
		return err
	}
	labels := mat.NewDense(len(y), 1, nil)
	for i, class := range y {
		labels.Set(i, 0, float64(class))
	}
	if err := writeMatrix(d.matrixFile(), X); err != nil {
		return err
	}
	return writeMatrix(d.labelsFile(), labels)
}

func (d dataset) read() (*mat.Dense, []int, error) {
	X, matrixErr := readMatrix(d.matrixFile())
	labels, labelsErr := readMatrix(d.labelsFile())
	if err := cmp.Or(matrixErr, labelsErr); err != nil {
		return nil, nil, err
	}
	var y []int
	for _, class := range labels.RawMatrix().Data {
		y = append(y, int(class))
	}
	return X, y, nil
}

func writeMatrix(path string, m *mat.Dense) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	_, err = m.MarshalBinaryTo(buffered)
	return cmp.Or(err, buffered.Flush(), file.Close())
}

func readMatrix(path string) (*mat.Dense, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var m mat.Dense
	_, err = m.UnmarshalBinaryFrom(bufio.NewReaderSize(file, 1<<16))
	return &m, err
}
