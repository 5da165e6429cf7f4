package display

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

func plainPlot(t *testing.T, title string) *plot.Plot {
	t.Helper()
	line, err := plotter.NewLine(plotter.XYs{{X: 0, Y: 0}, {X: 69, Y: 1}})
	if err != nil {
		t.Fatal(err)
	}
	p := plot.New()
	p.Title.Text, line.Color = title, color.RGBA{B: 255, A: 255}
	p.Add(line)
	return p
}

func TestEveryCharacterOfATitleIsDrawn(t *testing.T) {
	const unknown = "\U0010FFFD"
	for name, titled := range map[string]func(string) *Figure{
		"figure": func(s string) *Figure { return Scatter(xy(0, 0, 1, 1), nil).Title(s) },
		"gonum":  func(s string) *Figure { return FromPlot(plainPlot(t, s)) },
	} {
		draw := func(title string) *image.RGBA { return picture(t, titled(title).Size(140, 140)) }
		blank, box := draw(" "), draw(unknown)
		if samePicture(blank, box) {
			t.Errorf("%s: a character that no font has vanishes", name)
		}
		for _, char := range "累计方差λ₁Xᵀ" {
			if got := draw(string(char)); samePicture(got, blank) || samePicture(got, box) {
				t.Errorf("%s: %c is not drawn", name, char)
			}
		}
	}
}

func TestUseFontsReachesGonumsOwnFiles(t *testing.T) {
	handler, font := plot.DefaultTextHandler, plot.DefaultFont
	defer func() { plot.DefaultTextHandler, plot.DefaultFont, plotter.DefaultFont = handler, font, font }()
	UseFonts()
	svg := func(title string) string {
		var file strings.Builder
		if w, err := plainPlot(t, title).WriterTo(200, 200, "svg"); err != nil {
			t.Fatal(err)
		} else if _, err := w.WriteTo(&file); err != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	if got := svg("方"); got == svg("差") || strings.Contains(got, "<text") {
		t.Error("Chinese text is not drawn as outlines")
	}
}

func TestCircleIsRoundOnAnyCanvas(t *testing.T) {
	circle := mat.NewDense(200, 2, nil)
	for i := range 200 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 100)
		circle.SetRow(i, []float64{1000 + cos, sin})
	}
	for name, f := range map[string]*Figure{
		"wide":   Scatter(circle, nil).Size(900, 300),
		"tall":   Scatter(circle, nil).Size(300, 700).Title("A title"),
		"ranged": Scatter(circle, nil).XRange(990, 1002).Size(700, 500),
		"named":  Scatter(Table(circle, nil, []string{"x", "y"}), nil).Size(900, 300),
		"panel":  Panels(Scatter(circle, nil)).Size(900, 300),
	} {
		if b, _ := find(picture(t, f), isColored); b.Dx() < 100 || math.Abs(float64(b.Dx()-b.Dy())) > 2 {
			t.Errorf("%s: the circle is %v pixels", name, b.Size())
		}
	}
}

func TestVariablesInDifferentUnitsFillTheFrame(t *testing.T) {
	s := surveyOf(t, Scatter(Table(xy(20, 30_000, 60, 90_000), nil, []string{"age", "income"}), nil))
	frame := s.inFrame()
	if b, _ := find(frame, isColored); b.Dx() < frame.Rect.Dx()*8/10 || b.Dy() < frame.Rect.Dy()*8/10 {
		t.Errorf("the points take %v of %v", b, frame.Rect)
	}
}

func TestLegendHidesNoPoint(t *testing.T) {
	const side = 12
	grid, classes := mat.NewDense(side*side, 2, nil), make([]int, side*side)
	for i := range classes {
		grid.SetRow(i, []float64{float64(i % side), float64(i / side)})
		classes[i] = i % 3
	}
	s := surveyOf(t, Scatter(grid, classes).Legend("a long first name", "second", "third").EqualAxes(false))
	for i, class := range classes {
		if c := s.colorAt(grid.At(i, 0), grid.At(i, 1)); ![]func(color.RGBA) bool{isBluish, isYellowy, isReddish}[class](c) {
			t.Errorf("point %d of class %d is %v", i, class, c)
		}
	}
	beside := s.SubImage(image.Rect(s.inFrame().Rect.Max.X, 0, s.Rect.Dx(), s.Rect.Dy())).(*image.RGBA)
	if _, n := find(beside, isReddish); n == 0 {
		t.Error("there is no legend beside the frame")
	}
}

func checkClearBorder(t *testing.T, name string, img *image.RGBA) {
	t.Helper()
	if b, _ := find(img, isInk); b.Empty() || !b.In(img.Rect.Inset(2)) {
		t.Errorf("%s: ink covers %v of %v", name, b, img.Rect)
	}
}

