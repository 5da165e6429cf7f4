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
	"os"
	"path/filepath"
	"regexp"
	"runtime"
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

// spec is kernel.json.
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
	copied := filepath.Join(dir, "eigenbook")
	if runtime.GOOS == "windows" {
		copied += ".exe"
	}
	if err := copyProgram(copied, program); err != nil {
		return "", fmt.Errorf("%w (if its kernels are running, shut them down first)", err)
	}
	files, _ := logos.ReadDir("logo")
	for _, file := range files {
		data, _ := logos.ReadFile("logo/" + file.Name())
		if err := atomicfile.WriteFile(filepath.Join(dir, file.Name()), data); err != nil {
			return "", err
		}
	}
	s := spec{
		Argv:          []string{copied, "kernel", "{connection_file}"},
		DisplayName:   "Go (" + filepath.Base(dir) + ")",
		Language:      "go",
		InterruptMode: "message",
	}
	s.Metadata.Implementation = DefaultName
	data, err := json.MarshalIndent(s, "", " ")
	if err != nil {
		return "", err
	}
	return dir, atomicfile.WriteFile(filepath.Join(dir, "kernel.json"), append(data, '\n'))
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
	return dir, os.RemoveAll(dir)
}

func specDir(dataDir, name string) (string, error) {
	name = strings.ToLower(cmp.Or(name, DefaultName))
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a kernel: start with a letter or digit, and use only those, '.', '_' and '-'", name)
	}
	return filepath.Abs(filepath.Join(dataDir, "kernels", name))
}

func checkOurs(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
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
