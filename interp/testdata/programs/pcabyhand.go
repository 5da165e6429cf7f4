package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

type Model struct {
	mean []float64
	mat.Dense
}

type centred struct {
	mat.Matrix
	mean []float64
}

func (c centred) At(i, j int) float64 { return c.Matrix.At(i, j) - c.mean[j] }
func (c centred) T() mat.Matrix       { return mat.Transpose{Matrix: c} }
func main() {
	x := mat.NewDense(4, 2, []float64{1, 2, 3, 5, 4, 4, 8, 9})
	var m Model
	for j := range 2 {
		m.mean = append(m.mean, mat.Sum(x.ColView(j))/4)
	}

	var svd mat.SVD
	if !svd.Factorize(centred{x, m.mean}, mat.SVDThin) {
		panic("no SVD")
	}
	svd.VTo(&m.Dense)
	var scores mat.Dense
	scores.Mul(centred{x, m.mean}, &m)
	fmt.Printf("%.3f\n%.3f\n", mat.Formatted(&scores, mat.FormatPython()), mat.Det(&m))
}
