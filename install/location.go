package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// UserDir returns the folder in which Jupyter looks for this user's data.
func UserDir() (string, error) { return userDir(runtime.GOOS) }

func userDir(system string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("APPDATA"); dir != "" && system == "windows" {
		return filepath.Join(dir, "jupyter"), nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && system != "darwin" && system != "windows" {
		return filepath.Join(dir, "jupyter"), nil
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return "", errors.New("there is no home folder to install into; set JUPYTER_DATA_DIR, or give --prefix")
	case system == "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case system == "windows":
		return filepath.Join(home, ".jupyter", "data"), nil
	}
	return filepath.Join(home, ".local", "share", "jupyter"), nil
}

// PrefixDir returns Jupyter's data folder under a prefix such as /usr/local.
func PrefixDir(prefix string) string { return filepath.Join(prefix, "share", "jupyter") }

// EnvironmentDir returns Jupyter's data folder in the active Python environment.
func EnvironmentDir() (string, error) {
	if prefix := cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		return PrefixDir(prefix), nil
	}
	for _, python := range []string{"python3", "python"} {
		if out, err := exec.Command(python, "-X", "utf8", "-c", "import sys; print(sys.prefix)").Output(); err == nil {
			return PrefixDir(strings.TrimSpace(string(out))), nil
		}
	}
	return "", errors.New("no Python environment is active; activate the one that has Jupyter, or give --prefix")
}
