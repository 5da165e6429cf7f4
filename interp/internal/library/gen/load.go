package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// source is a package as the go command lists it.
type source struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool

	files []*ast.File
	types *types.Package
}

// loader type-checks declarations from source, which is much quicker than
// compiling them, above all for other platforms.
type loader struct {
	fset   *token.FileSet
	parsed map[string]*ast.File // shared between platforms
}

// load returns the public packages that match the patterns, sorted by path.
func (l *loader) load(p platform, patterns []string) ([]*source, error) {
	args := []string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,DepOnly"}
	cmd := exec.Command("go", append(args, patterns...)...)
	cmd.Env = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	listing, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var public []*source
	checked := map[string]*types.Package{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		src := new(source)
		if err := decoder.Decode(src); err != nil {
			return nil, err
		}
		if err := l.check(p, src, checked); err != nil {
			return nil, err
		}
		checked[src.ImportPath] = src.types
		if !src.DepOnly && len(src.files) > 0 && src.types.Name() != "main" &&
			!slices.Contains(strings.Split(src.ImportPath, "/"), "internal") {
			public = append(public, src)
		}
	}
	slices.SortFunc(public, func(a, b *source) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
	return public, nil
}

// check needs the package's imports checked already; go list orders them so.
func (l *loader) check(p platform, src *source, checked map[string]*types.Package) (err error) {
	for _, name := range src.GoFiles {
		path := filepath.Join(src.Dir, name)
		if l.parsed[path] == nil {
			file, err := parser.ParseFile(l.fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			l.parsed[path] = file
		}
		src.files = append(src.files, l.parsed[path])
	}
	switch src.ImportPath {
	case "unsafe":
		src.types = types.Unsafe
	case "builtin":
		src.types = types.NewPackage("builtin", "builtin")
	default:
		config := types.Config{
			IgnoreFuncBodies: true,
			Sizes:            types.SizesFor("gc", p.goarch),
			Importer:         importer{src.ImportMap, checked},
		}
		src.types, err = config.Check(src.ImportPath, l.fset, src.files, nil)
	}
	return err
}

// docsOnly reports whether the package's source only describes the language.
func (s *source) docsOnly() bool { return s.ImportPath == "unsafe" || s.ImportPath == "builtin" }

type importer struct {
	vendored map[string]string
	checked  map[string]*types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	return i.checked[cmp.Or(i.vendored[path], path)], nil
}
