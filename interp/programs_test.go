package interp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Ordinary programs print what the compiler's print, pasted whole or spread over cells.
func TestPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	paths, err := filepath.Glob("testdata/programs/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs:", err)
	}
	var sources []string
	for _, path := range paths {
		sources = append(sources, readFile(t, path))
	}
	for i, want := range goRunAll(t, sources) {
		for form, cells := range map[string][]string{"whole": {sources[i]}, "cells": asCells(sources[i])} {
			inLowerTiers(t, filepath.Base(paths[i])+"/"+form, func(t *testing.T, n *notebook) {
				if got := n.run(cells...); got != want {
					t.Error(firstDifference(got, want))
				}
			})
		}
	}
}

// asCells makes a cell of the declarations, and one of each paragraph of main, which comes last.
func asCells(source string) []string {
	declarations, body, _ := strings.Cut(strings.TrimPrefix(source, "package main\n"), "func main() {\n")
	return append([]string{declarations}, strings.Split(strings.TrimSuffix(body, "}\n"), "\n\n")...)
}

// goRunAll returns what each program prints when compiled. To link only once, it makes them
// packages of one command, and turns their names back into "main" in the output.
func goRunAll(t *testing.T, sources []string) []string {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Fatal(err)
	}
	const separator = "=====\n"
	_, requirements, _ := strings.Cut(readFile(t, "../go.mod"), "\n")
	files := map[string]string{"go.mod": "module programs\n" + requirements, "go.sum": readFile(t, "../go.sum")}
	var imports, calls string
	var renames []string
	for i, source := range sources {
		name := fmt.Sprintf("program%03d", i)
		files[name+"/main.go"] = strings.Replace(source, "package main", "package "+name, 1) + "func Main() { main() }\n"
		imports += fmt.Sprintf("import %q\n", "programs/"+name)
		calls += fmt.Sprintf("%s.Main()\nfmt.Print(%q)\n", name, separator)
		renames = append(renames, "programs/"+name, "main", name, "main")
	}
	files["main.go"] = "package main\nimport \"fmt\"\n" + imports + "func main() {\n" + calls + "}\n"

	command := exec.Command("go", "run", ".")
	command.Dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(command.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.Split(strings.NewReplacer(renames...).Replace(string(output)), separator)[:len(sources)]
}
