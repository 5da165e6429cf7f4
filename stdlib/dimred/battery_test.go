package dimred_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// method is an entry in the battery of checks that every method must pass.
// Each method's test file adds its own:
//
//	func init() { addToBattery(method{name: "PCA", fit: …}) }
type method struct {
	name string
	// fit returns a pointer to a result with a field Embedding. The battery finds
	// its other exported fields, and its methods Transform and Tables, by reflection.
	fit func(ctx context.Context, X mat.Matrix, k int) (any, error)
	// tolerance is how far two runs that should agree may differ, relative to
	// the size of the embedding; 0 means 1e-6.
	tolerance float64
	// chaotic marks a method, such as t-SNE, whose picture changes with the last
	// digits or the order of its input. Its embeddings must then keep neighbours
	// together, where those of other methods must be equal.
	chaotic bool
	// scaling says how the embedding follows when the data is multiplied by a constant.
	scaling scaling
	// uncentered marks a method whose embedding changes when a constant is added to the data.
	uncentered bool
	// inexactTransform marks a method whose Transform does not return the fitted
	// rows exactly to their places.
	inexactTransform bool
}

type scaling int

const (
	proportional scaling = iota // it is multiplied by the same constant
	invariant                   // it stays as it is
	unrelated                   // it changes in some other way
)

var battery []method

func addToBattery(methods ...method) { battery = append(battery, methods...) }

func TestBattery(t *testing.T) {
	for _, m := range battery {
		t.Run(m.name, func(t *testing.T) {
			X := curvedSheet(1, 120, 7)
			original := mat.DenseCopyOf(X)
			base := m.mustFit(t, X)
			for name, check := range map[string]func(*testing.T, *mat.Dense, fitted){
				"row order": m.checkRowOrder, "threads": m.checkThreads, "views": m.checkViews,
				"cancellation": m.checkCancellation, "scales": m.checkScales, "offsets": m.checkOffsets,
				"degenerate input": m.checkDegenerateInput, "bad input": m.checkBadInput,
				"transform": m.checkTransform, "tables": m.checkTables,
			} {
				t.Run(name, func(t *testing.T) { check(t, X, base) })
			}
			if !mat.Equal(X, original) {
				t.Error("the input was changed")
			}
		})
	}
}

func (m method) checkRowOrder(t *testing.T, X *mat.Dense, base fitted) {
	rows, _ := X.Dims()
	order := rand.New(rand.NewPCG(1, 1)).Perm(rows)
	shuffled := mat.DenseCopyOf(X)
	shuffled.PermuteRows(order, false)
	got := m.mustFit(t, shuffled).embedding
	got.PermuteRows(order, true)
	m.checkSame(t, "shuffled", X, got, base.embedding)
}

func (m method) checkThreads(t *testing.T, _ *mat.Dense, _ fitted) {
	X := curvedSheet(2, 613, 90) // large enough for the work to be shared out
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

// withNames is a matrix whose columns have names.
type withNames struct {
	*mat.Dense
	names []string
}

func (m withNames) ColumnNames() []string { return m.names }

func nameColumns(X *mat.Dense) withNames {
	named := withNames{Dense: X}
	for j := range X.RawMatrix().Cols {
		named.names = append(named.names, fmt.Sprint("var", j))
	}
	return named
}

func (m method) checkViews(t *testing.T, X *mat.Dense, base fitted) {
	rows, cols := X.Dims()
	frame := generate(rows+3, cols+4, func(_, _ int) float64 { return math.NaN() })
	window := frame.Slice(2, 2+rows, 1, 1+cols).(*mat.Dense)
	window.Copy(X)
	for name, same := range map[string]mat.Matrix{
		"a window": window, "a transpose": mat.DenseCopyOf(X.T()).T(), "a bare matrix": hidden{X}, "named columns": nameColumns(X),
	} {
		if !mat.Equal(m.mustFit(t, same).embedding, base.embedding) {
			t.Errorf("%s gives another embedding", name)
		}
		if transform := base.transform(); transform != nil && !mat.Equal(must(transform(same)), must(transform(X))) {
			t.Errorf("Transform of %s gives other rows", name)
		}
	}
}

func (m method) checkCancellation(t *testing.T, X *mat.Dense, _ fitted) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reported := false
	ctx = dimred.WithProgress(ctx, func(string, int, int) {
		reported = true
		cancel()
	})
	if _, err := m.fit(ctx, X, 2); reported && !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled at its first report, it returned %v", err)
	}
	cancel()
	if _, err := m.fit(ctx, X, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled before it began, it returned %v", err)
	}
}

func (m method) checkScales(t *testing.T, X *mat.Dense, base fitted) {
	for _, scale := range []float64{1e-300, 1e-160, 1e-30, 1e-8, 1e8, 1e30, 1e160, 1e300} {
		what := fmt.Sprint("times ", scale)
		got, err := m.try(t, what, mapped(X, func(v float64) float64 { return v * scale }), 2)
		switch {
		case m.scaling == unrelated:
		case err != nil:
			if math.Abs(math.Log10(scale)) < 100 { // further out, squares do not fit, and an error is fair
				t.Errorf("%s: %v", what, err)
			}
		case m.scaling == proportional:
			m.checkSame(t, what, X, mapped(got.embedding, func(v float64) float64 { return v / scale }), base.embedding)
		default:
			m.checkSame(t, what, X, got.embedding, base.embedding)
		}
	}
}

func (m method) checkOffsets(t *testing.T, X *mat.Dense, _ fitted) {
	const offset = 1e9
	far := mapped(X, func(v float64) float64 { return v + offset })
	if m.uncentered {
		_, _ = m.try(t, "far away", far, 2)
		return
	}
	near := mapped(far, func(v float64) float64 { return v - offset }) // has lost the same digits
	m.checkSame(t, "far away", X, m.mustFit(t, far).embedding, m.mustFit(t, near).embedding)
}

