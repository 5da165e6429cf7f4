package battery

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func (m Method) checkTransform(t *testing.T, X *mat.Dense, base fitted) {
	transform := base.model.Transform
	rows, cols := X.Dims()
	switch placed := must(transform(X)); {
	case m.Partition:
	case m.InexactTransform:
		CheckNeighborsKept(t, "the fitted rows", base.embedding, placed)
	default:
		m.checkSame(t, "the fitted rows", X, placed, base.embedding)
	}
	for _, size := range []float64{1e30, math.MaxFloat64} {
		placed, err := transform(Mapped(X, func(v float64) float64 { return math.Copysign(size, v) }))
		if err == nil && !finite(reflect.ValueOf(placed)) {
			t.Errorf("rows of ±%g give NaN or infinity", size)
		}
	}

	bad := BadMatrices(X)
	bad["columns"] = []mat.Matrix{X.Slice(0, rows, 1, cols)}
	for words, matrices := range bad {
		for _, matrix := range matrices {
			_, err := transform(matrix)
			WantError(t, err, words)
		}
	}
	checkColumnOrder(t, m.mustFit(t, NameColumns(X)).model, X)

	// After a failed fit a user holds a nil result, and may well go on with it.
	pointer := reflect.TypeOf(base.model)
	for _, unfitted := range []reflect.Value{reflect.Zero(pointer), reflect.New(pointer.Elem())} {
		model := unfitted.Interface().(dimred.Transformer)
		_, err := model.Transform(X)
		WantError(t, err, "nil")
		WantError(t, model.Save(filepath.Join(t.TempDir(), "model")), "empty")
	}
}

// checkColumnOrder needs a model that was fitted on NameColumns.
func checkColumnOrder(t *testing.T, model dimred.Transformer, X *mat.Dense) {
	t.Helper()
	names := NameColumns(X).ColumnNames()
	names[0], names[1] = names[1], names[0]
	swapped := labeled.Wrap(X, nil, names)
	for _, rows := range []mat.Matrix{swapped, swapped.Slice(2, 5, 0, len(names))} {
		_, err := model.Transform(rows)
		WantError(t, err, "var1")
	}
}

// checkBatches wants the same bits for a row, whatever rows come with it.
func (m Method) checkBatches(t *testing.T, _ *mat.Dense, _ fitted) {
	const fitted, rows, cols = 150, 1300, 70
	X := CurvedSheet(4, rows, cols)
	model := m.mustFit(t, X.Slice(0, fitted, 0, cols)).model
	together := must(model.Transform(X))
	for _, part := range [][2]int{{200, 201}, {rows - 1, rows}, {333, 340}, {100, 400}} {
		alone := must(model.Transform(X.Slice(part[0], part[1], 0, cols)))
		if !mat.Equal(alone, together.Slice(part[0], part[1], 0, together.RawMatrix().Cols)) {
			t.Errorf("rows %d to %d land elsewhere by themselves", part[0], part[1])
		}
	}
}

func (m Method) checkSaving(t *testing.T, X *mat.Dense, _ fitted) {
	original := m.mustFit(t, NameColumns(X)).model
	loaded := checkReloaded(t, original, Mapped(X, func(v float64) float64 { return 0.9*v + 0.01 }))
	checkColumnOrder(t, loaded, X)
	m.checkTables(t, X, fitted{result: loaded})
}

// checkReloaded saves the model, and returns it loaded. That must place the rows
// alike, also from several goroutines, and save to the same file.
func checkReloaded(t *testing.T, model dimred.Transformer, rows mat.Matrix) dimred.Transformer {
	t.Helper()
	first, second := filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "second")
	if err := model.Save(first); err != nil {
		t.Fatal(err)
	}
	loaded, want := must(dimred.Load(first)), must(model.Transform(rows))
	var users sync.WaitGroup
	for range 3 {
		users.Go(func() {
			if got, err := loaded.Transform(rows); err != nil || !mat.Equal(got, want) {
				t.Errorf("the loaded model gives other bits, or fails with %v", err)
			}
		})
	}
	users.Wait()
	if err := loaded.Save(second); err != nil || !bytes.Equal(must(os.ReadFile(first)), must(os.ReadFile(second))) {
		t.Errorf("the loaded model saves to another file, or fails with %v", err)
	}
	return loaded
}
