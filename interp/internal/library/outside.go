package library

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/modules"
)

// Fetch makes a package importable. If it is not built in, that means
// downloading, compiling and initialising it, which needs a Go toolchain. Calls
// of Fetch and Require are made one at a time.
func (l *Library) Fetch(ctx context.Context, path string) error {
	switch c := l.find(path); {
	case c != nil && c.outside != nil && !c.hidden:
		return l.workspace.Recheck(ctx, path)
	case c != nil && !c.hidden:
		return nil
	}
	pkgs, err := l.workspace.Load(ctx, path, func(path string) bool { return l.find(path) != nil })
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pkg := range pkgs {
		if l.compiled[pkg.ImportPath] != nil {
			continue
		}
		if _, err := pkg.Types(l.fset, l.packages); err != nil {
			return err
		}
		l.compiled[pkg.ImportPath] = &compiled{symbols: pkg.Symbols, outside: pkg, hidden: true}
	}
	l.compiled[path].hidden = false
	return nil
}

// Require fixes the version of an outside module, and returns the exact one.
func (l *Library) Require(ctx context.Context, module, version string) (string, error) {
	return l.workspace.Require(ctx, module, version)
}

func (l *Library) find(path string) *compiled {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.compiled[path]
}

// parse reads an outside package's source, which has compiled, and so parses.
func parse(fset *token.FileSet, pkg *modules.Package, mode parser.Mode) (files []*ast.File) {
	for _, name := range slices.Sorted(maps.Keys(pkg.Source)) {
		if file, err := parser.ParseFile(fset, name, pkg.Source[name], mode|parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}
