package cholesky

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// randomMatrix has up to count entries in each row, within reach of the diagonal.
func randomMatrix(random *rand.Rand, n, count, reach int) (*Matrix, *mat.Dense) {
	m, dense := &Matrix{Start: []int{0}}, mat.NewDense(n, n, nil)
	for i := range n {
		for range random.IntN(count + 1) {
			if j := (i + random.IntN(reach)) % n; dense.At(i, j) == 0 {
				dense.Set(i, j, random.NormFloat64())
				m.Index, m.Value = append(m.Index, int32(j)), append(m.Value, dense.At(i, j))
			}
		}
		m.Start = append(m.Start, len(m.Index))
	}
	return m, dense
}

func plan(t *testing.T, m *Matrix) *Plan {
	t.Helper()
	gram, err := Gram(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	p, err := NewPlan(t.Context(), gram)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSolveInvertsTheShiftedGramMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := 1 + random.IntN(1<<random.IntN(10))
		count, reach := random.IntN(12), 1+random.IntN(n)
		m, dense := randomMatrix(random, n, count, reach)
		p := plan(t, m)
		if err := p.Factorize(t.Context(), 0.5); err != nil {
			t.Fatal(err)
		}
		want, got := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
		for i := range n {
			want.SetVec(i, random.NormFloat64())
		}
		var image, b mat.VecDense
		image.MulVec(dense, want)
		b.MulVec(dense.T(), &image)
		b.AddScaledVec(&b, 0.5, want)
		p.solve(got.RawVector().Data, b.RawVector().Data)
		if !mat.EqualApprox(got, want, 1e-11) {
			t.Fatalf("wrong solution for %d rows with %d entries within %d", n, count, reach)
		}
	}
}

func TestFactorizeRefusesAnIndefiniteMatrix(t *testing.T) {
	m, _ := randomMatrix(rand.New(rand.NewPCG(2, 2)), 50, 20, 50)
	if err := plan(t, m).Factorize(t.Context(), -1); !errors.Is(err, ErrNotPositive) {
		t.Errorf("got %v", err)
	}
}

// Eliminating the hub of a star first would fill the whole factor.
func TestOrderKeepsAStarSparse(t *testing.T) {
	const n = 2000
	m := &Matrix{Start: []int{0, 0}}
	for i := int32(1); i < n; i++ {
		m.Index, m.Value = append(m.Index, 0, i), append(m.Value, 1, 1)
		m.Start = append(m.Start, len(m.Index))
	}
	p := plan(t, m)
	if entries := p.Bytes() / 8; entries > n*n/100 {
		t.Errorf("the factor holds %v entries", entries)
	}
	if err := p.Factorize(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	// The hub's row is (n, 1, 1, …), and every other has 1 at the hub and 2 on the diagonal.
	x, b := make([]float64, n), slices.Repeat([]float64{3}, n)
	b[0] = 2*n - 1
	if p.solve(x, b); !floats.EqualApprox(x, slices.Repeat([]float64{1}, n), 1e-11) {
		t.Errorf("the solution starts %v, want all ones", x[:3])
	}
}
