package modules

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/eigenbook/eigenbook/interp/internal/library/extract"
	"github.com/eigenbook/eigenbook/interp/internal/library/symbol"
	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
)

// Load builds a package and runs its initialisation. It returns the package
// first, and then those that its generic functions may call, less any for which
// have is true.
func (w *Workspace) Load(ctx context.Context, path string, have func(path string) bool) ([]*Package, error) {
	local, err := findLocal()
	if err != nil && toolchain.IsModulePath(path) {
		return nil, err
	}
	if err := importable(path, local); err != nil {
		return nil, err
	}
	if w.spoiled != nil {
		return nil, fmt.Errorf("restart the kernel to import %s: an earlier import failed half way (%w)", path, w.spoiled)
	}
	d, err := w.open(local)
	if err != nil {
		return nil, fmt.Errorf("package %s is not built into this kernel, and cannot be added: %w", path, err)
	}
	defer d.remove()
	pkgs, err := w.load(ctx, d, path, have)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", path, err)
	}
	return pkgs, nil
}

// importable refuses, without the network, what could never be imported.
func importable(path string, local *localModule) error {
	if err := module.CheckImportPath(path); err != nil || strings.Contains(path, "...") {
		return fmt.Errorf("%q is not an import path: a package is named by its module's path and its folder", path)
	}
	switch {
	case local.provides(path):
		return nil
	case Internal(path):
		return fmt.Errorf("use of internal package %s not allowed", path)
	case toolchain.IsModulePath(path):
		return nil
	case path == "C" || path == "embed":
		return fmt.Errorf("package %s cannot be used in a cell; use it in a package of the local module", path)
	}
	tc, err := toolchain.Find()
	if err != nil {
		return fmt.Errorf("package %s is not built into this kernel", path)
	}
	if _, err := os.Stat(filepath.Join(tc.GOROOT, "src", path)); err != nil || path == "builtin" || strings.HasPrefix(path, "cmd") {
		return fmt.Errorf("package %s is not in the standard library, nor in a module that holds this folder", path)
	}
	return nil
}

// Internal reports whether only part of some module may import the path.
func Internal(path string) bool {
	return slices.Contains(strings.Split(path, "/"), "internal") || strings.HasPrefix(path, "vendor/")
}

func (w *Workspace) load(ctx context.Context, d *draft, path string, have func(string) bool) ([]*Package, error) {
	all, err := d.list(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := w.checkUnchanged(all); err != nil {
		return nil, err
	}

	wanted, table, err := tableFor(all, have)
	if err != nil {
		return nil, err
	}
	goMod, goSum, err := d.read()
	if err != nil {
		return nil, err
	}
	var contents []byte // local packages change while go.mod does not
	for _, pkg := range all {
		contents = fmt.Appendln(contents, pkg.ImportPath, pkg.BuildID)
	}
	plugin, err := d.Build(ctx, map[string][]byte{"table.go": table, "go.mod": goMod, "go.sum": goSum, "contents": contents})
	if errors.As(err, new(*toolchain.InitError)) || errors.As(err, new(*toolchain.MismatchError)) {
		w.spoiled = err
	}
	if err != nil {
		return nil, plain(err)
	}
	tables, err := plugin.Lookup("Packages")
	if err != nil {
		return nil, err
	}
	for i, table := range *tables.(*[]symbol.Package) {
		wanted[i].Symbols = table.Symbols
	}

	w.goMod, w.goSum = goMod, goSum
	if w.loaded == nil {
		w.loaded = map[string]*Package{}
	}
	for _, pkg := range all {
		w.loaded[pkg.ImportPath] = pkg
		if _, pinned := hostVersion(pkg.Module.Path); !pkg.Standard && !pinned {
			w.fix(pkg.Module.Path, pkg.Module.Version)
		}
	}
	return wanted, nil
}

// checkUnchanged fails if a package differs from the copy in the process, which
// is the one that would run.
func (w *Workspace) checkUnchanged(pkgs []*Package) error {
	for _, pkg := range pkgs {
		if version, ok := w.fixed[pkg.Module.Path]; ok && version != pkg.Module.Version {
			return conflict(pkg.Module.Path, version, pkg.Module.Version)
		}
		if old := w.loaded[pkg.ImportPath]; old != nil && old.BuildID != pkg.BuildID {
			return fmt.Errorf("package %s has changed since it was loaded; restart the kernel to use the new code", pkg.ImportPath)
		}
	}
	return nil
}

// Recheck fails if a loaded package of the local module has since been edited.
func (w *Workspace) Recheck(ctx context.Context, path string) error {
	local, err := findLocal()
	if err != nil || !local.provides(path) {
		return err
	}
	d, err := w.open(local)
	if err != nil {
		return err
	}
	defer d.remove()
	all, err := d.list(ctx, path)
	if err != nil {
		return err
	}
	return w.checkUnchanged(all)
}

// tableFor chooses the packages whose symbols are wanted, starting from the last
// of all, and writes the plugin that exports them.
func tableFor(all []*Package, have func(string) bool) (wanted []*Package, source []byte, err error) {
	unchosen := map[string]*Package{}
	for _, pkg := range all[:len(all)-1] {
		unchosen[pkg.ImportPath] = pkg
	}
	wanted = []*Package{all[len(all)-1]}
	var typed []*types.Package
	fset, known := token.NewFileSet(), map[string]*types.Package{}
	for i := 0; i < len(wanted); i++ {
		pkg, err := wanted[i].Types(fset, known)
		if err = errors.Join(err, wanted[i].readSource()); err != nil {
			return nil, nil, err
		}
		typed = append(typed, pkg)
		if !hasGenericFunc(pkg) {
			continue
		}
		for _, path := range wanted[i].Imports {
			if next := unchosen[path]; next != nil && !have(path) && (!next.Standard || !Internal(path)) {
				wanted = append(wanted, next)
				delete(unchosen, path)
			}
		}
	}
	w := bytes.NewBufferString("package main\n")
	extract.Imports(w, typed)
	w.WriteString("type entry = struct{ Name string; Value any }\n")
	w.WriteString("type table = struct{ Path string; Symbols []entry }\n")
	extract.Table(w, typed)
	return wanted, w.Bytes(), nil
}

func hasGenericFunc(pkg *types.Package) bool {
	return slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		return ok && fn.Exported() && fn.Signature().TypeParams().Len() > 0
	})
}
