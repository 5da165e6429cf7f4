package checks

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// between draws a number with one decimal, which a verdict shows exactly.
func (t *trial) between(low, high float64) float64 {
	return math.Round(10*(low+(high-low)*t.Float64()))/10 + 0 // adding 0 turns −0 into 0
}

func (t *trial) vector(n int, low, high float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = t.between(low, high)
	}
	return values
}

func (t *trial) matrix(rows, columns int, low, high float64) *mat.Dense {
	return mat.NewDense(rows, columns, t.vector(rows*columns, low, high))
}

// falling draws n positive numbers, largest first.
func (t *trial) falling(n int) []float64 {
	values := t.vector(n, 0.1, 9)
	slices.Sort(values)
	slices.Reverse(values)
	return values
}

// untied draws points of which no two pairs are equally far apart.
func (t *trial) untied(rows, columns int) *mat.Dense {
	X := mat.NewDense(rows, columns, nil)
	X.Apply(func(_, _ int, _ float64) float64 { return t.NormFloat64() }, X)
	return X
}

// axes draws k orthonormal columns.
func (t *trial) axes(rows, k int) *mat.Dense {
	return mat.DenseCopyOf(must(dimred.Eigen(t.scatter(rows), k)).Vectors)
}

// distances draws a table of distances. None is twice another, so no triangle is impossible.
func (t *trial) distances(n int) *mat.Dense {
	D := mat.NewDense(n, n, nil)
	for i := range n {
		for j := range i {
			D.Set(i, j, t.between(4.6, 9))
			D.Set(j, i, D.At(i, j))
		}
	}
	return D
}

// scatter draws a symmetric, positive definite matrix of whole numbers.
func (t *trial) scatter(n int) *mat.Dense {
	root, S := mat.NewDense(n, n, nil), new(mat.Dense)
	root.Apply(func(_, _ int, _ float64) float64 { return float64(t.IntN(7) - 3) }, root)
	S.Mul(root, root.T())
	for i := range n {
		S.Set(i, i, S.At(i, i)+1)
	}
	return S
}

// shares draws n probabilities in hundredths, none of them 0, that sum to 1.
func (t *trial) shares(n int) []float64 {
	p, left := make([]float64, n), 100
	for i, place := range t.Perm(n) {
		hundredths := left
		if later := n - 1 - i; later > 0 {
			hundredths = 1 + t.IntN((left-later)*2/3+1)
			hundredths = min(hundredths, left-later)
		}
		p[place], left = float64(hundredths)/100, left-hundredths
	}
	return p
}

// distinct reports whether no two values are so close that their order is in doubt.
func distinct(values []float64) bool {
	for i, v := range values {
		for _, earlier := range values[:i] {
			if math.Abs(v-earlier) < 1e-6 {
				return false
			}
		}
	}
	return true
}

// must is for library calls on a check's own inputs.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
