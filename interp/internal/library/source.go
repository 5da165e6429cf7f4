package library

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"io/fs"
	"path"

	"github.com/eigenbook/eigenbook/interp/internal/library/twin"
)

// Source is a twin package: it holds bodies for another's generic functions,
// and imports the real packages for everything else.
type Source struct {
	Pkg   *types.Package
	Files []*ast.File
	Info  *types.Info
}

// Body returns the twin of an exported generic function: a function with a body
// and the same type parameters. It is false for the few that have none.
func (l *Library) Body(fn *types.Func) (*types.Func, *Source, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A twin's own calls are pointed at twins once, and stay so for every later program.
	if source := l.twins[fn.Pkg()]; source != nil {
		return fn, source, true
	}
	c := l.owner(fn)
	if c == nil || !fn.Exported() || fn.Signature().Recv() != nil || fn.Signature().TypeParams().Len() == 0 {
		return nil, nil, false
	}
	if c.twin == nil && c.outside != nil {
		c.twin = l.deriveTwin(c.outside)
	}
	if c.twin == nil {
		folder, ok := twin.Folders[fn.Pkg().Path()]
		if !ok {
			return nil, nil, false
		}
		source, err := l.checkTwin(fn.Pkg().Path(), folder)
		if err != nil {
			panic(fmt.Sprintf("library: the embedded twin of %s is broken: %v", fn.Pkg().Path(), err))
		}
		c.twin = source
	}
	l.twins[c.twin.Pkg] = c.twin
	body, ok := c.twin.Pkg.Scope().Lookup(fn.Name()).(*types.Func)
	if !ok {
		return nil, nil, false
	}
	return body, c.twin, true
}

func (l *Library) checkTwin(importPath, folder string) (*Source, error) {
	names, err := fs.Glob(twin.Files, path.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range names {
		text, err := twin.Files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(l.fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	source, errs := l.check(types.NewPackage(twinPath(importPath), folder), files, "")
	if errs != nil {
		return nil, errs[0]
	}
	return source, nil
}

func twinPath(importPath string) string { return "twin/" + importPath }

// check type-checks files as pkg, in the language of goVersion if that is given.
func (l *Library) check(pkg *types.Package, files []*ast.File, goVersion string) (_ *Source, errs []types.Error) {
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	config := types.Config{
		Importer: importerFunc(l.load),
		Error:    func(err error) { errs = append(errs, err.(types.Error)) }, //nolint:errorlint // as Config promises
	}
	if goVersion != "" {
		config.GoVersion = "go" + goVersion
	}
	_ = types.NewChecker(&config, l.fset, pkg, info).Files(files) // reported through config.Error
	return &Source{pkg, files, info}, errs
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }
