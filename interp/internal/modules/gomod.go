package modules

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// localModule is a module whose source is used where it lies.
type localModule struct {
	path, dir string
	file      *modfile.File
}

// findLocal returns the module that holds the working folder, or nil.
func findLocal() (*localModule, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return moduleAround(dir)
}

func moduleAround(dir string) (*localModule, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if parent := filepath.Dir(dir); parent != dir {
			return moduleAround(parent)
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	return &localModule{file.Module.Mod.Path, dir, file}, nil
}

func (m *localModule) provides(importPath string) bool {
	return m != nil && strings.HasPrefix(importPath+"/", m.path+"/")
}

// hostModules lists the downloaded modules that the kernel was built from.
var hostModules = sync.OnceValue(func() []*debug.Module {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	return slices.DeleteFunc(append(info.Deps, &info.Main), func(m *debug.Module) bool { return m.Sum == "" })
})

func hostVersion(path string) (string, bool) {
	for _, m := range hostModules() {
		if m.Path == path {
			return m.Version, true
		}
	}
	return "", false
}

// hostCheckout returns the kernel's own source, if it was built from a folder
// that is still there. No published version would match such a build.
func hostCheckout() *localModule {
	_, thisFile, _, _ := runtime.Caller(0)
	if !filepath.IsAbs(thisFile) {
		return nil
	}
	m, _ := moduleAround(filepath.Dir(thisFile))
	if info, ok := debug.ReadBuildInfo(); m == nil || !ok || info.Main.Sum != "" || info.Main.Path != m.path {
		return nil
	}
	return m
}

// moduleFiles returns the session's go.mod and go.sum, brought up to date with
// the local module.
func (w *Workspace) moduleFiles(local *localModule) (goMod, goSum []byte, err error) {
	if goMod = w.goMod; goMod == nil {
		goMod = []byte("module notebook.local\n\ngo 1.26.0\n")
	}
	file, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil, nil, err
	}
	e := editor{file: file, sums: slices.Collect(strings.Lines(string(w.goSum)))}
	e.useInPlace(local)
	e.useInPlace(hostCheckout())
	for _, m := range hostModules() {
		// A process holds one copy of a package, so others must make do with the kernel's.
		e.require(module.Version{Path: m.Path, Version: m.Version})
		e.replace(module.Version{Path: m.Path}, m.Path, m.Version)
		e.sums = append(e.sums, fmt.Sprintln(m.Path, m.Version, m.Sum))
	}
	file.Cleanup()
	slices.Sort(e.sums)
	return modfile.Format(file.Syntax), []byte(strings.Join(slices.Compact(e.sums), "")), e.err
}

type editor struct {
	file *modfile.File
	sums []string
	err  error
}

// require raises a module's version to at least m's.
func (e *editor) require(m module.Version) {
	if !slices.ContainsFunc(e.file.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == m.Path && semver.Compare(r.Mod.Version, m.Version) >= 0
	}) {
		e.err = errors.Join(e.err, e.file.AddRequire(m.Path, m.Version))
	}
}

func (e *editor) replace(old module.Version, path, version string) {
	e.err = errors.Join(e.err, e.file.AddReplace(old.Path, old.Version, path, version))
}

// useInPlace makes a module's folder, and its choice of other modules, the session's.
func (e *editor) useInPlace(m *localModule) {
	if m == nil {
		return
	}
	_, major, _ := module.SplitPathVersion(m.path)
	e.require(module.Version{Path: m.path, Version: module.ZeroPseudoVersion(module.PathMajorPrefix(major))})
	e.replace(module.Version{Path: m.path}, m.dir, "")
	for _, r := range m.file.Require {
		e.require(r.Mod)
	}
	for _, r := range m.file.Replace {
		path := r.New.Path
		if r.New.Version == "" && !filepath.IsAbs(path) {
			path = filepath.Join(m.dir, path)
		}
		e.replace(r.Old, path, r.New.Version)
	}
	sums, _ := os.ReadFile(filepath.Join(m.dir, "go.sum")) // a module with no needs has none
	for line := range strings.Lines(string(sums)) {
		e.sums = append(e.sums, strings.TrimSpace(line)+"\n")
	}
}
