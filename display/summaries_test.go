package display

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

func layersOf[T chart.Layer](f *Figure) (found []T) {
	for _, layer := range f.chart.Layers {
		if layer, ok := layer.(T); ok {
			found = append(found, layer)
		}
	}
	return found
}

func TestBoxFollowsTukey(t *testing.T) {
	// Of 1, …, 9 and 30 the quartiles lie at 3.25, 5.5 and 7.75, and the fence at 14.5.
	values := []float64{30, 9, 8, 7, 6, 5, 4, 3, 2, 1, math.NaN(), 4}
	f := Box(values, append(slices.Repeat([]string{"b"}, 11), "a"))
	box := layersOf[*chart.Box](f)[1]
	if box.Quartiles != [3]float64{3.25, 5.5, 7.75} || box.Whiskers != (chart.Range{Min: 1, Max: 9}) || !slices.Equal(box.Y, []float64{30}) || values[0] != 30 {
		t.Errorf("got %+v", box)
	}
	if s := surveyOf(t, f); !isYellowy(s.colorAt(1.05, 4.5)) || isInk(s.colorAt(1.05, 22)) {
		t.Error("the second box is not where its values are")
	}
}

func TestEllipsesAreAtHotellingsDistance(t *testing.T) {
	const n = 12
	random, X := rand.New(rand.NewPCG(1, 2)), mat.NewDense(n, 2, nil)
	for i := range n {
		x := random.NormFloat64()
		X.SetRow(i, []float64{5 + x, random.NormFloat64() - 2*x})
	}
	var covariance mat.SymDense
	var root mat.Cholesky
	stat.CovarianceMatrix(&covariance, X, nil)
	root.Factorize(&covariance)
	centre := mat.NewVecDense(2, []float64{stat.Mean(mat.Col(nil, 0, X), nil), stat.Mean(mat.Col(nil, 1, X), nil)})
	want := math.Sqrt(2 * distuv.F{D1: 2, D2: n - 1}.Quantile(0.9))
	ellipse := layersOf[*chart.Ellipse](Scatter(X, slices.Repeat([]int{3}, n)).Ellipses(0.9))[0]
	for i := range ellipse.X {
		if got := stat.Mahalanobis(mat.NewVecDense(2, []float64{ellipse.X[i], ellipse.Y[i]}), centre, &root); math.Abs(got-want) > 1e-8 || ellipse.Style != 3 {
			t.Fatalf("a corner of style %d is at %g, not %g", ellipse.Style, got, want)
		}
	}
}

func TestPairsPutsColumnsAcrossAndRowsUp(t *testing.T) {
	// The orange row is high in the first column and low in the second.
	img := picture(t, Pairs(xy(0, 1, 0.1, 0.9, 1, 0), []int{0, 0, 1}).NoLegend().PointSize(12))
	size := img.Rect.Size()
	upperRight := *img
	upperRight.Rect.Min.X, upperRight.Rect.Max.Y = size.X*57/100, size.Y*43/100
	upperRight.Pix = img.Pix[img.PixOffset(upperRight.Rect.Min.X, 0):]
	orange, _ := find(&upperRight, isYellowy)
	blue, _ := find(&upperRight, isBluish)
	if orange.Empty() || orange.Max.X > blue.Min.X || orange.Max.Y > blue.Min.Y {
		t.Errorf("orange is at %v and blue at %v", orange, blue)
	}
}

func TestColorsReachEveryKindOfMark(t *testing.T) {
	points, classes := xy(0, 0, 1, 2, 2, 1, 5, 5), []int{0, 0, 0, 1}
	for name, f := range map[string]*Figure{
		"scatter": Scatter(points, classes).Ellipses(0.5), "pairs": Pairs(points, classes), "box": Box([]float64{1, 2, 3, 4}, classes),
		"histogram": Histogram([]float64{1, 2, 3, 4}, classes), "lines": Lines(nil, []float64{1, 2}, []float64{2, 1}),
		"regions": Regions(rule(func(x, _ float64) int { return int(x) / 4 % 2 }), points, classes),
	} {
		img := picture(t, f.Colors("Red", "#f00"))
		_, others := find(img, func(c color.RGBA) bool { return isBluish(c) || isYellowy(c) })
		if _, red := find(img, isReddish); red == 0 || others > 0 {
			t.Errorf("%s has %d red pixels and %d of the old colours", name, red, others)
		}
	}
	for want, f := range map[string]*Figure{
		"no colour": Scatter(points, nil).Colors("reed"), "1 colour for 2 classes": Scatter(points, classes).Colors("red"),
		"between 0 and 1": Scatter(points, nil).Ellipses(95), "three points": Scatter(xy(1, 2), nil).Ellipses(0.9),
		"Histogram": Pairs(mat.NewDense(2, 1, nil), nil), "no plane": Pairs(points, nil).XRange(0, 1),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAClassKeepsItsColourAmongPanels(t *testing.T) {
	var panels []*Figure
	for _, classes := range [][]string{{"a", "b"}, {"c", "d"}, {"b", "d"}, {"x", "y"}} {
		panels = append(panels, Scatter(xy(0, 0, 1, 1), classes))
	}
	Panels(panels...)
	style := func(panel, row int) chart.Style { return panels[panel].points.Styles[row] }
	four := slices.Compact(slices.Sorted(slices.Values([]chart.Style{style(0, 0), style(0, 1), style(1, 0), style(1, 1)})))
	if style(0, 1) != style(2, 0) || style(1, 1) != style(2, 1) || len(four) != 4 || style(3, 0) != 0 {
		t.Errorf("the styles are %v, and in the third panel %v", four, panels[2].points.Styles)
	}
}

// tickProbe learns which labels the x axis got.
type tickProbe []plot.Tick

func (p *tickProbe) Plot(_ draw.Canvas, plt *plot.Plot) { *p = plt.X.Tick.Marker.Ticks(0, 0) }

func manyNames(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("The autonomous prefecture that is known by the number ", i))
	}
	return names
}

func TestBarsNameEveryBar(t *testing.T) {
	for _, n := range []int{3, 31, 50, 120} {
		f, ticks := Bars(manyNames(n), make([]float64, n)), &tickProbe{}
		f.Plot().Add(ticks)
		if picture(t, f); len(*ticks) != n {
			t.Errorf("%d of %d bars have a name", len(*ticks), n)
		}
	}
	crowded := func() *Figure { return Bars(manyNames(120), make([]float64, 120)).Size(400, 300) }
	if samePicture(picture(t, crowded()), picture(t, crowded().Footnote(""))) {
		t.Error("names were skipped without a note")
	}
}

func TestALongLegendLeavesRoomForTheData(t *testing.T) {
	points := mat.NewDense(200, 2, nil)
	points.Apply(func(i, j int, _ float64) float64 { return float64(i * (j + 1) % 200) }, points)
	for _, f := range []*Figure{Scatter(points, manyNames(200)), Scatter(points, manyNames(200)).Size(500, 300)} {
		if s := surveyOf(t, f); s.inFrame().Rect.Dx() < s.Rect.Dx()*45/100 {
			t.Errorf("the data has %d of %d pixels", s.inFrame().Rect.Dx(), s.Rect.Dx())
		}
	}
}

func TestLanguage(t *testing.T) {
	t.Cleanup(func() { _ = Language("en") })
	if err := Language("zh"); err != nil || Scree([]float64{1}).Plot().Y.Label.Text != "方差贡献率" {
		t.Errorf("the label is not Chinese: %v", err)
	}
}
