package assist

import (
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/library"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

type withoutTwins struct{ *library.Library }

func (withoutTwins) Twin(*types.Func) *types.Func { return nil }

const earlierCell = `
// Point is a place.
type Point struct {
	// X runs east.
	X, Y float64
	hidden int
}
// Norm is the distance from home.
func (p Point) Norm() float64 { return 0 }
func (p *Point) Move() {}
type Named struct { Point; Name string }
const limit = 3
wine := datasets.Wine()
points := []Named{}
数据 := Point{}
`

func newAssistant(t testing.TB) *Assistant {
	fset := token.NewFileSet()
	lib := library.New(fset)
	const own = "github.com/eigenbook/eigenbook/stdlib/"
	scope := check.NewScope(fset, withoutTwins{lib}, []string{"fmt", "math", "gonum.org/v1/gonum/mat", own + "dimred", own + "datasets"})
	cell, err := scope.Check(check.Request{Source: check.Source{Name: "In[1]", Text: earlierCell}})
	if err != nil {
		t.Fatal(err)
	}
	scope.Commit(cell)
	for step := range cell.Steps {
		scope.Bind(cell, step)
	}
	return &Assistant{Scope: scope, Library: lib}
}

// atCursor splits a cell in which ‸ marks the cursor, or else its end does.
func atCursor(marked string) (code string, cursor int) {
	before, after, _ := strings.Cut(marked, "‸")
	return before + after, len(before)
}

// Each cell lists all of its candidates, or after "..." some, and some with a
// minus sign that must be absent.
var completions = map[string]string{
	"/* 主成分 😀 */ dimred.P":               "... PCA PCAOptions -TSNE",
	"dimred.tsneo":                       "TSNEOptions",
	"数据.":                                "Move Norm X Y hidden",
	"数":                                  "数据",
	"Point{}.":                           "Norm X Y hidden",
	"Point.":                             "Norm",
	"points[0].":                         "Move Name Norm Point X Y hidden",
	"wine.X.Di":                          "... Dims",
	"wine.":                              "... X Y Labels",
	"mat.NewDense(1, 1, nil).":           "... Mul -mat -capRows",
	"fmt.Println(math.Sqr‸, 2)":          "Sqrt Sqrt2 SqrtE SqrtPhi SqrtPi",
	"math.Sqr‸tPi":                       "Sqrt Sqrt2 SqrtE SqrtPhi SqrtPi",
	"数据.‸\nfmt.Println(1)":               "Move Norm X Y hidden",
	"数据.\n\tN":                           "Norm",
	"l":                                  "len limit",
	"fo":                                 "for",
	"for‸":                               "for",
	"strings.NewRep":                     "NewReplacer",
	"import s \"sort\"\ns.Ints":          "Ints IntsAreSorted",
	"import \"sort\"\nso":                "sort",
	"import \"math/rand/v2\"\nrand.IntN": "IntN",
	"import m \"sort\"\nimport fmt \"sort\"\nfmt.Ints":             "Ints IntsAreSorted",
	"mat := 数据\nmat.N":                                             "Norm",
	"wine := 数据\nwine := &wine\nwine.M":                            "Move",
	"pca, err := dimred.PCA(wine.X, 2, nil)\npca.Emb":              "Embedding",
	"pca, err := dimred.PCA(wine.X)\npca.Emb":                      "Embedding",
	"for i, p := range points {\n\tif p.N":                         "Name Norm",
	"for i, p := range points {\n\tfmt.Println(p.N‸\n}":            "Name Norm",
	"for _, p := range points[0].N":                                "Name Norm",
	"for i := 0; i < 数据.N":                                         "Norm",
	"for i := 数据.N":                                                "Norm",
	"if v := 数据; v.N":                                              "Norm",
	"switch v := any(1).(type) {\ncase Point:\n\tv.N":              "Norm",
	"switch {\ncase 数据.N":                                          "Norm",
	"defer 数据.M":                                                   "Move",
	"go func(inner Point) {\n\tinner.M":                            "Move",
	"func f(alpha int) {\n\talps := 1\n\talp‸\n\talpine := 2\n}":   "alpha alps",
	"func f() {\n\tinner := 1\n}\ninn":                             "",
	"total := 数据\nfunc f() { total.N":                              "Norm",
	"total := 1\nfunc f() { tot":                                   "total",
	"func (p Named) Draw() {\n\tp.Na":                              "Name",
	"func f(m mat.Dens":                                            "... Dense",
	"func F[T interface{ Len() int }](v T) { v.":                   "Len",
	"type Box struct{ Side int }\nfunc (b Box) Size() {}\nBox{}.S": "Side Size",
	"type Point struct{ Z int }\nPoint{}.":                         "Z",
	"later().N‸ + (\nfunc later() Point { return Point{} }":        "Norm",
	"a := := 1\nb := 数据\n)\nb.N":                                   "Norm",
	"x := 1 2 3 数据.N":                                              "Norm",
	"package main\nimport \"os\"\nfunc main() {\n\tos.Getw":        "Getwd",
	"dimred.TSNE(wine.X, 2, &dimred.TSNEOptions{Perp":              "Perplexity",
	"Point{":                           "X Y hidden",
	"Point{X: 1, ‸}":                   "Y hidden",
	"[]*Point{{\n\tY: 1,\n\t":          "X hidden",
	"Point{X: lim":                     "limit",
	"Point{1, ":                        "... limit -Y",
	"import \"encoding/js":             "encoding/json",
	"import (\n\"fmt\"\n\"distu‸\"\n)": "gonum.org/v1/gonum/stat/distuv",
	"import \"fmt\"\nf(\"assist_t":     "assist_test.go",
	"f(\"../assist/assist_t":           "assist_test.go",
	"// dimred.P":                      "",
	"/* dimred.P":                      "",
	"x := 1.":                          "",
	"nothing.":                         "",
}

func TestComplete(t *testing.T) {
	a := newAssistant(t)
	for marked, want := range completions {
		code, cursor := atCursor(marked)
		found := a.Complete(code, cursor)
		var got []string
		for _, c := range found.Candidates {
			got = append(got, c.Text)
		}
		ok := strings.Join(got, " ") == want
		if some, partial := strings.CutPrefix(want, "... "); partial {
			ok = !slices.ContainsFunc(strings.Fields(some), func(name string) bool {
				name, absent := strings.CutPrefix(name, "-")
				return slices.Contains(got, name) == absent
			})
		}
		if !ok {
			t.Errorf("%q: got %.100v, want %s", marked, strings.Join(got, " "), want)
		}
	}

	found := a.Complete("/* 😀 */ 数据.No", 99)
	want := lang.Candidate{Text: "Norm", Kind: "function", Signature: "func() float64"}
	if found.Start != 18 || found.End != 20 || found.Candidates[0] != want {
		t.Errorf("got %+v", found)
	}
}

func TestInspect(t *testing.T) {
	a := newAssistant(t)
	for marked, want := range map[string]string{
		"math.Sq‸rt(2)":                      "func math.Sqrt(x float64) float64\n\nSqrt returns the square root",
		"math.Sqrt(":                         "func math.Sqrt",
		"math.Max(math.Abs(1), ":             "func math.Max",
		"fmt.Println(\"some text":            "func fmt.Println",
		"dimred.TSNE(wine.X, 2, nil‸)":       "Fields of dimred.TSNEOptions:\n",
		"dimred.TSNEOptions{Perplexity":      "field Perplexity float64\n\nPerplexity",
		"dimred.TSNEOptions{Perp‸lexity: 3}": "field Perplexity float64\n\nPerplexity",
		"mat.Dense.Mul":                      "Mul takes the matrix product",
		"wine":                               "var wine *datasets.Set\n\n",
		"数据.Norm":                            "func (Point).Norm() float64\n\nNorm is the distance from home.",
		"Point":                              "type Point struct\n\nPoint is a place.\n\nFields:\n    X float64\n        X runs east.\n",
		"Named":                              "Methods:\n    Move()\n    Norm() float64",
		"limit":                              "const limit untyped int = 3",
		"// Half halves.\nfunc Half(x int) int { return x‸ }":       "var x int",
		"// Half halves.\nfunc Half(x int) int { return x }\nHalf(": "func Half(x int) int\n\nHalf halves.",
		"fmt.Println(append": "The append built-in",
		"fmt":                "import \"fmt\"\n\nPackage fmt",
		"import \"so‸rt\"":   "Package sort",
		"strings.Fields":     "Fields splits",
		"nothing":            "",
		"// math":            "",
		"":                   "",
	} {
		if got := a.Inspect(atCursor(marked)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %.200q, want %q", marked, got, want)
		}
	}
	if got := a.Lookup("math/rand"); !strings.HasPrefix(got, `import "math/rand"`) {
		t.Errorf("got %.100q", got)
	}
}

func TestIsComplete(t *testing.T) {
	for code, want := range map[string]string{
		"":                       "complete",
		"x := undefined // {":    "complete",
		"func f() {\n}\nf()":     "complete",
		"s := \"{\"":             "complete",
		"for {":                  "incomplete\t",
		"func f() {\n\tif x {\n": "incomplete\t\t",
		"f(func() { // 注释":       "incomplete\t",
		"import (":               "incomplete\t",
		"x := []int{1,\n2,":      "incomplete\t",
		"x := 1 +":               "incomplete\t",
		"x.":                     "incomplete\t",
		"s := `a\nb":             "incomplete",
		"/* a":                   "incomplete",
		"s := \"a":               "invalid",
		"x := := 1":              "invalid",
		"for {\nx := := 1":       "invalid",
		"}":                      "invalid",
		"f(]":                    "invalid",
		"if x":                   "invalid",
	} {
		if got := IsComplete(code); string(got.Status)+got.Indent != want {
			t.Errorf("%q: got %+v, want %q", code, got, want)
		}
	}
}

// Typing a real file, a user gets each member that they go on to select, and is
// never told that a finished line cannot be continued.
func TestWhileTypingAFile(t *testing.T) {
	a := newAssistant(t)
	text, err := os.ReadFile("scan.go")
	if err != nil {
		t.Fatal(err)
	}
	code := string(text)
	for cursor := 1; cursor < len(code); cursor++ {
		if code[cursor-1] == '\n' && IsComplete(code[:cursor-1]).Status == lang.Invalid {
			t.Errorf("invalid after %q", code[lineStart(code, cursor-1):cursor])
		}
		before := scan(code[:cursor])
		if _, end := wordAt(code, cursor); before.last.tok == token.PERIOD && code[cursor-1] == '.' && !before.inComment {
			candidates := a.Complete(code[:cursor], cursor).Candidates
			if !slices.ContainsFunc(candidates, func(c lang.Candidate) bool { return c.Text == code[cursor:end] }) {
				t.Errorf("no %s after %q", code[cursor:end], code[lineStart(code, cursor):cursor])
			}
		}
	}
}

func FuzzAssist(f *testing.F) {
	a := newAssistant(f)
	for marked := range completions {
		code, cursor := atCursor(marked)
		f.Add(code, cursor)
	}
	f.Fuzz(func(t *testing.T, code string, cursor int) {
		if found := a.Complete(code, cursor); found.Start < 0 || found.Start > found.End || found.End > len(code) {
			t.Errorf("range %d:%d", found.Start, found.End)
		}
		a.Inspect(code, cursor)
		IsComplete(code)
	})
}

func BenchmarkComplete(b *testing.B) {
	a := newAssistant(b)
	const code = "pca, err := dimred.PCA(wine.X, 2, nil)\nfor i := range 3 {\n\tif pca.Embedding."
	for b.Loop() {
		a.Complete(code, len(code))
	}
}
