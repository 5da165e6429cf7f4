// Package install makes the kernel known to Jupyter, and starts JupyterLab.
package install

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
)

// DefaultName is the kernel's name, by which notebooks ask for it.
const DefaultName = "eigenbook"

//go:generate rsvg-convert -w 32 -o logo/logo-32x32.png logo/logo-svg.svg
//go:generate rsvg-convert -w 64 -o logo/logo-64x64.png logo/logo-svg.svg
//go:embed logo
var logos embed.FS

// Jupyter's rule for names, without those that would leave the kernels folder.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

const specFile = "kernel.json"

// spec is the content of specFile.
type spec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
	Metadata      struct {
		// Implementation marks the kernelspecs that may be replaced and removed.
		Implementation string `json:"implementation"`
	} `json:"metadata"`
}

// Install writes a kernelspec into a Jupyter data folder, and returns where.
// The kernelspec holds its own copy of the program, so it outlives an original
// that `go run` deletes, and serves users who cannot read the original's folder.
func Install(dataDir, name, program string) (string, error) {
	dir, err := specDir(dataDir, name)
	if err != nil {
		return "", err
	}
	if err := checkOurs(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	copied := filepath.Join(dir, ProgramName(runtime.GOOS))
	if err := copyProgram(copied, program); err != nil {
		return "", fmt.Errorf("%w (if its kernels are running, shut them down first)", err)
	}
	files := SpecFiles(filepath.Base(dir), copied)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := atomicfile.WriteFile(filepath.Join(dir, name), files[name]); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// ProgramName returns the name of the program's file on a system.
func ProgramName(system string) string {
	if system == "windows" {
		return "eigenbook.exe"
	}
	return "eigenbook"
}

// SpecFiles returns the files of a kernelspec that starts the given program.
func SpecFiles(name, program string) map[string][]byte {
	s := spec{
		Argv:          []string{program, "kernel", "{connection_file}"},
		DisplayName:   "Go (" + name + ")",
		Language:      "go",
		InterruptMode: "message",
	}
	s.Metadata.Implementation = DefaultName
	data, _ := json.MarshalIndent(s, "", " ") // Strings cannot fail.
	files := map[string][]byte{specFile: append(data, '\n')}
	entries, _ := logos.ReadDir("logo")
	for _, entry := range entries {
		files[entry.Name()], _ = logos.ReadFile("logo/" + entry.Name())
	}
	return files
}

// PackagedDir returns the Jupyter data folder whose kernelspec holds this very
// program, as after pip or conda has installed it.
func PackagedDir(program string) (dataDir string, ok bool) {
	program, err := filepath.EvalSymlinks(program)
	dir := filepath.Dir(program)
	return filepath.Dir(filepath.Dir(dir)), err == nil && filepath.Base(dir) == DefaultName && checkOurs(dir) == nil
}

// Uninstall removes a kernelspec that Install wrote, and returns where it was.
func Uninstall(dataDir, name string) (string, error) {
	dir, err := specDir(dataDir, name)
	if err != nil {
		return "", err
	}
	if err := checkOurs(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no kernel is installed in %s; give the flags that it was installed with", dir)
	} else if err != nil {
		return "", err
	}
	// Windows keeps a running program's file. It goes first, so that a failure changes nothing.
	if err := os.Remove(filepath.Join(dir, ProgramName(runtime.GOOS))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w (if its kernels are running, shut them down first)", err)
	}
	return dir, removeTree(dir)
}

// removeTree is os.RemoveAll by whole paths. On Windows that function deletes
// in a way that Wine lacks.
func removeTree(path string) error {
	err := os.Remove(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if info, _ := os.Lstat(path); info == nil || !info.IsDir() {
		return err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, removeTree(filepath.Join(path, entry.Name())))
	}
	if err != nil {
		return err
	}
	return os.Remove(path)
}

func specDir(dataDir, name string) (string, error) {
	name = strings.ToLower(cmp.Or(name, DefaultName))
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a kernel: start with a letter or digit, and use only those, '.', '_' and '-'", name)
	}
	return filepath.Abs(filepath.Join(dataDir, "kernels", name))
}

func checkOurs(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, specFile))
	if err != nil {
		return err
	}
	var s spec
	if json.Unmarshal(data, &s) != nil || s.Metadata.Implementation != DefaultName {
		return fmt.Errorf("%s belongs to another kernel, so it is left alone; choose another --name, or remove it with `jupyter kernelspec remove`", dir)
	}
	return nil
}

// copyProgram renames the copy into place, since running kernels keep the old
// file from being opened for writing. Windows cannot even replace it, so an
// unchanged program is left as it is.
func copyProgram(dst, src string) error {
	data, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(dst); err == nil && bytes.Equal(old, data) {
		return nil
	}
	staged := dst + ".new"
	defer os.Remove(staged)
	if err := os.WriteFile(staged, data, 0o755); err != nil {
		return err
	}
	return os.Rename(staged, dst)
}
