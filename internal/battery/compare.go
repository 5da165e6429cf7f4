package battery

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// fitted is the result of any method.
type fitted struct {
	result    any
	model     dimred.Transformer // nil if the result is none
	embedding *mat.Dense
}

// try fits X. A result must have the right shape and finite numbers throughout.
func (m Method) try(t *testing.T, what string, X mat.Matrix, k int) (fitted, error) {
	t.Helper()
	defer func() {
		if p := recover(); p != nil {
			t.Errorf("%s, k = %d: panic", what, k)
			panic(p)
		}
	}()
	embedding, result, err := m.Fit(t.Context(), X, k)
	if err != nil {
		return fitted{}, err
	}
	f := fitted{result: result, embedding: embedding}
	f.model, _ = result.(dimred.Transformer)
	if m.Partition {
		k = 1
	}
	rows, _ := X.Dims()
	if r, c := f.embedding.Dims(); r != rows || c != k {
		t.Errorf("%s: the embedding is %d×%d, want %d×%d", what, r, c, rows, k)
	}
	for field, value := range reflect.ValueOf(result).Elem().Fields() {
		if field.IsExported() && !finite(value) {
			t.Errorf("%s, k = %d: %s holds NaN or infinity", what, k, field.Name)
		}
	}
	return f, nil
}

func (m Method) mustFit(t *testing.T, X mat.Matrix) fitted {
	t.Helper()
	f, err := m.try(t, "ordinary data", X, 2)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// finite says whether a number, list or matrix is free of NaN and infinity.
func finite(value reflect.Value) bool {
	var numbers []float64
	switch v := value.Interface().(type) {
	case float64:
		numbers = []float64{v}
	case []float64:
		numbers = v
	case mat.Matrix:
		if !value.IsZero() {
			numbers = mat.DenseCopyOf(v).RawMatrix().Data
		}
	}
	return !slices.ContainsFunc(numbers, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

// checkSame compares two embeddings of X that ought to be the same.
func (m Method) checkSame(t *testing.T, what string, X, got, want *mat.Dense) {
	t.Helper()
	switch {
	case m.Partition:
		checkSameGroups(t, what, mat.Col(nil, 0, got), mat.Col(nil, 0, want))
	case m.Chaotic:
		CheckNeighborsKept(t, what, X, got)
	default:
		CheckClose(t, what, got, want, cmp.Or(m.Tolerance, 1e-6))
	}
}

func checkSameGroups(t *testing.T, what string, got, want []float64) {
	t.Helper()
	for i := range got {
		for j := range i {
			if (got[i] == got[j]) != (want[i] == want[j]) {
				t.Errorf("%s: rows %d and %d are grouped otherwise", what, j, i)
				return
			}
		}
	}
}

// CheckClose fails unless got is within tolerance of want, relative to want's largest element.
func CheckClose(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	rows, cols := got.Dims()
	if r, c := want.Dims(); r != rows || c != cols {
		t.Errorf("%s: the shape is %d×%d, want %d×%d", what, rows, cols, r, c)
		return
	}
	var off, size float64
	for n := range rows * cols {
		i, j := n/cols, n%cols
		off, size = max(off, math.Abs(got.At(i, j)-want.At(i, j))), max(size, math.Abs(want.At(i, j)))
	}
	if !(off <= tolerance*size) {
		t.Errorf("%s: off by %.3g of its size", what, off/size)
	}
}

// CheckNeighborsKept fails unless, on average, more than half of each row's
// 10 nearest rows in X are also among its 10 nearest in Z.
func CheckNeighborsKept(t *testing.T, what string, X, Z *mat.Dense) {
	t.Helper()
	const count = 10
	rows, _ := X.Dims()
	nearest := func(m *mat.Dense, i int) []int {
		distances, order := make([]float64, rows), make([]int, rows)
		for j := range rows {
			distances[j] = floats.Distance(m.RawRowView(i), m.RawRowView(j), 2)
		}
		distances[i] = math.Inf(1)
		floats.Argsort(distances, order)
		return order[:count]
	}
	kept := 0
	for i := range rows {
		inX := nearest(X, i)
		for _, j := range nearest(Z, i) {
			if slices.Contains(inX, j) {
				kept++
			}
		}
	}
	if share := float64(kept) / float64(count*rows); share <= 0.5 {
		t.Errorf("%s: only %.2f of the neighbours are kept", what, share)
	}
}

// CurvedSheet returns seeded points on a gently bent rectangle, under a little
// noise. They have no ties, gaps or symmetry, so every method has one answer.
func CurvedSheet(seed uint64, rows, cols int) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 0))
	normal := func(_, _ int) float64 { return random.NormFloat64() }
	hidden := mat.NewDense(rows, 3, nil)
	for i := range rows {
		u, v := 2*random.Float64()-1, 2*random.Float64()-1
		hidden.SetRow(i, []float64{1.6 * u, v, 0.3 * (u*u + u*v)})
	}
	var X mat.Dense
	X.Mul(hidden, Generate(3, cols, normal))
	return Mapped(&X, func(v float64) float64 { return v + 0.5 + 0.08*random.NormFloat64() })
}

// Generate returns the matrix of the given elements.
func Generate(rows, cols int, element func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return element(i, j) }, m)
	return m
}

// Mapped returns f of each element.
func Mapped(X mat.Matrix, f func(float64) float64) *mat.Dense {
	rows, cols := X.Dims()
	return Generate(rows, cols, func(i, j int) float64 { return f(X.At(i, j)) })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
