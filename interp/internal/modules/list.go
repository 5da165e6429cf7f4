package modules

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/eigenbook/eigenbook/interp/internal/library/symbol"
)

// Package is a compiled package. Its first fields are as "go list" prints them.
type Package struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	Imports           []string
	Export, BuildID   string
	Standard          bool
	Module            struct{ Path, Version, GoVersion string }
	Error             *struct{ Pos, Err string }

	// Symbols is set once the package is loaded.
	Symbols []symbol.Symbol `json:"-"`
	// Source holds its Go files by path, as they were when it was loaded.
	Source map[string][]byte `json:"-"`
}

// list downloads and compiles a package, and returns it after all that it needs.
func (d *draft) list(ctx context.Context, path string) ([]*Package, error) {
	const fields = "-json=ImportPath,Dir,GoFiles,CgoFiles,Imports,Export,BuildID,Standard,Module,Error,Name"
	out, err := d.Go(ctx, d.dir, "list", "-e", "-deps", "-export", fields, "--", path)
	if err != nil {
		return nil, plain(err)
	}
	var pkgs []*Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed struct {
			Package
			Name string
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		switch {
		case listed.Error != nil:
			return nil, plain(errors.New(strings.TrimPrefix(listed.Error.Pos+": "+listed.Error.Err, ": ")))
		case listed.Name == "main":
			return nil, fmt.Errorf("%s is a program, not a package that can be imported", listed.ImportPath)
		}
		pkgs = append(pkgs, &listed.Package)
	}
	return pkgs, nil
}

// Types reads the package's export data. See [gcexportdata.Read] for known.
func (p *Package) Types(fset *token.FileSet, known map[string]*types.Package) (*types.Package, error) {
	file, err := os.Open(p.Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // this Go release has export data only in archives
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, fset, known, p.ImportPath)
}

func (p *Package) readSource() error {
	p.Source = map[string][]byte{}
	for _, name := range append(p.GoFiles, p.CgoFiles...) {
		path := filepath.Join(p.Dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		p.Source[path] = text
	}
	return nil
}
