package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// UserDir returns the folder in which Jupyter looks for this user's data.
func UserDir() (string, error) { return userDir(runtime.GOOS) }

func userDir(system string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	// The variable that names the parent folder, the folder's name, and its place in the home folder otherwise.
	variable, name, inHome := "XDG_DATA_HOME", "jupyter", ".local/share/jupyter"
	switch platform := usesPlatformDirs(); {
	case system == "darwin" && platform:
		name, inHome = "Jupyter", "Library/Application Support/Jupyter"
	case system == "darwin":
		variable, inHome = "", "Library/Jupyter"
	case system == "windows" && platform:
		variable, name, inHome = "LOCALAPPDATA", "Jupyter", "AppData/Local/Jupyter"
	case system == "windows":
		variable, inHome = "APPDATA", ".jupyter/data"
	}
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder to install into; set JUPYTER_DATA_DIR, or give --prefix")
	}
	return filepath.Join(home, inHome), nil
}

// usesPlatformDirs reads the variable as jupyter_core does, for which even an empty value is true.
func usesPlatformDirs() bool {
	value, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	return set && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(value))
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
