package datasets

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// reference holds scikit-learn's results, written by testdata/reference.py.
type reference struct {
	Builtin map[string]struct {
		X []float64
		Y int
	}
	Splits []struct {
		Y, Train, Test []int
		Stratify       bool
		Share          float64
		Seed           int
	}
	Points map[string]struct {
		X, T []float64
		Y    []int
	}
}

func loadReference(t *testing.T) (ref reference) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &ref); err != nil {
		t.Fatal(err)
	}
	return ref
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one containing %q", err, text)
	}
}

func TestBuiltinMatchesScikitLearn(t *testing.T) {
	ref := loadReference(t)
	for _, s := range []*Set{Wine(), Iris(), Digits()} {
		sumX, sumY := make([]float64, len(s.X.ColumnNames())), 0
		for i, class := range s.Y {
			floats.AddScaled(sumX, float64(i+1), s.X.RawRowView(i))
			sumY += (i + 1) * class
		}
		if want := ref.Builtin[s.Name]; !floats.EqualApprox(sumX, want.X, 1e-12) || sumY != want.Y {
			t.Errorf("%s: weighted sums %v, %d; want %v", s.Name, sumX, sumY, want)
		}
	}
}

func TestGeneratorsMatchScikitLearn(t *testing.T) {
	ref := loadReference(t)
	for name, s := range map[string]*Set{
		"moons":             must(Moons(100, 0, 123)),
		"noisy moons":       must(Moons(31, 0.2, 5)),
		"three moon points": must(Moons(3, 0, 5)),
		"circles":           must(Circles(51, 0.1, 0.2, 123)),
		"swiss roll":        must(SwissRoll(41, 0.05, 0)),
		"s curve":           must(SCurve(41, 0.3, 9)),
		"blobs":             must(Blobs(35, 3, 4, 0.7, 42)),
	} {
		want := ref.Points[name]
		if !floats.EqualApprox(s.X.RawMatrix().Data, want.X, 1e-13) || !floats.EqualApprox(s.T, want.T, 1e-13) || !slices.Equal(s.Y, want.Y) {
			t.Errorf("%s differs from scikit-learn's", name)
		}
	}
}

func TestSplitMatchesScikitLearn(t *testing.T) {
	for _, want := range loadReference(t).Splits {
		s := must(SwissRoll(len(want.Y), 0, 1))
		if want.Stratify {
			s.Y = want.Y
		}
		train, test, err := Split(s, want.Share, want.Seed)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(train.Rows, want.Train) || !slices.Equal(test.Rows, want.Test) {
			t.Fatalf("seed %d: rows %v, %v; want %v, %v", want.Seed, train.Rows, test.Rows, want.Train, want.Test)
		}
		for i, row := range test.Rows {
			if !slices.Equal(test.X.RawRowView(i), s.X.RawRowView(row)) || test.T[i] != s.T[row] || want.Stratify && test.Y[i] != s.Y[row] {
				t.Fatalf("seed %d: test row %d is not source row %d", want.Seed, i, row)
			}
		}
	}
}

func TestBadArguments(t *testing.T) {
	split := func(s *Set, share float64) error {
		_, _, err := Split(s, share, 0)
		return err
	}
	three := mat.NewDense(3, 1, nil)
	wantError(t, split(nil, 0.3), "nil")
	wantError(t, split(&Set{}, 0.3), "no rows")
	wantError(t, split(Wine(), 30), "between 0 and 1")
	wantError(t, split(Wine(), math.NaN()), "between 0 and 1")
	wantError(t, split(Wine(), 0.999), "for training")
	wantError(t, split(Wine(), 0.01), "all 3 classes")
	wantError(t, split(must(New(three, []string{"a", "a", "b"})), 0.5), `class "b" has only one row`)
	wantError(t, failure(New(three, []string{"a"})), "1 class labels for 3 rows")
	wantError(t, failure(New((*mat.Dense)(nil), nil)), "nil")
	wantError(t, failure(Named(three, "a", "b")), "2 names for 1 columns")
	wantError(t, failure(Wine().Subset([]int{178})), "0 to 177")
	wantError(t, failure(Wine().Head(-1)), "at least one row")
	wantError(t, failure(Moons(0, 0, 0)), "at least 1 point")
	wantError(t, failure(Moons(5, -1, 0)), "standard deviation")
	wantError(t, failure(Moons(5, 0, -1)), "seed")
	wantError(t, failure(Circles(5, 0, 1, 0)), "factor")
	wantError(t, failure(Blobs(5, 2, 6, 1, 0)), "1 to 5 clusters")
	wantError(t, failure(Blobs(math.MaxInt, math.MaxInt, 2, 1, 0)), "memory")
}

