package battery

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

var freeze = flag.Bool("freeze", false, "write the saved models that testdata lacks")

// Frozen returns the path of a model's file in testdata, as version 1 of the
// format wrote it. Such files stay for good. With the flag -freeze, save makes
// one that is missing.
func Frozen(t *testing.T, name string, save func(path string) error) string {
	t.Helper()
	path := filepath.Join("testdata", "v1", name)
	if _, err := os.Stat(path); err != nil && *freeze {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := save(path); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

// CheckFrozen checks that a loaded model's output is still what the model gave
// when it was frozen. Processors may differ in the last digits.
func CheckFrozen(t *testing.T, name string, got mat.Matrix, original func() mat.Matrix) {
	t.Helper()
	path := Frozen(t, name+".npy", func(path string) error { return datasets.WriteMatrix(path, original()) })
	CheckClose(t, name, got, must(datasets.ReadMatrix(path)), 1e-9)
}
