package dimred_test

import (
	_ "embed"
	"encoding/json"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

//go:embed testdata/manifold.json
var manifoldJSON []byte

var manifoldValues = sync.OnceValue(func() map[string][][]float64 {
	var file struct{ Values map[string][][]float64 }
	return must(&file, json.Unmarshal(manifoldJSON, &file)).Values
})

// checkManifold compares got with a value of testdata/manifold.py.
func checkManifold(t *testing.T, name string, got mat.Matrix, tolerance float64) {
	t.Helper()
	rows := manifoldValues()[name]
	checkAxes(t, name, got, generate(len(rows), len(rows[0]), func(i, j int) float64 { return rows[i][j] }), tolerance)
}

// checkAxes is checkClose for each column, which may have either sign.
func checkAxes(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	_, cols := want.Dims()
	ours, theirs := signedLike(got, want), mat.DenseCopyOf(want)
	for j := range cols {
		checkClose(t, what, ours.ColView(j), theirs.ColView(j), tolerance)
	}
}

// swissRoll returns the rows that testdata/manifold.py fits, and those it places.
func swissRoll() (fit, fresh mat.Matrix) {
	X := must(datasets.SwissRoll(800, 0.05, 0)).X
	return X.Slice(0, 700, 0, 3), X.Slice(700, 800, 0, 3)
}

// plainDistances measures from each row of a to each of b, in the given norm.
func plainDistances(a, b mat.Matrix, norm float64) *mat.Dense {
	from, to := mat.DenseCopyOf(a), mat.DenseCopyOf(b)
	return generate(from.RawMatrix().Rows, to.RawMatrix().Rows, func(i, j int) float64 {
		return floats.Distance(from.RawRowView(i), to.RawRowView(j), norm)
	})
}

// errorOf drops a call's result.
func errorOf[T any](_ T, err error) error { return err }
