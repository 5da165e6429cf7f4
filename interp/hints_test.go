package interp

import (
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/internal/locale"
)

// Each line of the file is a mistake, with ⏎ for its line breaks, and a part of what it must be told.
func TestHints(t *testing.T) {
	n := open(t)
	n.run(`X, xs, n, s, d := mat.NewDense(2, 3, nil), []float64{1, 2, 3}, 3, "a", map[string]int{}
		iris := datasets.Iris()
		df, err := frame.FromSet(iris)`)
	for line := range strings.Lines(readFile(t, "testdata/hints.txt")) {
		code, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ⇒ ")
		o := n.try(strings.ReplaceAll(code, "⏎", "\n"))
		if o.err == nil || !strings.Contains(o.err.Message, want) || strings.Contains(o.err.Message, "%!") {
			t.Errorf("%s\ngave %q, want %q in its first line", code, o.traceback(), want)
		}
	}
}

func TestHintsInChinese(t *testing.T) {
	if err := locale.Set("zh"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = locale.Set("en") })
	if got := open(t).try("for i in range(3):").traceback(); !strings.Contains(got, "请写 for i := range 3") {
		t.Errorf("got %q", got)
	}
}

func TestPrintPointsToPrintln(t *testing.T) {
	for code, advised := range map[string]bool{
		`print("a")`: true, `println([]int{1})`: true, `println("a", 1)`: false,
		"package main\nfunc main() { print(1) }": false, "func print(int) {}\nprint(1)": false,
	} {
		if o := open(t).try(code); o.err != nil || strings.Contains(o.stderr, "fmt.Println") != advised {
			t.Errorf("%s gave %q%s", code, o.stderr, o.traceback())
		}
	}
}

func TestWatchingShapesLeavesThePanicAsItIs(t *testing.T) {
	got := open(t).run(`func() {
		defer func() { fmt.Print(recover() == mat.ErrShape) }()
		new(mat.Dense).Add(mat.NewDense(1, 2, nil), mat.NewDense(2, 1, nil))
	}()`)
	if got != "true" {
		t.Errorf("got %s", got)
	}
}

func TestHelpShowsAVariablesComment(t *testing.T) {
	n := open(t)
	n.run("// How many axes to keep.\nk := 2\nrate := 0.5 // per step\nvar (\n\t// In metres.\n\tdepth float64\n)\nurl := \"http://a\"")
	for name, want := range map[string]string{
		"k": "var k int\n\nHow many axes to keep.", "rate": "var rate float64\n\nper step",
		"depth": "var depth float64\n\nIn metres.", "url": "var url string",
	} {
		if got := strings.TrimSpace(n.run("?" + name)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
