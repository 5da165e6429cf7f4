// Package modules builds packages that are not part of the kernel: those of
// outside modules, and of the local module that holds the working folder. A
// session is a Go module of its own, whose go.mod grows as cells import.
package modules

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
)

// Workspace is a session's module. The zero value is ready for use. A call that
// fails leaves it as it was.
type Workspace struct {
	goMod, goSum []byte // nil until a call has succeeded
	// fixed holds the versions that a cell required, or whose code is loaded.
	fixed map[string]string
	// loaded holds the packages in the process, which can never be replaced.
	loaded map[string]*Package
	// spoiled is set once the runtime has half accepted a plugin. Another that
	// shared its packages would crash.
	spoiled error
}

// draft is a copy of the workspace on disk, for the go command to work on.
type draft struct {
	*toolchain.Toolchain
	dir string
}

func (w *Workspace) open(local *localModule) (*draft, error) {
	tc, err := toolchain.Find()
	if err != nil {
		return nil, err
	}
	goMod, goSum, err := w.moduleFiles(local)
	if err != nil {
		return nil, err
	}
	dir, err := tc.TempDir()
	if err != nil {
		return nil, err
	}
	d := &draft{tc, dir}
	if err := errors.Join(os.WriteFile(d.path("go.mod"), goMod, 0o600), os.WriteFile(d.path("go.sum"), goSum, 0o600)); err != nil {
		d.remove()
		return nil, err
	}
	return d, nil
}

func (d *draft) path(name string) string { return filepath.Join(d.dir, name) }
func (d *draft) remove()                 { os.RemoveAll(d.dir) }

// read returns the module's files as the go command left them.
func (d *draft) read() (goMod, goSum []byte, err error) {
	if goMod, err = os.ReadFile(d.path("go.mod")); err == nil {
		goSum, err = os.ReadFile(d.path("go.sum"))
	}
	return goMod, goSum, err
}

// Require fixes the version of a module that is yet to be imported, and returns
// the exact version. The version may be anything that go get accepts.
func (w *Workspace) Require(ctx context.Context, path, version string) (string, error) {
	if err := module.CheckPath(path); err != nil {
		return "", err
	}
	local, err := findLocal()
	if err != nil {
		return "", err
	}
	if local != nil && local.path == path {
		return "", fmt.Errorf("%s is the module in %s, which is used as it stands", path, local.dir)
	}
	d, err := w.open(local)
	if err != nil {
		return "", err
	}
	defer d.remove()
	if builtIn, ok := hostVersion(path); ok {
		if version != builtIn {
			return "", fmt.Errorf("%s %s is part of this kernel, and no other version can be loaded beside it", path, builtIn)
		}
		return builtIn, nil
	}
	if _, err := d.Go(ctx, d.dir, "get", "--", path+"@"+version); err != nil {
		return "", plain(err)
	}
	goMod, goSum, err := d.read()
	if err != nil {
		return "", err
	}
	selected, err := requirements(goMod)
	if err != nil {
		return "", err
	}
	if selected[path] == "" {
		return "", fmt.Errorf("%s is not the path of a module: give the path on the first line of its go.mod", path)
	}
	for other, version := range w.fixed {
		if other != path || w.holds(path) {
			if now := selected[other]; now != "" && now != version {
				return "", conflict(other, version, now)
			}
		}
	}
	w.goMod, w.goSum = goMod, goSum
	w.fix(path, selected[path])
	return selected[path], nil
}

func (w *Workspace) fix(path, version string) {
	if w.fixed == nil {
		w.fixed = map[string]string{}
	}
	w.fixed[path] = version
}

// holds reports whether any of a module's code is loaded.
func (w *Workspace) holds(path string) bool {
	for _, pkg := range w.loaded {
		if pkg.Module.Path == path {
			return true
		}
	}
	return false
}

func conflict(path, have, need string) error {
	return fmt.Errorf("this needs %s %s, but the session already uses %s; restart the kernel, and begin with %%require %[1]s@%[2]s", path, need, have)
}

func requirements(goMod []byte) (map[string]string, error) {
	file, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, r := range file.Require {
		versions[r.Mod.Path] = r.Mod.Version
	}
	return versions, nil
}

// plain drops the go command's remarks on its progress from its error.
func plain(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var text strings.Builder
	for line := range strings.Lines(err.Error()) {
		line = strings.TrimPrefix(line, "go: ")
		if first, _, _ := strings.Cut(line, " "); first != "downloading" && first != "finding" && first != "found" && first != "#" {
			text.WriteString(line)
		}
	}
	return errors.New(strings.TrimSpace(text.String()))
}