func TestLineHasAMargin(t *testing.T) {
	checkClearBorder(t, "gonum", picture(t, plainPlot(t, "累计方差")))
	s := surveyOf(t, Lines([]float64{0, 69}, []float64{0, 1}))
	checkClearBorder(t, "Lines", s.RGBA)
	if b, _ := find(s.RGBA, isBluish); !b.In(s.inFrame().Rect.Inset(10)) {
		t.Errorf("the line takes %v of %v", b, s.inFrame().Rect)
	}
}

func TestDegenerateDataIsDrawn(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, points := range map[string]*mat.Dense{
		"one point": xy(3, 4),
		"origin":    xy(0, 0),
		"all equal": xy(7, 7, 7, 7, 7, 7),
		"flat":      xy(0, 1e-17, 5, -1e-17),
		"NaN":       xy(1, 2, nan, 0, 3, inf, 2, 1),
		"far":       xy(1e15, 1e15, 1e15+1, 1e15+2),
		"huge":      xy(-1e300, 1e300, 1e300, 0),
		"tiny":      xy(1e-200, 0, 3e-200, 1e-200),
		"denormal":  xy(5e-324, 0, 0, 1e-320),
	} {
		s := surveyOf(t, Scatter(points, nil))
		if c := s.colorAt(points.At(0, 0), points.At(0, 1)); !isBluish(c) {
			t.Errorf("%s: the first point is %v", name, c)
		}
		checkClearBorder(t, name, s.RGBA)
	}
	if notes := Scatter(xy(1, 2, nan, 0, 3, inf), nil).chart.Notes; len(notes) != 1 || !strings.Contains(notes[0], "2 rows") {
		t.Errorf("missing rows are noted as %q", notes)
	}
}

func TestFortyClassesLookDifferent(t *testing.T) {
	points, names := mat.NewDense(40, 2, nil), make([]string, 40)
	for i := range names {
		points.SetRow(i, []float64{float64(i % 8), float64(i / 8)})
		names[i] = fmt.Sprint("class ", i)
	}
	f, looks := Scatter(points, names), map[string]bool{}
	for i, entry := range f.chart.Legend.Entries {
		if entry.Name != names[i] {
			t.Errorf("entry %d is %q", i, entry.Name)
		}
		looks[fmt.Sprint(entry.Style.Color(), entry.Style.Marker(f.size, 1))] = true
	}
	if len(looks) != 40 {
		t.Errorf("%d looks", len(looks))
	}
	checkClearBorder(t, "40 classes", picture(t, f))
}

// Whatever the data, names and size, a figure is drawn whole or is refused for
// want of room.
func TestNothingIsCutOff(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	name := func() string {
		return strings.Repeat([]string{"W", "方", "ab "}[random.IntN(3)], 1+random.IntN(1<<random.IntN(8)))
	}
	trials := 52
	if testing.Short() {
		trials = 13
	}
	for trial := range trials {
		n, scale := 2+random.IntN(30), math.Pow10(random.IntN(17)-8)
		X, names, classes := mat.NewDense(n, 3, nil), make([]string, n), make([]string, n)
		for i := range n {
			X.SetRow(i, []float64{scale * random.NormFloat64(), scale * (100 + random.NormFloat64()), scale * random.Float64()})
			names[i] = name()
			classes[i] = names[random.IntN(min(i+1, 5))]
		}
		column := mat.Col(nil, 1, X)
		makers := []func() *Figure{
			func() *Figure { return Scatter(X, classes).Labels(names...) },
			func() *Figure { return Scatter(X, column) },
			func() *Figure { return Scatter3D(X, classes).View(360*random.Float64(), 160*random.Float64()-80) },
			func() *Figure { return Strip(X, classes) },
			func() *Figure { return Heatmap(Table(X, names, nil)) },
			func() *Figure { return Heatmap(Table(X.T(), nil, names)) },
			func() *Figure { return Bars(names, column) },
			func() *Figure { return Histogram(column, classes) },
			func() *Figure { return Lines(nil, column, column).LogY() },
			func() *Figure { return Images(X, 1).Labels(names...) },
			func() *Figure { return Image(X) },
			func() *Figure { return Panels(Scatter(X, classes), Strip(X, classes).Title(name())) },
			func() *Figure { return Panels(Scatter3D(X, column), Shepard(X, X), Scree(column)) },
		}
		f := makers[trial%len(makers)]().Title(name()).Axes(name(), name()).LegendTitle(name())
		resized := trial/len(makers)%2 == 1
		if resized {
			f.Size(150+random.IntN(500), 150+random.IntN(300))
		}
		img, err := f.drawing().Image(t.Context(), screenDPI)
		if err == nil {
			checkClearBorder(t, fmt.Sprint("trial ", trial), img)
		} else if !resized || !strings.Contains(err.Error(), "larger Size") {
			t.Errorf("trial %d: %v", trial, err)
		}
	}
}