func TestClassOrder(t *testing.T) {
	y, names := labeled.EncodeText([]string{"10", "9", "10", "-1"})
	if !slices.Equal(y, []int{2, 1, 2, 0}) || !slices.Equal(names, []string{"-1", "9", "10"}) {
		t.Errorf("got %v, %q", y, names)
	}
}

// A Matrix may be its own argument wherever a *mat.Dense may.
func TestMatrixInPlace(t *testing.T) {
	type receiver interface {
		mat.Matrix
		Add(a, b mat.Matrix)
		Sub(a, b mat.Matrix)
		MulElem(a, b mat.Matrix)
		DivElem(a, b mat.Matrix)
		Mul(a, b mat.Matrix)
		Product(factors ...mat.Matrix)
		Scale(f float64, a mat.Matrix)
		Apply(fn func(i, j int, v float64) float64, a mat.Matrix)
		Copy(a mat.Matrix) (int, int)
		CloneFrom(a mat.Matrix)
		Inverse(a mat.Matrix) error
		Solve(a, b mat.Matrix) error
		Exp(a mat.Matrix)
		Pow(a mat.Matrix, n int)
		RankOne(a mat.Matrix, alpha float64, x, y mat.Vector)
	}
	other, v := mat.NewDense(2, 2, []float64{2, 1, 1, 3}), mat.NewVecDense(2, []float64{1, 2})
	for name, op := range map[string]func(m receiver){
		"Add":       func(m receiver) { m.Add(m, m.T()) },
		"Sub":       func(m receiver) { m.Sub(m, other) },
		"MulElem":   func(m receiver) { m.MulElem(m, m) },
		"DivElem":   func(m receiver) { m.DivElem(other, m) },
		"Mul":       func(m receiver) { m.Mul(mat.Transpose{Matrix: m}, m) },
		"Product":   func(m receiver) { m.Product(m, other, m) },
		"Product2":  func(m receiver) { m.Product(m, other) },
		"Scale":     func(m receiver) { m.Scale(2, m) },
		"Apply":     func(m receiver) { m.Apply(func(_, _ int, v float64) float64 { return -v }, m) },
		"Copy":      func(m receiver) { m.Copy(m) },
		"CloneFrom": func(m receiver) { m.CloneFrom(m) },
		"Inverse":   func(m receiver) { must(0, m.Inverse(m)) },
		"Solve":     func(m receiver) { must(0, m.Solve(other, m)) },
		"Exp":       func(m receiver) { m.Exp(m) },
		"Pow":       func(m receiver) { m.Pow(m, 3) },
		"RankOne":   func(m receiver) { m.RankOne(m, 2, v, v) },
	} {
		want := mat.NewDense(2, 2, []float64{1, 2, 3, 5})
		got := must(Named(want, "a", "b"))
		op(want)
		op(got)
		if !mat.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got.Dense, want)
		}
	}
}

func TestTables(t *testing.T) {
	table := Wine().Tables()[0]
	if table.Cols != 14 || table.Cell(0, 0).Number != 14.23 || table.Cell(177, 13).Text != "cultivar 3" || !strings.Contains(table.Notes[0], "cultivar 2 (71)") {
		t.Errorf("got %+v", table)
	}
}
