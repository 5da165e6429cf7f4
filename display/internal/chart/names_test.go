package chart

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestNamesAreWrappedOrLoseWhatTheyShare(t *testing.T) {
	const stem = "How satisfied are you with the quality of the "
	names := []string{stem + "food", stem + "service"}
	for lines, want := range map[int][]string{1: {"…food", "…service"}, 2: names} {
		got := nameBox{textStyle(smallSize), nameWidth, lines}.fit(names)
		for i := range got {
			got[i] = strings.ReplaceAll(got[i], "\n", " ")
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %d lines: got %q", lines, got)
		}
	}
}

func TestDifferentNamesGetDifferentLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	parts := []string{"Gross regional product per head ", "a", "b ", "城镇居民人均可支配收入", "_2019", "_2020", " (yuan)", "…", "\n", "Wwwwwwwwwwwwwwwwwwwwwwwww"}
	for range 300 {
		var names []string
		for range 2 + random.IntN(8) {
			name := "x"
			for range random.IntN(7) {
				name += parts[random.IntN(len(parts))]
			}
			names = append(names, name+"x")
		}
		box := nameBox{textStyle(smallSize), vg.Length(30 + random.IntN(150)), 1 + random.IntN(3)}
		labels := box.fit(names)
		for i, label := range labels {
			if first := slices.Index(labels, label); strings.ReplaceAll(names[first], "\n", " ") != strings.ReplaceAll(names[i], "\n", " ") {
				t.Fatalf("%q and %q both became %q", names[first], names[i], label)
			}
			if box.style.Width(label) > box.width || strings.Count(label, "\n") >= box.lines {
				t.Fatalf("%q does not fit %v × %d", label, box.width, box.lines)
			}
		}
	}
}

func TestEveryClassHasItsOwnColour(t *testing.T) {
	for a := range Style(200) {
		for b := range a {
			if a.Color() == b.Color() {
				t.Fatalf("styles %d and %d", a, b)
			}
		}
	}
}
