package labeled

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestOrderOfClasses(t *testing.T) {
	want := []string{"-3", "0.5", "2", "10", "1e2", "", "1a", "Nan", "a2b3", "a2b10", "a10b1", "c", "c02", "c2", "c10", "inf", "第2组", "第10组"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		labels := slices.Concat(want, want)
		random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		ofRow, classes, err := Encode(labels)
		if err != nil || !slices.Equal(classes.Names, want) || !slices.Equal(classes.Text(ofRow), labels) {
			t.Fatalf("got %q, %v", classes.Names, err)
		}
	}
}

func TestCompareIsTransitive(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	word := func() string {
		letters := make([]byte, random.IntN(5))
		for i := range letters {
			letters[i] = "019.-ea "[random.IntN(8)]
		}
		return string(letters)
	}
	for range 20000 {
		a, b, c := word(), word(), word()
		if Compare(a, b) != -Compare(b, a) || Compare(a, b) < 0 && Compare(b, c) < 0 && Compare(a, c) >= 0 {
			t.Fatalf("no order holds for %q, %q and %q", a, b, c)
		}
	}
}

func TestAlign(t *testing.T) {
	numbered := func(names string, y ...int) []int { return Classes{Names: strings.Fields(names)}.Numbers(y) }
	edited := numbered("b c", 0, 1)
	edited[0], edited[1] = 1, 2
	for _, c := range []struct {
		a, b Labels
		want string
	}{
		{[]int{7, 3}, []float64{3, 9}, "[1 0] [0 2] {[3 7 9] []}"},
		{[]string{"c10", "c2"}, []string{"c2", "b"}, "[2 1] [1 0] {[] [b c2 c10]}"},
		{numbered("b c", 0, 1), numbered("a b c", 1, 2), "[0 1] [0 1] {[] [b c]}"},
		{numbered("c", 0), numbered("a b", 0), "[1] [0] {[] [a c]}"},
		{numbered("upper lower", 1, 0), numbered("upper lower", 1, 1), "[1 0] [1 1] {[0 1] [upper lower]}"},
		{numbered("b c", 0, 1, 1)[:2], []string{"b", "c"}, "[0 1] [0 1] {[] [b c]}"},
		{numbered("b c", 0, 1), []int{1, 1}, "[0 1] [1 1] {[0 1] []}"},
		{edited, numbered("a b c", 1, 2), "[0 1] [0 1] {[1 2] []}"},
		{[]string{"3", "10"}, []int{10, 3}, "[0 1] [1 0] {[] [3 10]}"},
		{[]string{"rose"}, []int{0}, `such as "rose"`},
		{[]float64{0.5}, []int{0}, "label 0 is 0.5"},
		{[]int{0}, "rose", "are a string"},
	} {
		ofA, ofB, classes, err := Align(c.a, c.b)
		if got := fmt.Sprint(ofA, ofB, classes, err); !strings.Contains(got, c.want) {
			t.Errorf("%v and %v give %s, want %s", c.a, c.b, got, c.want)
		}
	}
}

func TestNamesFollowSlicesAndTransposes(t *testing.T) {
	m := Wrap(mat.NewDense(3, 2, nil), []string{"a", "b", "c"}, []string{"x", "y"})
	part := m.Slice(1, 3, 1, 2).(*mat.Dense)
	part.Set(0, 0, 5)
	if got := fmt.Sprint(RowNames(part), ColumnNames(part), RowNames(part.T()), RowNames(mat.DenseCopyOf(part)), m.At(1, 1)); got != "[b c] [y] [y] [] 5" {
		t.Error(got)
	}
	part.CloneFrom(m)
	for _, unnamed := range []mat.Matrix{part, nil, (*Matrix)(nil), (*mat.Dense)(nil), mat.Transpose{}} {
		if RowNames(unnamed) != nil || ColumnNames(unnamed) != nil {
			t.Errorf("a %T has names", unnamed)
		}
	}
}

func TestNamesGoWithTheirMatrix(t *testing.T) {
	for range 1000 {
		Attach(mat.NewDense(1, 1, nil), []string{"a"}, nil)
	}
	runtime.GC()
	for range 1000 { // some of these take the same addresses
		if RowNames(mat.NewDense(1, 1, nil)) != nil {
			t.Fatal("a new matrix has the names of a collected one")
		}
	}
	for left := 1; left > 0; runtime.GC() { // the test's own time limit ends a leak
		left = 0
		for range attached.byAddress.Range {
			left++
		}
	}
}

func TestHeaviest(t *testing.T) {
	const variables = 500
	weights := mat.NewDense(variables, 2, nil)
	for i, rank := range rand.New(rand.NewPCG(3, 3)).Perm(variables) {
		weights.SetRow(i, []float64{float64(rank * (1 - rank%2*2)), float64(i / (variables - 1))})
	}
	ranking, err := Heaviest(weights, 3)
	if err != nil {
		t.Fatal(err)
	}
	first, second := ranking.Weights[0], ranking.Weights[1]
	if got := fmt.Sprint(first[0].Value, first[1].Value, first[2].Value, second); got != "-499 498 -497 [{499 x499 1} {0 x0 0} {1 x1 0}]" {
		t.Error(got)
	}
	if table := WeightsTable("", weights); table.Cell(1, 0).Text != "x499 1" {
		t.Errorf("the table starts with %v", table.Cell(1, 0))
	}
}

func TestNamesMoveWithTheirRows(t *testing.T) {
	for _, inverse := range []bool{false, true} {
		names := []string{"0", "1", "2"}
		m := Wrap(mat.NewDense(3, 3, []float64{0, 1, 2, 10, 11, 12, 20, 21, 22}), names, names)
		m.PermuteRows([]int{1, 2, 0}, inverse)
		m.PermuteCols([]int{2, 0, 1}, inverse)
		if got, want := m.RowNames()[1]+m.ColumnNames()[2], fmt.Sprintf("%02.0f", m.At(1, 2)); got != want {
			t.Errorf("the element %s is named %s", want, got)
		}
	}
}
