package hint

import (
	"go/build"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/internal/locale"
)

func TestEveryHintIsTranslatedAndGetsItsGroups(t *testing.T) {
	if err := locale.Set("zh"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = locale.Set("en") })
	hints := []string{Import, HiddenPackage, OldType, StillOpen, Print, Given, GivenTo, Matrix, Slice, And}
	for _, r := range slices.Concat(syntaxRules, typeRules, panicRules) {
		groups := compiled(r.message).NumSubexp() + compiled(r.line).NumSubexp() + compiled(r.at).NumSubexp()
		if text := Say(r.hint, slices.Repeat([]any{"x"}, groups)...); strings.Contains(text, "%!") {
			t.Errorf("%+v gives %q", r, text)
		}
		hints = append(hints, r.hint)
	}
	for _, hint := range hints {
		if locale.Text(hint) == hint {
			t.Errorf("%q has no translation", hint)
		}
	}
}

// A hint replaces the parser's words, so a line of good Go must not get one for a mistake elsewhere.
func TestGoodGoGetsNoHint(t *testing.T) {
	own, _ := filepath.Glob("../../testdata/programs/*.go")
	library, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "text", "template", "[ef]*[^t].go"))
	if len(own) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range append(own, library...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(text), "\n")
		var lexer scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(text))
		lexer.Init(file, text, nil, scanner.ScanComments)
		for pos, tok, literal := lexer.Scan(); tok != token.EOF; pos, tok, literal = lexer.Scan() {
			if first := file.PositionFor(pos, false).Line - 1; tok != token.SEMICOLON && strings.Contains(literal, "\n") {
				clear(lines[first : first+1+strings.Count(literal, "\n")])
			}
		}
		for _, line := range lines {
			if hint := ForSyntax(Mistake{Message: "expected ';', found x", Line: line, Column: 1}); hint != "" {
				t.Errorf("%s: %s", strings.TrimSpace(line), hint)
			}
		}
	}
}

func FuzzHints(f *testing.F) {
	f.Add("undefined: x", "x = '你好' # \"", 3)
	f.Fuzz(func(t *testing.T, message, line string, column int) {
		if got := blanked(line); len(got) != len(line) {
			t.Fatalf("%q became %q", line, got)
		}
		m := Mistake{message, line, column}
		_ = ForSyntax(m) + ForTypes(m) + ForPanic(m)
	})
}
