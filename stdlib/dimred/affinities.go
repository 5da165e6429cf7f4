package dimred

import (
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/affinity"
)

// Affinities is a read-only square matrix that says how strongly each pair of
// rows belongs together. It stores only the entries that are not zero, in single
// precision. It is a mat.Matrix, so mat.DenseCopyOf writes a small one out.
type Affinities struct{ graph *affinity.Graph }

// Dims returns the number of rows and of columns, which are equal.
func (a *Affinities) Dims() (rows, cols int) {
	if a == nil || a.graph == nil {
		return 0, 0
	}
	return a.graph.Len(), a.graph.Len()
}

// At returns the entry in row i and column j.
func (a *Affinities) At(i, j int) float64 {
	if a.row(i); j < 0 || j >= a.graph.Len() {
		panic(mat.ErrColAccess)
	}
	return a.graph.At(i, j)
}

// T returns the transpose.
func (a *Affinities) T() mat.Matrix { return mat.Transpose{Matrix: a} }

// Row returns the columns that row i stores, in rising order, and their values.
func (a *Affinities) Row(i int) (columns []int, values []float64) {
	index, weight := a.row(i)
	for at, j := range index {
		columns, values = append(columns, int(j)), append(values, float64(weight[at]))
	}
	return columns, values
}

// DoNonZero calls f for each stored entry, row by row.
func (a *Affinities) DoNonZero(f func(i, j int, v float64)) {
	if rows, _ := a.Dims(); rows > 0 {
		a.graph.DoNonZero(f)
	}
}

func (a *Affinities) row(i int) ([]int32, []float32) {
	if rows, _ := a.Dims(); i < 0 || i >= rows {
		panic(mat.ErrRowAccess)
	}
	return a.graph.Row(i)
}
