// Package battery holds the checks that every method must pass. Only tests import it.
package battery

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Method is a method to be checked.
type Method struct {
	Name string
	// Fit returns the embedding on k axes, and a pointer to the whole result. That
	// must have Tables, and may be a dimred.Transformer.
	Fit func(ctx context.Context, X mat.Matrix, k int) (embedding *mat.Dense, result any, err error)
	// Partition marks a method that finds k groups. Its embedding is one column of
	// labels, and two of those agree if they group the rows alike.
	Partition bool
	// IgnoresK marks a method that chooses k by itself.
	IgnoresK bool
	// Tolerance is how far two runs that should agree may differ, relative to
	// the size of the embedding; 0 means 1e-6.
	Tolerance float64
	// Chaotic marks a method, such as t-SNE, whose picture changes with the last
	// digits or the order of its input. Its embeddings must then keep neighbours
	// together, where those of other methods must be equal.
	Chaotic bool
	// Scaling says how the embedding follows when the data is multiplied by a constant.
	Scaling Scaling
	// Uncentered marks a method whose embedding changes when a constant is added to the data.
	Uncentered bool
	// InexactTransform marks a method whose Transform does not return the fitted
	// rows exactly to their places.
	InexactTransform bool
}

// Scaling is how an embedding follows the scale of the data.
type Scaling int

// The ways in which it can follow.
const (
	Proportional Scaling = iota // it is multiplied by the same constant
	Invariant                   // it stays as it is
	Unrelated                   // it changes in some other way
)

// Run puts the method through every check, in a subtest of its name.
func Run(t *testing.T, m Method) {
	t.Helper()
	t.Run(m.Name, func(t *testing.T) {
		X := CurvedSheet(1, 120, 7)
		original := mat.DenseCopyOf(X)
		base := m.mustFit(t, X)
		checks := map[string]func(*testing.T, *mat.Dense, fitted){
			"row order": m.checkRowOrder, "threads": m.checkThreads, "views": m.checkViews,
			"cancellation": m.checkCancellation, "scales": m.checkScales, "offsets": m.checkOffsets,
			"degenerate input": m.checkDegenerateInput, "bad input": m.checkBadInput,
			"tables": m.checkTables, "row names": m.checkRowNames, "sparse rows": m.checkSparse,
		}
		if base.model != nil {
			checks["transform"], checks["batches"], checks["saving"] = m.checkTransform, m.checkBatches, m.checkSaving
		}
		for name, check := range checks {
			t.Run(name, func(t *testing.T) { check(t, X, base) })
		}
		if !mat.Equal(X, original) {
			t.Error("the input was changed")
		}
	})
}

func (m Method) checkRowOrder(t *testing.T, X *mat.Dense, base fitted) {
	rows, _ := X.Dims()
	order := rand.New(rand.NewPCG(1, 1)).Perm(rows)
	shuffled := mat.DenseCopyOf(X)
	shuffled.PermuteRows(order, false)
	got := m.mustFit(t, shuffled).embedding
	got.PermuteRows(order, true)
	m.checkSame(t, "shuffled", X, got, base.embedding)
}

func (m Method) checkThreads(t *testing.T, _ *mat.Dense, _ fitted) {
	X := CurvedSheet(2, 613, 90) // large enough for the work to be shared out
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := m.mustFit(t, X)
	runtime.GOMAXPROCS(5)
	many := m.mustFit(t, X)
	if !mat.Equal(one.embedding, many.embedding) {
		t.Error("1 and 5 threads give different bits")
	}
}

// hidden shows nothing of a matrix but the methods of mat.Matrix.
type hidden struct{ mat.Matrix }

