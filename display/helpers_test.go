package display

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func xy(values ...float64) *mat.Dense { return mat.NewDense(len(values)/2, 2, values) }

func form(bundle lang.Bundle, mime string) string {
	for _, content := range bundle {
		if content.MIME == mime {
			return string(content.Data)
		}
	}
	return ""
}

func render(t testing.TB, v any) lang.Bundle {
	t.Helper()
	bundle, err := Render(v)
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

func picture(t testing.TB, v any) *image.RGBA {
	t.Helper()
	if f, ok := v.(*Figure); ok && f.Err() == nil && testing.Short() { // PNG is slow under the race detector
		img, err := f.drawing().Image(t.Context(), screenDPI)
		if err != nil {
			t.Fatal(err)
		}
		return img
	}
	img, err := png.Decode(strings.NewReader(form(render(t, v), mimePNG)))
	if err != nil {
		t.Fatal(err)
	}
	return img.(*image.RGBA)
}

func samePicture(a, b *image.RGBA) bool { return a.Rect == b.Rect && bytes.Equal(a.Pix, b.Pix) }

// find returns the bounds and the number of the pixels that match.
func find(img *image.RGBA, match func(color.RGBA) bool) (bounds image.Rectangle, n int) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if match(img.RGBAAt(x, y)) {
				bounds, n = bounds.Union(image.Rect(x, y, x+1, y+1)), n+1
			}
		}
	}
	return bounds, n
}

func isInk(c color.RGBA) bool     { return min(c.R, c.G, c.B) < 250 }
func isColored(c color.RGBA) bool { return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) > 60 }
func isBluish(c color.RGBA) bool  { return int(c.B) > int(c.R)+20 }
func isYellowy(c color.RGBA) bool { return int(c.G) > int(c.B)+20 }
func isReddish(c color.RGBA) bool { return int(c.R) > int(c.G)+60 && c.G < 110 }

// probe is a plotter that learns where gonum puts data on the picture.
type probe struct {
	x, y  func(float64) vg.Length
	frame vg.Rectangle
}

func (p *probe) Plot(c draw.Canvas, plt *plot.Plot) {
	p.x, p.y = plt.Transforms(&c)
	p.frame = c.Rectangle
}

// survey is a drawn figure whose pixels can be looked up by data coordinates.
type survey struct {
	*image.RGBA
	probe
}

func surveyOf(t testing.TB, f *Figure) *survey {
	t.Helper()
	s := &survey{}
	f.Plot().Add(&s.probe)
	s.RGBA = picture(t, f)
	return s
}

func (s *survey) pixel(p vg.Point) image.Point {
	return image.Pt(int(p.X.Dots(screenDPI)), s.Rect.Dy()-1-int(p.Y.Dots(screenDPI)))
}

func (s *survey) colorAt(x, y float64) color.RGBA {
	p := s.pixel(vg.Point{X: s.x(x), Y: s.y(y)})
	return s.RGBAAt(p.X, p.Y)
}

// inFrame returns the part of the picture that holds the data.
func (s *survey) inFrame() *image.RGBA {
	return s.SubImage(image.Rectangle{s.pixel(s.frame.Min), s.pixel(s.frame.Max)}.Canon()).(*image.RGBA)
}

// result is a linear method's result with three variables.
type result struct{}

func (result) Spectrum() labeled.Spectrum { return labeled.Spectrum{Shares: []float64{0.5, 0.3}} }

func (result) Axes() labeled.Axes {
	return labeled.Axes{Scores: xy(-2, -2, 2, 2, 2, -2), Loadings: xy(1, 0, 0, -0.5, -0.3, 0.3),
		Variables: []string{"a", "b", "c"}, Components: []string{"PC1", "PC2"}, Shares: []float64{0.5, 0.3}}
}

// rule is a classifier given by a function.
type rule func(x, y float64) int

func (r rule) Predict(X mat.Matrix) ([]int, error) {
	rows, _ := X.Dims()
	classes := make([]int, rows)
	for i := range classes {
		classes[i] = r(X.At(i, 0), X.At(i, 1))
	}
	return classes, nil
}

// recorder is a frontend that keeps what it is given.
type recorder struct {
	mu     sync.Mutex
	events []event
}

type event struct{ kind, id, text string }

func record(ctx context.Context) (context.Context, *recorder) {
	r := &recorder{}
	return WithFrontend(ctx, r), r
}

func (r *recorder) add(e event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
}

func (r *recorder) Write(_ lang.Stream, text []byte)              { r.add(event{"write", "", string(text)}) }
func (r *recorder) Display(b lang.Bundle, id string)              { r.add(event{"display", id, form(b, mimeText)}) }
func (r *recorder) Clear(bool)                                    { r.add(event{kind: "clear"}) }
func (r *recorder) Input(context.Context, string) (string, error) { return "", nil }

func (r *recorder) Update(b lang.Bundle, id string) {
	kind := "update"
	if b.Spent() {
		kind = "spent"
	}
	r.add(event{kind, id, form(b, mimeText)})
}
