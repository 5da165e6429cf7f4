package interp

import (
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// A transcript is cells with a line of "---" between them. A cell's comments say
// what it must do: "// out: text" for a line of what it prints or shows, and
// "// error: text" for a part of the traceback with which it fails.
func checkTranscript(t *testing.T, n *notebook, transcript string) {
	t.Helper()
	for cell := range strings.SplitSeq(strings.TrimPrefix(transcript, "\n"), "\n---\n") {
		var lines, errorParts []string
		code := ""
		for line := range strings.Lines(cell) {
			if text, ok := strings.CutPrefix(line, "// out: "); ok {
				lines = append(lines, strings.TrimSuffix(text, "\n"))
			} else if text, ok := strings.CutPrefix(line, "// error: "); ok {
				errorParts = append(errorParts, strings.TrimSuffix(text, "\n"))
			} else {
				code += line
			}
		}
		o := n.try(code)
		if got, want := strings.TrimSuffix(o.stdout+o.result, "\n"), strings.Join(lines, "\n"); got != want {
			t.Errorf("%s\ngave %q, want %q", code, got, want)
		}
		if o.err != nil && errorParts == nil || strings.Contains(o.traceback(), "·") {
			t.Errorf("%s\nfailed: %s", code, o.traceback())
		}
		if strings.Contains(o.stderr, "cannot be compiled") {
			t.Errorf("%s\nwas not compiled: %s", code, o.stderr)
		}
		for _, part := range errorParts {
			if !strings.Contains(o.traceback(), part) {
				t.Errorf("%s\nfailed with %q, want %q in it", code, o.traceback(), part)
			}
		}
	}
}

// readTranscripts reads a file of transcripts, each under a line of "=== name".
func readTranscripts(t *testing.T, path string) map[string]string {
	t.Helper()
	transcripts := map[string]string{}
	for _, section := range strings.Split("\n"+readFile(t, path), "\n=== ")[1:] {
		name, transcript, _ := strings.Cut(section, "\n")
		transcripts[name] = strings.TrimSpace(transcript)
	}
	return transcripts
}

func TestNotebookRules(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/rules.txt") {
		inLowerTiers(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}

// These rules depend on how code runs, so they must hold in every tier.
func TestFailuresAndRedefinitions(t *testing.T) {
	for name, transcript := range readTranscripts(t, "testdata/tiers.txt") {
		inEachTier(t, name, func(t *testing.T, n *notebook) { checkTranscript(t, n, transcript) })
	}
}

func inEachTier(t *testing.T, name string, test func(*testing.T, *notebook)) {
	t.Helper()
	inTiers(t, name, test, "yaegi", "portable", "native")
}

// inLowerTiers leaves out the tier whose builds take time.
func inLowerTiers(t *testing.T, name string, test func(*testing.T, *notebook)) {
	t.Helper()
	inTiers(t, name, test, "yaegi", "portable")
}

func inTiers(t *testing.T, name string, test func(*testing.T, *notebook), tiers ...string) {
	t.Helper()
	for _, tierName := range tiers {
		t.Run(name+"/"+tierName, func(t *testing.T) {
			if tiersByName[tierName] == always {
				skipSlowBuilds(t)
			}
			n := open(t)
			n.tier = tiersByName[tierName]
			test(t, n)
		})
	}
}

func TestCaretAllowsForWideCharacters(t *testing.T) {
	got := open(t).try("名字 := \"主成分\"\n\tfmt.Println(\"名\", 名字-1)").traceback()
	want := "In[1]:2:21: invalid operation: 名字 - 1 (mismatched types string and untyped int)\n" +
		"    fmt.Println(\"名\", 名字-1)\n" +
		"                 \u3000   ^"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestParameters(t *testing.T) {
	const code = "k := 2\nrate, name := 0.5, \"a\"\nvar fast bool\nconst dt = 0.1\nsizes := []int{1}\nfmt.Println(k, rate/2, name, fast, dt/2, sizes)"
	set := func(parameters map[string]string) *outcome {
		n := open(t)
		return n.execute(t.Context(), lang.Cell{Code: code, Parameters: parameters}, new(outcome))
	}
	o := set(map[string]string{"k": "7", "rate": "3", "name": `b "c"`, "fast": "True", "dt": "1", "sizes": "4, 5"})
	if want := "7 1.5 b \"c\" true 0.5 [4 5]\n"; o.stdout != want {
		t.Errorf("got %q and %s, want %q", o.stdout, o.traceback(), want)
	}
	for name, want := range map[string]string{"k": "not a value of type int", "missing": "cannot set missing"} {
		if o := set(map[string]string{name: "2.5"}); !strings.Contains(o.traceback(), want) {
			t.Errorf("setting %s gave %q, want %q", name, o.traceback(), want)
		}
	}
}

func TestOversizedCellIsRefused(t *testing.T) {
	if o := open(t).try(strings.Repeat("x := 1\n", 1<<20)); !strings.Contains(o.traceback(), "larger than 4 MiB") {
		t.Errorf("got %q", o.traceback())
	}
}