// checkDegenerateInput allows an error, but no panic and no NaN.
func (m method) checkDegenerateInput(t *testing.T, X *mat.Dense, _ fitted) {
	rows, cols := X.Dims()
	for name, degenerate := range map[string]*mat.Dense{
		"every row twice": generate(rows, cols, func(i, j int) float64 { return X.At(i/2, j) }),
		"40 equal rows":   generate(rows, cols, func(i, j int) float64 { return X.At(max(i, 39), j) }),
		"two points":      generate(rows, cols, func(i, j int) float64 { return X.At(i%2, j) }),
		"one point":       generate(rows, cols, func(_, j int) float64 { return X.At(0, j) }),
		"zeros":           mat.NewDense(rows, cols, nil),
		"rank one":        generate(rows, cols, func(i, j int) float64 { return X.At(i, 0) * float64(j+1) }),
		"a column twice":  generate(rows, cols, func(i, j int) float64 { return X.At(i, max(j, 1)) }),
		"constant column": generate(rows, cols, func(i, j int) float64 { return 0.1 + X.At(i, j)*float64(min(cols-1-j, 1)) }),
		"mixed scales":    generate(rows, cols, func(i, j int) float64 { return X.At(i, j) * math.Pow(1e40, float64(j-3)) }),
		"the largest numbers": generate(rows, cols, func(i, j int) float64 {
			return math.MaxFloat64 * math.Sin(X.At(i, j))
		}),
		"the smallest numbers": mapped(X, func(v float64) float64 { return v * 1e-320 }),
		"an outlier":           generate(rows, cols, func(i, j int) float64 { return X.At(i, j) + 1e12*float64(i/(rows-1)) }),
		"one column":           generate(rows, 1, X.At),
		"one row":              generate(1, cols, X.At),
		"two rows":             generate(2, cols, X.At),
		"three rows":           generate(3, cols, X.At),
		"more columns":         curvedSheet(3, 20, 45),
	} {
		for _, k := range []int{1, 2} {
			if got, err := m.try(t, name, degenerate, k); err == nil && got.transform() != nil {
				if placed, err := got.transform()(degenerate); err == nil && !finite(reflect.ValueOf(placed)) {
					t.Errorf("%s: Transform gives NaN or infinity", name)
				}
			}
		}
	}
}

// badMatrices maps words that an error must hold to matrices like X that deserve it.
func badMatrices(X *mat.Dense) map[string][]mat.Matrix {
	with := func(v float64) *mat.Dense {
		spoiled := mat.DenseCopyOf(X)
		spoiled.Set(17, 3, v)
		return spoiled
	}
	return map[string][]mat.Matrix{
		"nil":              {nil, (*mat.Dense)(nil), (*withNames)(nil), mat.Transpose{}},
		"empty":            {&mat.Dense{}},
		"row 17, column 3": {with(math.NaN()), with(math.Inf(1)), hidden{with(math.Inf(-1))}},
		`"var3"`:           {nameColumns(with(math.NaN()))},
	}
}

func (m method) checkBadInput(t *testing.T, X *mat.Dense, _ fitted) {
	for words, matrices := range badMatrices(X) {
		for _, bad := range matrices {
			_, err := m.fit(t.Context(), bad, 2)
			wantError(t, err, words)
		}
	}
	_, err := m.fit(nil, X, 2)
	wantError(t, err, "context is nil")
	for _, k := range []int{-1, 1000, math.MaxInt} {
		_, err := m.fit(t.Context(), X, k)
		wantError(t, err, fmt.Sprint(k))
	}
}

func (m method) checkTransform(t *testing.T, X *mat.Dense, base fitted) {
	transform := base.transform()
	if transform == nil {
		return
	}
	rows, cols := X.Dims()
	if placed := must(transform(X)); m.inexactTransform {
		checkNeighborsKept(t, "the fitted rows", base.embedding, placed)
	} else {
		m.checkSame(t, "the fitted rows", X, placed, base.embedding)
		m.checkSame(t, "one row", X, must(transform(X.Slice(5, 6, 0, cols))), mat.DenseCopyOf(placed.Slice(5, 6, 0, 2)))
	}
	for _, size := range []float64{1e30, math.MaxFloat64} {
		placed, err := transform(mapped(X, func(v float64) float64 { return math.Copysign(size, v) }))
		if err == nil && !finite(reflect.ValueOf(placed)) {
			t.Errorf("rows of ±%g give NaN or infinity", size)
		}
	}

	bad := badMatrices(X)
	bad["columns"] = []mat.Matrix{X.Slice(0, rows, 1, cols)}
	for words, matrices := range bad {
		for _, matrix := range matrices {
			_, err := transform(matrix)
			wantError(t, err, words)
		}
	}
	swapped := nameColumns(X)
	swapped.names[0], swapped.names[1] = swapped.names[1], swapped.names[0]
	_, err := m.mustFit(t, nameColumns(X)).transform()(swapped)
	wantError(t, err, "var1")

	// After a failed fit a user holds a nil result, and may well go on with it.
	for _, unfitted := range []reflect.Value{reflect.Zero(base.result.Type()), reflect.New(base.result.Type().Elem())} {
		_, err := fitted{result: unfitted}.transform()(X)
		wantError(t, err, "nil")
	}
}

func (method) checkTables(t *testing.T, _ *mat.Dense, base fitted) {
	shown, ok := base.result.Interface().(interface{ Tables() []labeled.Table })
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

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one that says %q", err, word)
		}
	}
}
