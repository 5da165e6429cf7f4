package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

func dominant(a mat.Matrix) (lambda float64, v *mat.VecDense) {
	n, _ := a.Dims()
	v = mat.NewVecDense(n, slices.Repeat([]float64{1}, n))
	for range 100 {
		var w mat.VecDense
		w.MulVec(a, v)
		lambda = mat.Norm(&w, 2)
		v.ScaleVec(1/lambda, &w)
	}
	return
}

type hilbert int

func (h hilbert) Dims() (r, c int)    { return int(h), int(h) }
func (h hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h hilbert) T() mat.Matrix       { return mat.Transpose{Matrix: h} }
func main() {
	l, v := dominant(hilbert(4))
	fmt.Printf("%.6f\n%.4f\n", l, mat.Formatted(v.T()))

	var inv mat.Dense
	if err := inv.Inverse(hilbert(3)); err != nil {
		panic(err)
	}
	fmt.Printf("%6.1f\n%T\n", mat.Formatted(&inv, mat.Squeeze()), hilbert(2).T().T())
}
