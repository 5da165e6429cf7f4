package datasets_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

func encoded(t testing.TB, name string, X mat.Matrix) []byte {
	path := filepath.Join(t.TempDir(), name)
	if err := datasets.WriteMatrix(path, X); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMatricesComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	awkward := []float64{0, 0, 0, 1, -0.1, math.Pi, math.MaxFloat64, 5e-324, math.Inf(-1)}
	for range 10 {
		dense := battery.Generate(1+random.IntN(5), 1+random.IntN(5), func(int, int) float64 { return awkward[random.IntN(len(awkward))] })
		compressed, _ := sparse.From(dense)
		for _, name := range []string{"a.npy", "a.NPZ", "a.mtx", "a.mtx.gz"} {
			for _, X := range []mat.Matrix{dense, dense.T(), compressed, compressed.T()} {
				if name == "a.npy" && intake.IsSparse(X) {
					continue
				}
				data := encoded(t, name, X)
				if got, err := datasets.DecodeMatrix(data); err != nil || !mat.Equal(got, X) || intake.IsSparse(got) != intake.IsSparse(X) {
					t.Fatalf("%s of a %T: got %v, %v", name, X, got, err)
				}
				if _, err := datasets.DecodeMatrix(data[:random.IntN(len(data))]); err == nil && name != "a.mtx" { // text may be cut within its last number
					t.Fatalf("%s was read though cut short", name)
				}
			}
		}
	}
}

const coordinates = "%%MatrixMarket matrix coordinate real general\n"

func TestMarketAsPeopleTypeIt(t *testing.T) {
	got, err := datasets.DecodeMatrix([]byte("\ufeff%%MatrixMarket Matrix Coordinate Integer Symmetric\r\n% made by hand\r\n\r\n 2\t2  3\r\n2 1 +4\r\n2 2 1\r\n2 2 2"))
	if err != nil || !mat.Equal(got, mat.NewDense(2, 2, []float64{0, 4, 4, 3})) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadMatrixFiles(t *testing.T) {
	array := string(encoded(t, "a.npy", mat.NewDense(1, 1, nil)))
	for words, text := range map[string]string{
		"frame.Read reads":         "a,b\n1,2\n",
		"only matrices of real":    "%%MatrixMarket matrix coordinate complex general\n",
		"line 2 must give":         coordinates + "2 2\n",
		`"0" must be from 1 to 2`:  coordinates + "2 2 1\n0 1 5\n",
		`"1,5" is not a number`:    coordinates + "2 2 1\n1 1 1,5\n",
		"1 of its 2 entries":       coordinates + "2 2 2\n1 1 1\n",
		"more than the 1 entries":  coordinates + "2 2 1\n1 1 1\n2 2 1\n",
		"of memory":                coordinates + "2 2 9000000000000000\n",
		"each must be from 1":      coordinates + "9000000000 2 0\n",
		"states a size of":         strings.Replace(array, "(1,1,), }          ", "(99999999999,1,), }", 1),
		"dtype is <c8":             strings.Replace(array, "<f8", "<c8", 1),
		"one or two dimensions":    strings.Replace(array, "(1,1,), }  ", "(1,1,1,), }", 1),
		"header of the NumPy":      strings.Replace(array, "}", " ", 1),
		"save one array in a file": array + array,
	} {
		_, err := datasets.DecodeMatrix([]byte(text))
		battery.WantError(t, err, words)
	}
	_, err := datasets.DecodeMatrix(encoded(t, "a.npz", mat.NewDense(1, 1, nil)), "X")
	battery.WantError(t, err, `"arr_0"`)
	battery.WantError(t, datasets.WriteMatrix(filepath.Join(t.TempDir(), "a.csv"), datasets.Iris().X), "frame.FromMatrix")
	battery.WantError(t, datasets.WriteMatrix(filepath.Join(t.TempDir(), "a.npy"), nil), "nil")
}

func FuzzReadMatrix(f *testing.F) {
	dense := mat.NewDense(2, 3, []float64{1, 0, 2, 0, 0, 3})
	compressed, _ := sparse.From(dense)
	f.Add(encoded(f, "a.npy", dense))
	f.Add(encoded(f, "a.npz", compressed))
	f.Add(encoded(f, "a.mtx", compressed))
	f.Add([]byte("%%MatrixMarket matrix array real skew-symmetric\n2 2\n1\n"))
	large := regexp.MustCompile(`[0-9]{7}`) // a file may rightly state millions of empty rows
	f.Fuzz(func(t *testing.T, data []byte) {
		if bytes.HasPrefix(data, []byte("%")) && large.Match(data) {
			t.Skip()
		}
		if X, err := datasets.DecodeMatrix(data); err == nil {
			rows, cols := X.Dims()
			X.At(rows-1, cols-1)
		}
	})
}