// NameColumns returns X with its columns named var0, var1, ….
func NameColumns(X *mat.Dense) *labeled.Matrix {
	return labeled.Wrap(X, nil, numbered("var", X.RawMatrix().Cols))
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func (m Method) checkViews(t *testing.T, X *mat.Dense, base fitted) {
	rows, cols := X.Dims()
	frame := Generate(rows+3, cols+4, func(_, _ int) float64 { return math.NaN() })
	window := frame.Slice(2, 2+rows, 1, 1+cols).(*mat.Dense)
	window.Copy(X)
	for name, same := range map[string]mat.Matrix{
		"a window": window, "a transpose": mat.DenseCopyOf(X.T()).T(), "a bare matrix": hidden{X}, "named columns": NameColumns(X),
	} {
		if !mat.Equal(m.mustFit(t, same).embedding, base.embedding) {
			t.Errorf("%s gives another embedding", name)
		}
		if base.model != nil && !mat.Equal(must(base.model.Transform(same)), must(base.model.Transform(X))) {
			t.Errorf("Transform of %s gives other rows", name)
		}
	}
}

func (m Method) checkCancellation(t *testing.T, X *mat.Dense, _ fitted) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reported := false
	ctx = dimred.WithProgress(ctx, func(string, int, int) {
		reported = true
		cancel()
	})
	if _, _, err := m.Fit(ctx, X, 2); reported && !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled at its first report, it returned %v", err)
	}
	cancel()
	if _, _, err := m.Fit(ctx, X, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled before it began, it returned %v", err)
	}
}

func (m Method) checkScales(t *testing.T, X *mat.Dense, base fitted) {
	for _, scale := range []float64{1e-300, 1e-160, 1e-30, 1e-8, 1e8, 1e30, 1e160, 1e300} {
		what := fmt.Sprint("times ", scale)
		got, err := m.try(t, what, Mapped(X, func(v float64) float64 { return v * scale }), 2)
		switch {
		case m.Scaling == Unrelated:
		case err != nil:
			if math.Abs(math.Log10(scale)) < 100 { // further out, squares do not fit, and an error is fair
				t.Errorf("%s: %v", what, err)
			}
		case m.Scaling == Proportional && !m.Partition:
			m.checkSame(t, what, X, Mapped(got.embedding, func(v float64) float64 { return v / scale }), base.embedding)
		default:
			m.checkSame(t, what, X, got.embedding, base.embedding)
		}
	}
}

func (m Method) checkOffsets(t *testing.T, X *mat.Dense, _ fitted) {
	const offset = 1e9
	far := Mapped(X, func(v float64) float64 { return v + offset })
	if m.Uncentered {
		_, _ = m.try(t, "far away", far, 2)
		return
	}
	near := Mapped(far, func(v float64) float64 { return v - offset }) // has lost the same digits
	m.checkSame(t, "far away", X, m.mustFit(t, far).embedding, m.mustFit(t, near).embedding)
}

// checkDegenerateInput allows an error, but no panic and no NaN.
func (m Method) checkDegenerateInput(t *testing.T, X *mat.Dense, _ fitted) {
	rows, cols := X.Dims()
	for name, degenerate := range map[string]*mat.Dense{
		"every row twice": Generate(rows, cols, func(i, j int) float64 { return X.At(i/2, j) }),
		"40 equal rows":   Generate(rows, cols, func(i, j int) float64 { return X.At(max(i, 39), j) }),
		"two points":      Generate(rows, cols, func(i, j int) float64 { return X.At(i%2, j) }),
		"one point":       Generate(rows, cols, func(_, j int) float64 { return X.At(0, j) }),
		"zeros":           mat.NewDense(rows, cols, nil),
		"rank one":        Generate(rows, cols, func(i, j int) float64 { return X.At(i, 0) * float64(j+1) }),
		"a column twice":  Generate(rows, cols, func(i, j int) float64 { return X.At(i, max(j, 1)) }),
		"constant column": Generate(rows, cols, func(i, j int) float64 { return 0.1 + X.At(i, j)*float64(min(cols-1-j, 1)) }),
		"mixed scales":    Generate(rows, cols, func(i, j int) float64 { return X.At(i, j) * math.Pow(1e40, float64(j-3)) }),
		"the largest numbers": Generate(rows, cols, func(i, j int) float64 {
			return math.MaxFloat64 * math.Sin(X.At(i, j))
		}),
		"the smallest numbers": Mapped(X, func(v float64) float64 { return v * 1e-320 }),
		"an outlier":           Generate(rows, cols, func(i, j int) float64 { return X.At(i, j) + 1e12*float64(i/(rows-1)) }),
		"one column":           Generate(rows, 1, X.At),
		"one row":              Generate(1, cols, X.At),
		"two rows":             Generate(2, cols, X.At),
		"three rows":           Generate(3, cols, X.At),
		"more columns":         CurvedSheet(3, 20, 45),
	} {
		for _, k := range []int{1, 2} {
			if got, err := m.try(t, name, degenerate, k); err == nil && got.model != nil {
				if placed, err := got.model.Transform(degenerate); err == nil && !finite(reflect.ValueOf(placed)) {
					t.Errorf("%s: Transform gives NaN or infinity", name)
				}
			}
		}
	}
}

