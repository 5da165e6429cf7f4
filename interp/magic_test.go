package interp

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func matches(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("got\n%s\nwant a match of\n%s", got, pattern)
	}
}

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are a Unix shell's")
	}
	t.Chdir(t.TempDir())
}

func TestShellCommands(t *testing.T) {
	needShell(t)
	n := open(t)
	n.run("done, flags, df, echo := false, []bool{true}, 1, 2", "func odd(n int) bool { return n%2 == 1 }")
	for code, want := range map[string]string{
		"!echo 主成分 | cat":                        "主成分\n",
		"// note\n !echo a\n!echo b // c\n1 + 1": "a\nb // c\n2",
		"!cat":                                   "",
		"!echo $(echo x)":                        "x\n",
		"!done":                                  "true",
		"!done && df > 1":                        "false",
		"!flags[0]":                              "false",
		"!odd(2)":                                "true",
		"!(df > 0)":                              "false",
		"!true":                                  "false",
	} {
		if got := n.run(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
	o := n.try("!echo oops >&2; exit 3\nran := true")
	if o.stderr != "oops\n" || !strings.HasSuffix(o.traceback(), "exit status 3") || n.try("ran").err == nil {
		t.Errorf("got %q and %q", o.stderr, o.traceback())
	}
}

func TestCommandsAmongCode(t *testing.T) {
	needShell(t)
	n := open(t)
	for code, want := range map[string]string{
		"import \"os\"\nos.WriteFile(\"f\", []byte(\"it's\"), 0o666)\n!cat f\n!echo \"'\"\nfmt.Print(1)\n!ls": "it's'\n1f\n",
		"fresh := true\n!fresh":            "false",
		"fresh2 := true &&\n!true\nfresh2": "false",
		"rest := 7 %\n4\nrest":             "3",
		"`a\n%who\n!ls`":                   "a\n%who\n!ls",
		"/*\n!ls\n*/ 1":                    "1",
	} {
		if got := n.run(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
	matches(t, n.try("x := 1\n!echo\n  y := x + z").traceback(), `:3:12: undefined: z`)
	if got := Declares("%native\na := 1\n!echo '\n%time b := 2"); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("Declares gave %v", got)
	}
}

func TestInterruptEndsACommandsChildren(t *testing.T) {
	needShell(t)
	n := open(t)
	ctx, interrupt := context.WithCancel(t.Context())
	o := n.execute(ctx, lang.Cell{Code: "!(sleep 0.5; touch late) & echo started; sleep 100"}, &outcome{wrote: interrupt})
	if o.stdout != "started\n" || o.err == nil || o.err.Name != "Interrupted" {
		t.Fatalf("got %q and %v", o.stdout, o.err)
	}
	time.Sleep(time.Second)
	if _, err := os.Stat("late"); err == nil {
		t.Error("the command's child lived on")
	}
	for range 3 {
		ctx, interrupt := context.WithCancel(t.Context())
		n.execute(ctx, lang.Cell{Code: "!yes & yes"}, &outcome{wrote: interrupt})
		if got := n.run("1"); got != "1" {
			t.Fatalf("%d bytes leaked into the next cell", len(got))
		}
	}
}

func TestWho(t *testing.T) {
	n := open(t)
	matches(t, n.run("%who"), "^Nothing")
	n.run(`import "time"
		type Celsius float64
		func (Celsius) String() string { panic("user code") }
		const limit = 3
		func half(x int) int { return x / 2 }
		wine := datasets.Wine()
		pca, err := dimred.PCA(wine.X, 2, nil)
		var dense mat.Dense
		var absent *mat.Dense
		var view mat.Matrix = wine.X.T()
		grid, ragged := [][]int{{1, 2, 3}, {4, 5, 6}}, [][]int{{1}, {}}
		counts, warm, pause, 名字 := map[string]int{"a": 1}, Celsius(21.5), time.Second, "<b>"`)
	table := n.run("%who")
	for _, row := range []string{
		`wine +\*datasets.Set +X 178 × 13`, `pca +\*dimred.PCAResult +Embedding 178 × 2`, `err +error +nil`,
		`dense +mat.Dense +0 × 0`, `absent +\*mat.Dense +nil`, `view +mat.Matrix +13 × 178`,
		`grid +\[\]\[\]int +2 × 3`, `ragged +\[\]\[\]int +len 2`, `counts +map\[string\]int +len 1`,
		`warm +Celsius +21.5`, `pause +time.Duration +1s`, `名字 +string +"<b>"`,
		`limit +const untyped int +3`, `half +func\(x int\) int`, `Celsius +type float64`,
	} {
		matches(t, table, "(?m)^ *"+row+" *$")
	}
	matches(t, n.run("%reset\n%who"), "^Nothing")

	for i := range 40 {
		n.run("v" + strings.Repeat("x", i) + " := 1")
	}
	if rows := strings.Count(n.run("%who"), " int "); rows != 40 {
		t.Errorf("%d of 40 variables are listed", rows)
	}
}

const duration = `[\d.]+ [mµn]?s`

func TestTime(t *testing.T) {
	n := open(t)
	const report = "Wall time: " + duration + ", CPU time: " + duration + "\n"
	matches(t, n.run("%time x := 20\n%time x++\nx * 2"), "^"+report+report+"42$")
	matches(t, n.run("%%time\nfmt.Println(x)\nx"), "^21\n"+report+"21$")
	matches(t, n.run("%time for range 2 {\nx++\n}\nx"), "^"+report+"23$")
	matches(t, n.try("\n%time y := nothing").traceback(), `^In\[4\]:2:12: undefined: nothing`)
	o := n.execute(t.Context(), lang.Cell{Code: "%time a := 1\nb := 2\na + b", Parameters: map[string]string{"a": "10", "b": "20"}}, new(outcome))
	matches(t, o.result+o.traceback(), "^30$")
}

func TestTimeit(t *testing.T) {
	const report = duration + ` per loop \(median of 7 runs of \d+; from .*\)\n`
	for _, tier := range []string{"%interpret", "%auto"} {
		n := open(t)
		n.run(tier, "x, calls := 2.0, 0")
		matches(t, n.run("%timeit math.Sqrt(x) + 1\n%timeit x := x * 2\nx"), "^"+report+report+"2$")
		matches(t, n.run("%timeit\ncalls++\nlocal := calls\nlocal := []int{local}\nlen(local)"), "^"+report+"$")
		matches(t, n.run("calls > 7"), "true")
		matches(t, n.try("local").traceback(), "undefined: local")
		matches(t, n.try("%timeit dimred.PCA(datasets.Iris().X, 99, nil)").traceback(), "99")
		matches(t, n.try("%timeit 1 + \"\"").traceback(), `:1:9: `)
	}
}

func TestSpellSeconds(t *testing.T) {
	for seconds, want := range map[float64]string{
		0: "0.00 s", 1234.5: "1234 s", 12.345: "12.3 s", 0.99996: "1.00 s", 0.25: "250 ms", 1.5e-6: "1.50 µs", 3e-10: "0.30 ns",
	} {
		if got := spellSeconds(seconds); got != want {
			t.Errorf("%g: got %s, want %s", seconds, got, want)
		}
	}
}

func TestMisusedCommands(t *testing.T) {
	n := open(t)
	for code, want := range map[string]string{
		"%matplotlib inline": "there is no %matplotlib",
		"%":                  "there is no %",
		"%who x":             "write it as %who",
		"!":                  "write it as !command",
		"?":                  `write it as \?name`,
		"?nothing":           "nothing is called nothing",
		"%timeit":            "nothing to time",
		"%time":              "nothing to time",
		"%timeit !echo":      "nothing to time",
		"%require a.b/c":     "module@version",
		"%timeit\n1\n%who":   "cannot repeat %who",
		"for {\n%time x\n}":  "outside any braces",
	} {
		matches(t, n.try(code).traceback(), want)
	}
	help := n.run("%help // what is there?")
	for _, c := range commands() {
		matches(t, help, regexp.QuoteMeta(c.usage()))
	}
}
