package display

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"

	"github.com/eigenbook/eigenbook/display/internal/chart"
)

func cloud(n, cols int) (*mat.Dense, []int) {
	random := rand.New(rand.NewPCG(1, 2))
	X, classes := mat.NewDense(n, cols, nil), make([]int, n)
	for i := range n {
		classes[i] = i % 10
		for j := range cols {
			X.Set(i, j, random.NormFloat64()+4*math.Sin(float64(classes[i]*(j+1))))
		}
	}
	return X, classes
}

func TestMistakesNameTheirCause(t *testing.T) {
	two, nan := xy(0, 0, 1, 1), math.NaN()
	many, _ := cloud(1001, 2)
	anywhere := rule(func(_, _ float64) int { return 0 })
	for want, v := range map[string]any{
		"Scatter: the matrix is nil":          Scatter((*mat.Dense)(nil), nil),
		"draw a slice of it":                  Heatmap(hilbert{1 << 30}),
		"a figure of 1125899906842624 points": Scatter(hilbert{1 << 50}, nil),
		"use Lines or Histogram":              Bars(nil, make([]float64, 1e5)),
		"Heatmap: the matrix is nil":          Heatmap(nil),
		"the matrix is empty":                 Scatter(&mat.Dense{}, nil).Title("kept").Size(1, 1),
		"3 labels or values for 2 rows":       Scatter(two, []int{1, 2, 3}),
		"cannot colour by a string":           Scatter(two, "red"),
		"every row is NaN":                    Scatter(xy(nan, 1), nil),
		"more than 200 classes":               Scatter(many, namesOrNumbers(nil, 1001)),
		"rescale the values":                  Scatter(xy(-1.7e308, 0, 1.7e308, 1), nil),
		"2 columns; this figure needs 3":      Scatter3D(two, nil),
		"there is no row 5":                   Graph(two, [][]int{{1}, {5}}, nil),
		"1 list of neighbours for 2 rows":     Graph(two, [][]int{{1}}, nil),
		"got a *mat.Dense; want a []float":    Scree(two),
		"value 1 is NaN":                      Scree([]float64{1, nan}),
		"the result is nil":                   Biplot((*result)(nil), nil),
		"Loadings: got nil":                   Loadings(nil),
		"row 1, column b is NaN":              Correlation(Table(xy(1, 2, 3, nan, 4, 5), nil, []string{"a", "b"})),
		"the classifier is nil":               Regions(nil, two, nil),
		"reduce them to 2":                    Regions(anywhere, hilbert{3}, nil),
		"call Lines(nil, y)":                  Lines([]float64{1}),
		"1 x values for 2 y values":           Lines([]float64{1}, []float64{1, 2}),
		"2 values for 1 name":                 Bars([]string{"a"}, []float64{1, 2}),
		"cannot split by values":              Histogram([]float64{1}, []float64{1}),
		"2 rows, but the embedding has 3":     Shepard(two, hilbert{3}),
		"2 columns make no square image":      Images(two, 0),
		"not a PNG, JPEG or GIF":              Image([]byte("text")),
		"million pixels":                      Image(image.White),
		"panel 1: display: Strip":             Panels(Scatter(two, nil), Strip(nil, nil)),
		"got 0 figures":                       Panels(),
		"1 names for 2 rows":                  Explore(two, nil, []string{"a"}),
		"make one with plot.New":              &plot.Plot{},
		"this Figure is empty":                (*Figure)(nil).Title("x"),
		"Figure is empty: make one":           Figure{},
		"from 50 to 3000 pixels":              Scatter(two, nil).Size(6, 4),
		"larger Size":                         Scatter(two, []string{"a long name", "b"}).Size(60, 60),
		"1 names for 2 entries":               Scatter(two, []int{4, 5}).Legend("a"),
		"3 names for 2 axes":                  Scatter(two, nil).Axes("x", "y", "z"),
		"the lower first":                     Scatter(two, nil).XRange(1, 1),
		"a log axis from -1":                  Scatter(two, nil).XRange(-1, 1).LogX(),
		"or use Explore":                      Scatter(many, nil).Labels(namesOrNumbers(nil, 1001)...),
		"not coloured by value":               Scatter(two, nil).ColorRange(0, 1),
		"not three-dimensional":               Scatter(two, nil).View(0, 0),
		"no plane":                            Scatter3D(hilbert{3}, nil).HLine(0),
		"there is no row -1":                  Scatter(two, nil).Highlight(-1),
		"a coordinate is NaN":                 Scatter(two, nil).Arrow(0, 0, nan, 0, ""),
		"row 1 has 1 values":                  Table([][]float64{{1, 2}, {3}}, nil, nil),
		"1 names for 2 columns":               Heatmap(Table(two, nil, []string{"a"})),
	} {
		if _, err := Render(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestDrawingChangesNothingAndKeepsItsOwnData(t *testing.T) {
	X, classes := cloud(30, 2)
	values := mat.Col(nil, 0, X)
	f := Panels(Scatter(X, classes), Scatter(X, values), Lines(values, values), Histogram(values, classes), Heatmap(X), Image(X))
	before := picture(t, f)
	X.Zero()
	clear(classes)
	clear(values)
	if !samePicture(before, picture(t, f)) {
		t.Error("the second drawing differs")
	}
}

// A few points are filled as shapes, and many are stamped: both must land where
// gonum's axes say.
func TestPointsLieWhereTheAxesSay(t *testing.T) {
	for _, n := range []int{3, 5000} {
		X, classes := mat.NewDense(n, 2, nil), make([]int, n)
		for i := range n {
			classes[i] = i % 3
			X.SetRow(i, [][]float64{{-3, 1}, {2, 5}, {4, -2}}[i%3])
		}
		s := surveyOf(t, Scatter(X, classes))
		if !isBluish(s.colorAt(-3, 1)) || !isYellowy(s.colorAt(2, 5)) || !isReddish(s.colorAt(4, -2)) || isInk(s.colorAt(0, 0)) {
			t.Errorf("%d points are misplaced", n)
		}
	}
}

func TestValuesRunFromPurpleToYellow(t *testing.T) {
	s := surveyOf(t, Scatter(xy(0, 0, 1, 1, 2, 0), []float64{10, 20, math.NaN()}))
	if low, high, none := s.colorAt(0, 0), s.colorAt(1, 1), s.colorAt(2, 0); low.G > 40 || !isYellowy(high) || isColored(none) || !isInk(none) {
		t.Error(low, high, none)
	}
}

func TestClassesKeepTheirLookAndNameWhenOneIsAbsent(t *testing.T) {
	f := Scatter(xy(0, 0, 1, 1), []uint8{2, 0}).Legend("a", "b", "c")
	if want := []chart.Entry{{Name: "a", Style: 0}, {Name: "c", Style: 2}}; !slices.Equal(f.chart.Legend.Entries, want) {
		t.Error(f.chart.Legend.Entries)
	}
}

func TestHeatmapRowsMatchTheirNames(t *testing.T) {
	for _, n := range []int{3, 100, 2500} { // tiles, pixels, averaged blocks
		m := mat.NewDense(n, 2, nil)
		for i := range n / 3 {
			m.Set(i, 1, 1)
			m.Set(n-1-i, 0, -1)
		}
		f := Heatmap(Table(m, namesOrNumbers(nil, n), nil))
		s := surveyOf(t, f)
		first, last := float64(n/6), float64(n-1-n/6)
		if !isReddish(s.colorAt(1.4, first)) || !isBluish(s.colorAt(0.4, last)) || s.y(first) < s.y(last) {
			t.Errorf("%d rows: row 0 is not at the top with its own values", n)
		}
		if tick := f.Plot().Y.Tick.Marker.Ticks(0, 1)[0]; tick != (plot.Tick{Value: 0, Label: "0"}) {
			t.Error(tick)
		}
	}
}

func TestCorrelationsAgreeWithGonum(t *testing.T) {
	X, _ := cloud(50, 4)
	var want mat.SymDense
	stat.CorrelationMatrix(&want, X, nil)
	X.Apply(func(_, _ int, v float64) float64 { return v + 1e6 }, X)
	X.SetCol(3, slices.Repeat([]float64{0.1}, 50))
	got, err := correlations(t.Context(), X)
	if err != nil || !mat.EqualApprox(got.(*mat.Dense).Slice(0, 3, 0, 3), want.SliceSym(0, 3), 1e-9) || !math.IsNaN(got.At(0, 3)) {
		t.Errorf("%v, %v", mat.Formatted(got), err)
	}
	if !samePicture(picture(t, Correlation(&want)), picture(t, Heatmap(&want).ColorRange(-1, 1))) {
		t.Error("a table of correlations was correlated again")
	}
}

func TestRegionsFollowTheClassifier(t *testing.T) {
	disc := rule(func(x, y float64) int {
		if math.Hypot(x-1, y-1) < 1 {
			return 7
		}
		return 0
	})
	f := Regions(disc, xy(-3, -3, 3, 3), []int{0, 0})
	s := surveyOf(t, f)
	for turn := 0.0; turn < 6.3; turn += 0.1 {
		sin, cos := math.Sincos(turn)
		if in, out := s.colorAt(1+0.97*cos, 1+0.97*sin), s.colorAt(1+1.03*cos, 1+1.03*sin); !isYellowy(in) || !isBluish(out) {
			t.Fatalf("at angle %.1f the boundary has %v inside and %v outside", turn, in, out)
		}
	}
	if entries := f.chart.Legend.Entries; len(entries) != 2 || entries[1].Name != "7" {
		t.Error("the class that only the classifier knows is not in", entries)
	}
}

func TestScreeStacksItsShares(t *testing.T) {
	s := surveyOf(t, Scree(result{}))
	if !isBluish(s.colorAt(1, 0.48)) || !isBluish(s.colorAt(2, 0.29)) || isColored(s.colorAt(2, 0.32)) || !isYellowy(s.colorAt(2, 0.8)) {
		t.Error("want bars to 0.5 and 0.3, and a step at 0.8")
	}
}

func TestBiplotArrowsShareOneScale(t *testing.T) {
	f := Biplot(result{}, nil)
	a, b := f.labels.Items[0], f.labels.Items[1]
	if a.Text != "a" || a.Y != 0 || b.Text != "b" || b.Y != -a.X/2 || f.Plot().X.Label.Text != "PC1 (50.0%)" {
		t.Error(f.labels.Items, f.Plot().X.Label.Text)
	}
}

func TestHistogramCounts(t *testing.T) {
	// As numpy.histogram counts them: the last bin holds its right edge.
	f := Histogram([]float64{0, 1, 1, 2, 3, 4, math.NaN()}, []string{"a", "a", "b", "a", "a", "a", "b"}).Bins(4)
	if a, b := f.histogram.layers[0].Heights, f.histogram.layers[1].Heights; !slices.Equal(a, []float64{1, 1, 1, 2}) || !slices.Equal(b, []float64{0, 1, 0, 0}) {
		t.Error(a, b)
	}
	if got := Histogram([]float64{1, 2, 2, 3, 5}, nil).histogram.layers[0].Heights; !slices.Equal(got, []float64{1, 2, 1, 0, 1}) {
		t.Error("whole numbers are counted as", got)
	}
	for _, n := range []int{1, 2, 1000} {
		X, _ := cloud(n, 1)
		if total := floats.Sum(Histogram(X.RawMatrix().Data, nil).histogram.layers[0].Heights); total != float64(n) {
			t.Errorf("%g of %d values are counted", total, n)
		}
	}
}

func TestShepardTakesPointsOrDistances(t *testing.T) {
	line := mat.NewDense(3, 1, []float64{0, 3, 4})
	for _, X := range []mat.Matrix{xy(0, 0, 3, 0, 0, 4), mat.NewSymDense(3, []float64{0, 3, 4, 3, 0, 5, 4, 5, 0})} {
		if p := Shepard(X, line).points; !slices.Equal(p.X, []float64{3, 4, 5}) || !slices.Equal(p.Y, []float64{3, 4, 1}) {
			t.Error(p.X, p.Y)
		}
	}
}

func TestGraphJoinsNeighborsOnce(t *testing.T) {
	f := Graph(xy(0, 0, 2, 0, 2, 2), [][]int{{0, 1}, {0}, {1}}, nil)
	s := surveyOf(t, f)
	near := func(x, y float64) bool {
		return isInk(s.colorAt(x, y)) || isInk(s.colorAt(x+0.003, y+0.003)) || isInk(s.colorAt(x-0.003, y-0.003))
	}
	if !near(1, 0) || !near(2, 1) || near(1, 1) || !strings.HasSuffix(f.String(), "2 edges") {
		t.Error(f)
	}
}

func TestNearPointsHideFarOnes(t *testing.T) {
	for azimuth, front := range map[float64]func(color.RGBA) bool{0: isYellowy, 180: isBluish} {
		f := Scatter3D(mat.NewDense(2, 3, []float64{-1, 0, 0, 1, 0, 0}), []int{0, 1}).View(azimuth, 0)
		if c := surveyOf(t, f).colorAt(0, 0); !front(c) {
			t.Errorf("from %g degrees the middle is %v", azimuth, c)
		}
	}
}

func TestLongLineKeepsItsSpikes(t *testing.T) {
	y := make([]float64, 200_000)
	y[123_456] = 1
	if c := surveyOf(t, Lines(nil, y)).colorAt(123_456, 0.9); !isBluish(c) {
		t.Error("the spike is", c)
	}
}

func TestImagesAreReadLineByLine(t *testing.T) {
	for _, f := range []*Figure{Images(mat.NewDense(1, 6, []float64{1, 1, 0, 1, 1, 1}), 3), Image(mat.NewDense(2, 3, []float64{1, 1, 0, 1, 1, 1}))} {
		img := picture(t, f)
		if b, _ := find(img, isInk); b.Min.X < img.Rect.Dx()/2 || b.Max.Y > img.Rect.Dy()*11/20 || math.Abs(float64(b.Dx()-b.Dy())) > 2 {
			t.Errorf("%v: the black square is at %v of %v", f, b, img.Rect)
		}
	}
}

func TestPanelsShareALegendOnlyIfItIsTheSame(t *testing.T) {
	points := xy(0, 0, 1, 1)
	keys := func(second []string) int {
		_, n := find(picture(t, Panels(Scatter(points, []string{"a", "b"}), Scatter(points, second)).XRange(5, 6)), isBluish)
		return n
	}
	if one, two := keys([]string{"b", "a"}), keys([]string{"a", "c"}); one == 0 || two < one*3/2 {
		t.Errorf("%d and %d pixels of blue keys", one, two)
	}
}

func TestSave(t *testing.T) {
	X, classes := cloud(20_000, 2)
	f, dir := Scatter(X, classes).Title("方差 <&>").Size(384, 288), t.TempDir()
	save := func(name string) []byte {
		path := filepath.Join(dir, name)
		err := f.Save(path)
		file, readErr := os.ReadFile(path)
		if err != nil || readErr != nil || len(file) > 1.5e6 {
			t.Fatal(name, len(file), err, readErr)
		}
		return file
	}
	file := save("a.PNG")
	if img, err := png.Decode(bytes.NewReader(file)); err != nil || img.Bounds().Size() != image.Pt(1200, 900) {
		t.Error("want 4 × 3 inches at 300 dpi:", err)
	}
	if !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) { // 11811 to the metre
		t.Error("the density is not recorded")
	}
	for svg := xml.NewDecoder(bytes.NewReader(save("a.svg"))); ; {
		if _, err := svg.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	if pdf := save("a.pdf"); !bytes.HasPrefix(pdf, []byte("%PDF")) || !bytes.Contains(pdf, []byte("/MediaBox [0 0 288.00 216.00]")) {
		t.Error("want a PDF page of 4 × 3 inches")
	}
	if page := save("a.html"); !bytes.Contains(page, []byte("<title>方差 &lt;&amp;&gt;")) {
		t.Errorf("%.200s", page)
	}
}

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	good, dir := Scatter(xy(0, 0), nil), t.TempDir()
	for name, save := range map[string]func(string) error{
		"bad.png":       Scatter(nil, nil).Save,
		"small.pdf":     Scatter(xy(0, 0), nil).Size(50, 50).Save,
		"data.csv":      good.Save,
		"cancelled.svg": func(path string) error { return good.SaveContext(cancelled, path) },
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := save(path)
		if file, _ := os.ReadFile(path); err == nil || string(file) != "old" {
			t.Errorf("%s: %v, and the file holds %.10q", name, err, file)
		}
	}
}

func BenchmarkScatter(b *testing.B) {
	for name, n := range map[string]int{"150": 150, "1500": 1500, "70000": 70_000, "1000000": 1_000_000} {
		X, classes := cloud(n, 2)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				render(b, Scatter(X, classes))
			}
		})
	}
}

