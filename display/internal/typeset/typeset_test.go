package typeset

import (
	"math"
	"reflect"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
)

func TestCoverage(t *testing.T) {
	chars := []rune("αβγδεζηθικλμνξπρσςτυφχψωΓΔΘΛΞΠΣΦΨΩ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀ₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ∑∏∫∂∇√∞≈≠≤≥±×·‖⟨⟩∈⊂→↔ℝ𝐗𝑥½，。：（）“”、《》體變數かカ한")
	decoder := simplifiedchinese.GBK.NewDecoder()
	for high := byte(0xb0); high <= 0xf7; high++ { // the 6,763 characters of GB 2312
		for low := byte(0xa1); low <= 0xfe && (high != 0xd7 || low <= 0xf9); low++ {
			char, err := decoder.String(string([]byte{high, low}))
			if err != nil {
				t.Fatal(err)
			}
			chars = append(chars, []rune(char)...)
		}
	}
	for _, char := range chars {
		if g := glyphFor(lookup(Sans).Face, char); len(g.outline) == 0 || reflect.DeepEqual(g, missing) {
			t.Errorf("%c (%U) is missing", char, char)
		}
	}
}

func TestLatinTextMeasuresAsInGonum(t *testing.T) {
	const unkerned = "minimum 2.38"
	f := font.From(Sans, 12)
	got, _, _ := Handler{}.Box(unkerned, f)
	want, _, _ := text.Plain{Fonts: font.DefaultCache}.Box(unkerned, f)
	if math.Abs(float64(got-want)) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
