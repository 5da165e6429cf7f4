package interp

import (
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

func TestEditorHelpAroundCommands(t *testing.T) {
	n := open(t)
	n.run("samples := mat.NewDense(1, 1, nil)")
	for code, want := range map[string]string{
		"/* 主成分 😀 */ dimred.PCAR":    "/* 主成分 😀 */ dimred.PCAResult",
		"x := samples\n!ls '\nx.Tra": "x := samples\n!ls '\nx.Trace",
		"x := 1\n%wh":                "x := 1\n%who",
		"%wh":                        "%who",
		"%%timei":                    "%%timeit",
		"%time samp":                 "%time samples",
		"%time %timeit samp":         "%time %timeit samples",
		"!ls '\n%time\nsamples.Tra":  "!ls '\n%time\nsamples.Trace",
		"?samp":                      "?samples",
		"?mat.NewDe":                 "?mat.NewDense",
		"!cat editor_t":              "!cat editor_test.go",
		"x := 7 %samp":               "x := 7 %samples",
	} {
		found := n.Complete(code, len(code))
		if len(found.Candidates) == 0 || code[:found.Start]+found.Candidates[0].Text+code[found.End:] != want {
			t.Errorf("%q: got %+v, want %q", code, found, want)
		}
	}
	for _, code := range []string{"%time ", "?", "%time samples."} {
		if len(n.Complete(code, len(code)).Candidates) < 20 {
			t.Errorf("%q has too few candidates", code)
		}
	}
	for code, want := range map[string]string{"%timeit": "%timeit [code]", "%time math.Abs(": "func math.Abs"} {
		if help := n.Inspect(code, len(code)); help == nil || !strings.HasPrefix(string(help[0].Data), want) {
			t.Errorf("%q: got %+v", code, help)
		}
	}
	for code, want := range map[string]lang.Status{
		"%who": lang.Complete, "!echo '{'": lang.Complete, "samples?": lang.Complete, "%time for {": lang.Incomplete,
	} {
		if got := n.IsComplete(code).Status; got != want {
			t.Errorf("%q is %s", code, got)
		}
	}
	for code, want := range map[string]string{
		"?math.Abs": "^func math.Abs", "math.Abs?": "^func math.Abs", "?? samples.At": "At returns", "?%who": "^%who", "?encoding/csv": "Package csv",
	} {
		matches(t, n.run(code), want)
	}
}

func TestEditorHelpRunsNothing(t *testing.T) {
	n := open(t)
	n.run("calls := 0\nfunc next() *mat.Dense { calls++; return nil }")
	code := "fresh := next()\nnext().At"
	if len(n.Complete(code, len(code)).Candidates) == 0 || n.Inspect(code, len(code)) == nil {
		t.Error("no help")
	}
	if n.run("calls") != "0" || n.try("fresh").err == nil {
		t.Error("the session changed")
	}
}

func FuzzCommands(f *testing.F) {
	n := open(f)
	for _, code := range []string{"%time x := 1\n!ls\n?x", "a?\n%%timeit\n!x.y", "\ufeff%who\r\n"} {
		f.Add(code, 3)
	}
	f.Fuzz(func(t *testing.T, code string, cursor int) {
		goCode, _ := withoutCommands(n.scope, code, min(cursor, len(code)))
		if len(goCode) != len(code) || strings.Count(goCode, "\n") != strings.Count(code, "\n") {
			t.Errorf("%q became %q", code, goCode)
		}
	})
}
