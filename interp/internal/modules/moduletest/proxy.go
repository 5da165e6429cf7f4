// Package moduletest publishes modules for tests, with no network.
package moduletest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// Files maps slash-separated names to contents.
type Files map[string]string

// Write puts the files in a new folder, and returns it.
func (files Files) Write(t testing.TB) string {
	dir := t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	return dir
}

func write(t testing.TB, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// Serve makes modules, named path@version, all that the go command can download,
// into a cache that ends with the test. It also moves to an empty folder.
func Serve(t testing.TB, modules map[string]Files) {
	proxy := t.TempDir()
	versions := map[string]string{}
	for name, files := range modules {
		path, version, _ := strings.Cut(name, "@")
		if files["go.mod"] == "" {
			files["go.mod"] = "module " + path + "\ngo 1.26\n"
		}
		var archive strings.Builder
		if err := zip.CreateFromDir(&archive, module.Version{Path: path, Version: version}, files.Write(t)); err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(proxy, path, "@v")
		versions[path] += version + "\n"
		write(t, filepath.Join(dir, "list"), versions[path])
		write(t, filepath.Join(dir, version+".zip"), archive.String())
		write(t, filepath.Join(dir, version+".mod"), files["go.mod"])
		write(t, filepath.Join(dir, version+".info"), fmt.Sprintf(`{"Version":%q}`, version))
	}

	// The real cache serves the kernel's own dependencies.
	realCache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Skip(err)
	}
	cache := t.TempDir()
	t.Cleanup(func() { makeRemovable(cache) })
	t.Setenv("GOPROXY", "file://"+proxy+",file://"+filepath.Join(strings.TrimSpace(string(realCache)), "cache", "download"))
	t.Setenv("GOMODCACHE", cache)
	t.Setenv("GOSUMDB", "off")
	t.Chdir(t.TempDir())
}

// makeRemovable undoes the go command's protection of its cache.
func makeRemovable(dir string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
}
