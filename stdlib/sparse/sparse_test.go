package sparse_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/battery"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

var wantError = battery.WantError

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

func TestTripletsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		rows, cols := 1+random.IntN(6), 1+random.IntN(30)
		want := mat.NewDense(rows, cols, nil)
		var is, js []int
		var values []float64
		for range random.IntN(60) {
			i, j, v := random.IntN(rows), random.IntN(cols), float64(random.IntN(5)-2)
			is, js, values = append(is, i), append(js, j), append(values, v)
			want.RawRowView(i)[j] += v
		}
		got := must(sparse.New(rows, cols, is, js, values))
		nonZero := floats.Count(func(v float64) bool { return v != 0 }, want.RawMatrix().Data)
		if !mat.Equal(got, want) || got.NNZ() != nonZero || !mat.Equal(must(sparse.From(got.T())), want.T()) {
			t.Fatalf("got %v, want %v", mat.Formatted(got), mat.Formatted(want))
		}
		if !mat.Equal(must(got.Subset([]int{rows - 1})), want.RowView(rows-1).T()) {
			t.Fatal("the last row differs")
		}
		for _, table := range got.Tables() {
			for n := range table.Rows * table.Cols {
				table.Cell(n/table.Cols, n%table.Cols)
			}
		}
	}
}

func TestCharacterPairs(t *testing.T) {
	got := sparse.CharacterPairs("主成分分析（PCA）用Go写，好 a 2024年")
	if want := []string{"主成", "成分", "分分", "分析", "pca", "go", "2024"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWeightsAreSaved(t *testing.T) {
	fitted := must(sparse.TFIDF(must(sparse.Counts([]string{"red red fish", "blue fish", ""}, nil)), &sparse.TFIDFOptions{Sublinear: true}))
	path := filepath.Join(t.TempDir(), "words.eigen")
	if err := fitted.Save(path); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{path, battery.Frozen(t, "TFIDF.eigen", fitted.Save)} {
		loaded := must(sparse.Load(path))
		counts := must(sparse.Counts([]string{"Red whale, red fish"}, &sparse.CountOptions{Vocabulary: loaded.Vocabulary}))
		if !mat.EqualApprox(must(loaded.Transform(counts)), must(fitted.Weighted.Subset([]int{0})), 1e-15) {
			t.Errorf("%s gives other weights", path)
		}
	}
}

func TestBadInput(t *testing.T) {
	fitted := must(sparse.TFIDF(must(sparse.Counts([]string{"red fish"}, nil)), nil))
	for words, err := range map[string]error{
		"row 2, column 0 is outside": failure(sparse.New(2, 2, []int{2}, []int{0}, []float64{1})),
		"one of each":                failure(sparse.New(2, 2, []int{0}, nil, []float64{1})),
		"at least one row":           failure(sparse.New(0, 2, nil, nil, nil)),
		"over the limit":             failure(sparse.New(math.MaxInt, 2, nil, nil, nil)),
		"nil":                        failure(sparse.From((*sparse.Matrix)(nil))),
		"no row 1":                   failure(fitted.Weighted.Subset([]int{1})),
		"one for each":               failure(fitted.Weighted.Named([]string{"a", "b"}, nil)),
		"no documents":               failure(sparse.Counts(nil, nil)),
		"words is left":              failure(sparse.Counts([]string{"a the"}, &sparse.CountOptions{StopWords: sparse.EnglishStopWords()})),
		"document 1 is not UTF-8":    failure(sparse.Counts([]string{"tea", "caf\xe9"}, nil)),
		`"tea" twice`:                failure(sparse.Counts([]string{"tea"}, &sparse.CountOptions{Vocabulary: []string{"tea", "tea"}})),
		"at most 1":                  failure(sparse.Counts([]string{"tea"}, &sparse.CountOptions{MaxShare: 50})),
		"not negative":               failure(sparse.TFIDF(mat.NewDense(1, 1, []float64{-1}), nil)),
		"option Vocabulary":          failure(fitted.Transform(must(sparse.Counts([]string{"blue fish"}, nil)))),
		"nil or empty":               failure((*sparse.TFIDFResult)(nil).Transform(fitted.Weighted)),
	} {
		wantError(t, err, words)
	}
}
