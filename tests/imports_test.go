package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport lists, for each part of the tree, the other parts that its
// packages may import. The longest matching entry applies.
var mayImport = map[string][]string{
	".":                {"internal/cli"},
	"internal/cli":     {"install", "interp", "kernel", "notebooks", "internal/grade", "internal/memory"},
	"internal/grade":   {"kernel/ipynb", "kernel/lang", "notebooks", "stdlib", "internal"},
	"install":          {"internal/atomicfile", "internal/process"},
	"kernel":           {"kernel", "internal/crash", "internal/atomicfile"},
	"kernel/lang":      {},
	"interp":           {"interp", "kernel/lang", "display", "stdlib", "internal", "notebooks/checks"},
	"display":          {"display", "kernel/lang", "internal", "stdlib/labeled"},
	"stdlib":           {"stdlib", "internal"},
	"internal":         {"internal", "stdlib/labeled"},
	"internal/battery": {"stdlib"},
	"stdlib/labeled":   {"internal/locale"},
	"notebooks":        {"notebooks", "kernel/ipynb", "internal/outline", "stdlib"},
}

// onlyIn confines the large dependencies.
var onlyIn = map[string][]string{
	"github.com/go-zeromq":     {"kernel"},
	"github.com/traefik/yaegi": {"interp"},
	"gonum.org/v1/plot":        {"display", "interp"},
}

func within(pkg string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return pkg == part || strings.HasPrefix(pkg, part+"/") })
}

// TestImportsPointOneWay reads the files of every system, whatever their build
// tags. Tests and development commands may import anything.
func TestImportsPointOneWay(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if entry.IsDir() && (entry.Name() == "testdata" || within(name, "bench", "tests", "docs", "dist", ".git")) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file := must(parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly))
		pkg := path.Dir(name)
		if file.Name.Name == "main" && pkg != "." {
			return nil
		}
		part := pkg
		for mayImport[part] == nil {
			if part = path.Dir(part); part == "." {
				t.Errorf("%s has no place in mayImport", pkg)
			}
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if own, ok := strings.CutPrefix(imported, module+"/"); ok && !within(own, mayImport[part]...) {
				t.Errorf("%s imports %s", name, own)
			}
			for dependency, parts := range onlyIn {
				if within(imported, dependency) && !within(pkg, parts...) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
