// Package library holds the compiled packages that cells can import, with no
// network and no Go toolchain: their types for the checker, their code as
// reflect values, the source of their generic functions, and their doc comments.
//
// After a change to the API of stdlib/... or display, run
//
//	go generate -run own ./interp/internal/library
package library

//go:generate go run ./gen own
//go:generate go run ./gen std gonum
//go:generate env GOTOOLCHAIN=go1.27.5 go run ./gen std

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"go/version"
	"io/fs"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/eigenbook/eigenbook/interp/internal/library/archive"
	"github.com/eigenbook/eigenbook/interp/internal/library/generated/gonum"
	"github.com/eigenbook/eigenbook/interp/internal/library/generated/own"
	"github.com/eigenbook/eigenbook/interp/internal/library/generated/std"
	"github.com/eigenbook/eigenbook/interp/internal/library/symbol"
	"github.com/eigenbook/eigenbook/interp/internal/modules"
)

// Library is one session's view of the packages. Its methods are safe for
// concurrent use, though Import adds to the scopes of the packages that the
// imported one mentions.
type Library struct {
	fset *token.FileSet
	// platform is the part of an archive that describes this machine.
	platform string
	// workspace is outside the lock, since it can be busy for minutes.
	workspace modules.Workspace

	mu       sync.Mutex
	compiled map[string]*compiled
	// packages also holds incomplete ones, which others' export data mentions.
	packages map[string]*types.Package
	twins    map[*types.Package]*Source
	standIns map[*types.TypeName]reflect.Type
	crawler  crawler
	methods  map[*types.Func]reflect.Value
}

// compiled is one importable package.
type compiled struct {
	symbols  []symbol.Symbol
	archives fs.FS // for a built-in package
	standard bool
	outside  *modules.Package // for any other
	hidden   bool             // only twins may import it

	docs map[string]string // nil until wanted
	twin *Source           // nil until wanted
}

// New returns a library that records positions in fset. It loads nothing yet.
func New(fset *token.FileSet) *Library {
	l := &Library{
		fset:     fset,
		platform: archive.Variant(runtime.GOOS, runtime.GOARCH),
		compiled: map[string]*compiled{},
		packages: map[string]*types.Package{"unsafe": types.Unsafe},
		twins:    map[*types.Package]*Source{},
		standIns: map[*types.TypeName]reflect.Type{},
		methods:  map[*types.Func]reflect.Value{},
	}
	add := func(tables []symbol.Package, archives fs.FS, standard bool) {
		for _, table := range tables {
			l.compiled[table.Path] = &compiled{symbols: table.Symbols, archives: archives, standard: standard}
		}
	}
	stdArchives, _ := fs.Sub(std.Archives, std.Release) // the name is valid
	add(std.Packages, stdArchives, true)
	add(gonum.Packages, gonum.Archives, false)
	add(own.Packages, own.Archives, false)
	l.compiled["unsafe"] = &compiled{archives: stdArchives}
	l.compiled[builtin] = &compiled{archives: stdArchives, hidden: true}
	return l
}

// Tested reports whether the library describes the Go release that built this
// program. Under a later one, it lacks what that release has added.
func Tested() bool { return version.Lang(runtime.Version()) == std.Release }

// builtin is the package that documents the predeclared names.
const builtin = "builtin"

// Paths lists the import paths, sorted.
func (l *Library) Paths() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.compiled)), func(path string) bool { return l.compiled[path].hidden })
}

// Import implements [types.Importer] for the built-in packages, and those that
// [Library.Fetch] has added. The types are those of the running platform and Go release.
func (l *Library) Import(path string) (*types.Package, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.compiled[path]; c == nil || c.hidden {
		return nil, fmt.Errorf("package %s is not built into this kernel", path)
	}
	return l.load(path)
}

// load returns the types of a package in l.compiled.
func (l *Library) load(path string) (*types.Package, error) {
	if pkg := l.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	a, err := l.archive(path)
	if err != nil {
		return nil, err
	}
	standard, part := l.compiled[path].standard, archive.Export
	if a.Has(l.platform) {
		part = l.platform
	}
	if !standard {
		if err := l.loadStandardMentionedBy(a); err != nil {
			return nil, err
		}
	}
	data, err := a.Read(part)
	if err != nil {
		return nil, err
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(data), l.fset, l.packages, path)
	if err == nil && standard {
		l.conform(pkg)
	}
	return pkg, err
}

// loadStandardMentionedBy loads standard packages before export data that was made
// for one platform and release can repeat their types: the first to declare wins.
func (l *Library) loadStandardMentionedBy(a archive.Archive) error {
	mentions, err := a.Read(archive.Mentions)
	if err != nil {
		return err
	}
	for path := range strings.FieldsSeq(string(mentions)) {
		if c := l.compiled[path]; c != nil && c.standard {
			if _, err := l.load(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Library) archive(path string) (archive.Archive, error) {
	data, err := fs.ReadFile(l.compiled[path].archives, archive.FileName(path))
	if err != nil {
		return archive.Archive{}, err
	}
	return archive.Open(data)
}

// owner returns the importable package that declares obj, or nil. A cell's or a
// twin's objects have none.
func (l *Library) owner(obj types.Object) *compiled {
	if !l.declares(obj) {
		return nil
	}
	return l.compiled[obj.Pkg().Path()]
}

// declares reports whether obj comes from export data.
func (l *Library) declares(obj types.Object) bool {
	return obj.Pkg() != nil && l.packages[obj.Pkg().Path()] == obj.Pkg()
}