func TestScreeDrawsEigenvaluesAsShares(t *testing.T) {
	if !samePicture(picture(t, Scree([]float64{6, 2}).Footnote("")), picture(t, Scree([]float64{300, 100}).Footnote(""))) {
		t.Error("the picture depends on the eigenvalues' unit")
	}
	if top := Scree([]float64{0.3, 0.2}).Plot().Y.Max; top > 0.6 {
		t.Errorf("shares that add up to 0.5 are drawn up to %g", top)
	}
}

func TestFootnoteReplacesTheFiguresOwn(t *testing.T) {
	clean := func() *Figure { return Scatter(xy(1, 2, 3, 4), nil) }
	gappy := func() *Figure { return Scatter(xy(1, 2, 3, 4, math.NaN(), 0), nil) }
	for name, c := range map[string]struct {
		a, b *Figure
		same bool
	}{
		"removed":  {gappy().Footnote(""), clean(), true},
		"replaced": {gappy().Footnote("来源"), clean().Footnote("来源"), true},
		"drawn":    {clean().Footnote("a"), clean().Footnote("b"), false},
		"panels":   {Panels(clean(), clean()).Footnote("a"), Panels(clean(), clean()).Footnote("b"), false},
	} {
		if samePicture(picture(t, c.a), picture(t, c.b)) != c.same {
			t.Errorf("%s: want the same picture to be %v", name, c.same)
		}
	}
}
