package display

import (
	"errors"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

type poem struct{}

func (poem) HTML() string     { return "<i>rose</i>" }
func (poem) Markdown() string { return "*rose*" }
func (poem) String() string   { return "rose" }

type report struct{}

func (*report) Tables() []labeled.Table {
	return []labeled.Table{labeled.Columns("Sizes", []string{"a", "b"}, labeled.Column{Name: "n", Values: []float64{1, 2}}), {Title: "Fit", Notes: []string{"Good."}}}
}

// hilbert is a matrix with no storage, as a cell might define one.
type hilbert struct{ n int }

func (h hilbert) Dims() (int, int)    { return h.n, h.n }
func (h hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h hilbert) T() mat.Matrix       { return h }

type broken struct{ hilbert }

func (broken) At(int, int) float64 { panic("no such element") }

func TestRenderChoosesForms(t *testing.T) {
	for _, c := range []struct {
		value      any
		text, mime string
		rich       string
	}{
		{nil, "<nil>", "", ""},
		{(*mat.Dense)(nil), "<nil>", "", ""},
		{(*plot.Plot)(nil), "<nil>", "", ""},
		{(*report)(nil), "<nil>", "", ""},
		{(*TitledMatrix)(nil), "<nil>", "", ""},
		{[]float64{1, 2.5}, "[1 2.5]", "", ""},
		{errors.New("bad"), "bad", "", ""},
		{&mat.Dense{}, "0 rows × 0 columns", mimeHTML, "0 rows"},
		{&mat.VecDense{}, "0 rows × 0 columns", mimeHTML, "0 rows"},
		{*xy(1, 2), "   0  1\n0  1  2", mimeHTML, "<td>2</td>"},
		{hilbert{2}, "        0       1\n0  1.0000  0.5000\n1  0.5000  0.3333", mimeHTML, "<td>0.3333</td>"},
		{Table([]float64{math.Pi}, []string{"π"}, []string{"值"}).Title("T"), "T\n       值\nπ  3.1416", mimeHTML, "<th>值</th>"},
		{report{}, "Sizes\n   n\na  1\nb  2\n\nFit\nGood.", mimeHTML, "Good."},
		{poem{}, "rose", mimeHTML, "<i>rose</i>"},
		{poem{}, "rose", mimeMarkdown, "*rose*"},
		{Markdown("# A"), "# A", mimeMarkdown, "# A"},
		{HTML("<hr>"), "<hr>", mimeHTML, "<hr>"},
		{SVG("<svg/>"), "<svg/>", mimeSVG, "<svg/>"},
		{LaTeX(`a \\[2pt] \$`), `$$a \\[2pt] \$$$`, mimeLaTeX, `$$a`},
		{LaTeX("$x$"), "$x$", mimeLaTeX, "$x$"},
		{plot.New(), "Plot", mimePNG, "\x89PNG"},
	} {
		bundle := render(t, c.value)
		if bundle[0].MIME != mimeText || string(bundle[0].Data) != c.text {
			t.Errorf("%T: text is %q, want %q", c.value, bundle[0].Data, c.text)
		}
		if !strings.Contains(form(bundle, c.mime), c.rich) || c.mime == "" && len(bundle) > 1 {
			t.Errorf("%T: want %q as %q in %v", c.value, c.rich, c.mime, bundle)
		}
	}
}

func TestHugeMatrixIsReadOnlyAtItsEdges(t *testing.T) {
	html := form(render(t, hilbert{1 << 30}), mimeHTML)
	if len(html) > 5000 || !strings.Contains(html, "1073741824 rows × 1073741824 columns") {
		t.Errorf("got %d bytes: %s", len(html), html)
	}
}

func TestPanicBecomesError(t *testing.T) {
	for _, v := range []any{broken{hilbert{2}}, Scatter(broken{hilbert{2}}, nil)} {
		if _, err := Render(v); err == nil || !strings.Contains(err.Error(), "no such element") {
			t.Errorf("%T: got %v", v, err)
		}
	}
}

func TestImageIsShownPixelForPixel(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 2, 1))
	img.SetRGBA(0, 0, color.RGBA{1, 2, 3, 255})
	img.SetRGBA(1, 0, color.RGBA{4, 5, 6, 255})
	if !samePicture(picture(t, img), img) {
		t.Error("the pixels changed")
	}
}

func TestPicturesHaveTwoPixelsToEachOnScreen(t *testing.T) {
	f := Scatter(xy(0, 0, 1, 1), nil).Size(301, 202)
	if content := render(t, f)[1]; content.Width != 301 || content.Height != 202 {
		t.Errorf("shown at %d × %d", content.Width, content.Height)
	}
	if size := picture(t, f).Rect.Size(); size != image.Pt(602, 404) {
		t.Errorf("drawn at %v", size)
	}
}
