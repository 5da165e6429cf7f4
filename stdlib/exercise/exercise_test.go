package exercise

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestCheck(t *testing.T) {
	square := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	inf := math.Inf(1)
	for _, c := range []struct {
		got, want any
		says      string
	}{
		{3, 3.0, "✓"},
		{uint8(3), float32(3), "✓"},
		{3.1416, math.Pi, "✓"},
		{1e9 + 0.05, 1e9, "✓"},
		{[]int{1, 2}, mat.NewVecDense(2, []float64{1, 2}), "✓"},
		{[2][2]int{{1, 2}, {3, 4}}, square, "✓"},
		{inf, inf, "✓"},
		{3.14, math.Pi, "is not 3.14."},
		{100_001, 100_000, "is not 100001."},
		{1.0, inf, "is not 1."},
		{math.NaN(), 1, "is not NaN"},
		{[]int{1, 3}, []int{1, 2}, "Element 1 is 3, but should be 2."},
		{square.T(), square, "Row 0, column 1 is 3, but should be 2."},
		{[]float64{1, 2, 3, 4}, square, "is 4×1, but should be 2×2."},
		{nil, 1, "empty"},
		{[]int(nil), []int{1}, "empty"},
		{(*mat.Dense)(nil), square, "empty"},
		{(*mat.Dense)(nil).T(), square, "empty"},
		{new(mat.Dense), square, "empty"},
		{*square, square, "✓"},
		{"3", 3, "This string is not"},
		{3, "3", "This string is not"},
		{[][]int{{1, 2}, {3}}, square, "with equal rows"},
	} {
		v := Check(c.got, c.want, "Think.")
		text := v.String()
		if v.Right != (c.says == "✓") || !strings.Contains(text, c.says) || strings.Contains(text, "Hint: Think.") == v.Right {
			t.Errorf("Check(%#v, %#v) says %q, want %q", c.got, c.want, text, c.says)
		}
	}
}

func TestOnlyWholeAxesMayFlip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		want, got := mat.NewDense(2+random.IntN(5), 1+random.IntN(4), nil), new(mat.Dense)
		want.Apply(func(_, _ int, _ float64) float64 { return 1 + random.Float64() }, want)
		flips := random.Uint() | 1
		got.Apply(func(_, j int, v float64) float64 { return v * float64(1-2*int(flips>>j&1)) }, want)
		before := mat.DenseCopyOf(got)
		if !CheckAxes(got, want, "").Right || AxisGap(got, want) != 0 || Check(got, want, "").Right || Gap(got, want) < 2 {
			t.Fatalf("flipped columns are misjudged: %v against %v", got, want)
		}
		if !mat.Equal(got, before) {
			t.Fatal("the answer was changed")
		}
		got.Set(0, 0, -got.At(0, 0))
		if CheckAxes(got, want, "").Right || AxisGap(got, want) < 2 {
			t.Fatalf("one flipped entry passes: %v against %v", got, want)
		}
	}
}

func TestGapIsInfiniteWithNothingToCompare(t *testing.T) {
	for _, pair := range [][2]any{{nil, nil}, {"a", "a"}, {[]int{1}, []int{1, 1}}, {math.NaN(), math.NaN()}} {
		if g, a := Gap(pair[0], pair[1]), AxisGap(pair[0], pair[1]); !math.IsInf(g, 1) || !math.IsInf(a, 1) {
			t.Errorf("%v: Gap is %v and AxisGap %v", pair, g, a)
		}
	}
}

func TestVerdictFollowsItsHint(t *testing.T) {
	if got, want := Check(1, 2, "再想想。").String(), "✗ 还不对。答案不是 1。\n提示：再想想。"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if page := That(false, "is a<b & <script>?").HTML(); !strings.Contains(page, "a&lt;b &amp; &lt;script&gt;") {
		t.Errorf("the hint is not escaped: %s", page)
	}
}