// BadMatrices maps words that an error must hold to matrices like X that deserve it.
func BadMatrices(X *mat.Dense) map[string][]mat.Matrix {
	with := func(v float64) *mat.Dense {
		spoiled := mat.DenseCopyOf(X)
		spoiled.Set(17, 3, v)
		return spoiled
	}
	return map[string][]mat.Matrix{
		"nil":              {nil, (*mat.Dense)(nil), (*labeled.Matrix)(nil), mat.Transpose{}},
		"empty":            {&mat.Dense{}},
		"row 17, column 3": {with(math.NaN()), with(math.Inf(1)), hidden{with(math.Inf(-1))}},
		`"var3"`:           {NameColumns(with(math.NaN()))},
	}
}

func (m Method) checkBadInput(t *testing.T, X *mat.Dense, _ fitted) {
	for words, matrices := range BadMatrices(X) {
		for _, bad := range matrices {
			_, _, err := m.Fit(t.Context(), bad, 2)
			WantError(t, err, words)
		}
	}
	_, _, err := m.Fit(nil, X, 2)
	WantError(t, err, "context is nil")
	if m.IgnoresK {
		return
	}
	for _, k := range []int{-1, 1000, math.MaxInt} {
		_, _, err := m.Fit(t.Context(), X, k)
		WantError(t, err, fmt.Sprint(k))
	}
}

func (Method) checkTables(t *testing.T, _ *mat.Dense, base fitted) {
	shown, ok := base.result.(interface{ Tables() []labeled.Table })
	if !ok || len(shown.Tables()) == 0 {
		t.Fatal("the result has no tables")
	}
	for _, table := range shown.Tables() {
		if table.RowNames != nil && len(table.RowNames) != table.Rows || table.ColumnNames != nil && len(table.ColumnNames) != table.Cols {
			t.Errorf("the names of table %q do not match its size", table.Title)
		}
		for n := range table.Rows * table.Cols {
			if cell := table.Cell(n/table.Cols, n%table.Cols); math.IsNaN(cell.Number) {
				t.Errorf("table %q shows NaN", table.Title)
			}
		}
	}
}

func (m Method) checkRowNames(t *testing.T, X *mat.Dense, _ fitted) {
	names := numbered("sample", X.RawMatrix().Rows)
	named := labeled.Wrap(X, names, nil)
	got := m.mustFit(t, named)
	if !m.Partition && !slices.Equal(labeled.RowNames(got.embedding), names) {
		t.Error("the embedding lacks the names of the rows")
	}
	if got.model != nil && !slices.Equal(labeled.RowNames(must(got.model.Transform(named.Slice(3, 9, 0, X.RawMatrix().Cols)))), names[3:9]) {
		t.Error("Transform loses the names of the rows")
	}
}

// scattered is a matrix that has nothing but gonum's DoNonZero to show that it is sparse.
type scattered struct{ mat.Matrix }

func (s scattered) At(int, int) float64 { panic("a sparse matrix was read entry by entry") }

func (s scattered) DoNonZero(f func(i, j int, v float64)) {
	rows, cols := s.Dims()
	for n := range rows * cols {
		if i, j := n%rows, n/rows; s.Matrix.At(i, j) != 0 {
			f(i, j, s.Matrix.At(i, j))
		}
	}
}

func (m Method) checkSparse(t *testing.T, X *mat.Dense, _ fitted) {
	X = Mapped(X, func(v float64) float64 { return v * float64(min(int(5*math.Abs(v)), 1)) })
	dense, sparse := m.mustFit(t, X), m.mustFit(t, scattered{X})
	m.checkSame(t, "fitted", X, sparse.embedding, dense.embedding)
	if dense.model != nil {
		fresh := Mapped(X, func(v float64) float64 { return 1.01 * v })
		for _, model := range []dimred.Transformer{dense.model, sparse.model} {
			placed := must(model.Transform(scattered{fresh}))
			if m.Chaotic {
				CheckNeighborsKept(t, "new rows", X, placed)
			} else {
				CheckClose(t, "new rows", placed, must(model.Transform(fresh)), 1e-9)
			}
		}
		checkReloaded(t, sparse.model, scattered{fresh})
	}
}

// WantError fails unless err holds each of the words.
func WantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one that says %q", err, word)
		}
	}
}
