package main

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// copied lists the generic packages that are taken from the Go distribution,
// each with the functions that lean on the runtime or on unsafe. Hand-written
// files beside the copies replace those.
var copied = map[string][]string{
	"cmp":    nil,
	"maps":   {"clone", "Clone"},
	"slices": {"overlaps"},
}

func copyTwins() (output, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	goroot := strings.TrimSpace(string(root))
	licence, err := os.ReadFile(filepath.Join(goroot, "LICENSE"))
	if err != nil {
		return nil, err
	}
	files := output{}
	for name, replaced := range copied {
		files[filepath.Join("twin", name, "LICENSE")] = licence
		paths, err := filepath.Glob(filepath.Join(goroot, "src", name, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			data, err := copyWithout(path, replaced)
			if err != nil {
				return nil, err
			}
			files[filepath.Join("twin", name, "copied_"+filepath.Base(path))] = data
		}
	}
	return files, nil
}

// copyWithout returns a file less the named functions, and less every comment
// but its copyright notice: the kernel embeds and parses the result.
func copyWithout(path string, funcs []string) ([]byte, error) {
	fset := token.NewFileSet()
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && slices.Contains(funcs, fn.Name.Name)
	})
	astutil.DeleteImport(fset, file, "unsafe")
	astutil.DeleteNamedImport(fset, file, "_", "unsafe")

	w := bytes.NewBufferString(generatedMark)
	for paragraph := range strings.SplitSeq(string(source), "\n\n") {
		if strings.HasPrefix(paragraph, "// Copyright") {
			w.WriteString(paragraph + "\n\n")
		}
	}
	if err := format.Node(w, fset, file); err != nil {
		return nil, err
	}
	return format.Source(w.Bytes())
}
