package locale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestSet(t *testing.T) {
	for _, c := range [][2]string{{"zh", "频数"}, {"EN", "Count"}, {"zh_CN", "频数"}, {"en-GB", "Count"}} {
		if err := Set(c[0]); err != nil || Text("Count") != c[1] || Sprintf("no key %d", 12345) != "no key 12345" {
			t.Errorf("%s: got %q, %v", c[0], Text("Count"), err)
		}
	}
	for _, tag := range []string{"", "fr", "chinese"} {
		if err := Set(tag); err == nil || Chinese() {
			t.Errorf("%q: got %v", tag, err)
		}
	}
}

func translations(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, table := range chinese {
		for english, translation := range table {
			if _, twice := all[english]; twice {
				t.Errorf("%q is translated twice", english)
			}
			all[english] = translation
		}
	}
	return all
}

var verb = regexp.MustCompile(`%([-+# 0-9.]*)(?:\[(\d+)\])?([a-zA-Z%])`)

// verbs lists each argument that a format uses, with its verb.
func verbs(format string) (used []string) {
	next := 1
	for _, m := range verb.FindAllStringSubmatch(format, -1) {
		if m[2] != "" {
			next, _ = strconv.Atoi(m[2])
		}
		if m[3] != "%" {
			used = append(used, strconv.Itoa(next)+"%"+m[1]+m[3])
			next++
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

func TestTranslationsKeepTheirVerbs(t *testing.T) {
	for english, translation := range translations(t) {
		if !slices.Equal(verbs(english), verbs(translation)) {
			t.Errorf("%q became %q", english, translation)
		}
	}
}

func TestEveryLiteralIsTranslated(t *testing.T) {
	known := translations(t)
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if english, ok := translatedLiteral(node); ok && known[english] == "" {
				t.Errorf("%s: %q has no translation", path, english)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func translatedLiteral(node ast.Node) (english string, ok bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return "", false
	}
	callee, _ := call.Fun.(*ast.SelectorExpr)
	literal, _ := call.Args[0].(*ast.BasicLit)
	if callee == nil || literal == nil || callee.Sel.Name == "Set" {
		return "", false
	}
	pkg, _ := callee.X.(*ast.Ident)
	english, _ = strconv.Unquote(literal.Value)
	return english, pkg != nil && pkg.Name == "locale"
}
