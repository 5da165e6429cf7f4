package tests

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestWindows runs the Windows program under Wine.
func TestWindows(t *testing.T) {
	needPython(t)
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs Wine, which scripts/test.sh installs on linux/amd64")
	}
	u := newUser(t)
	dir, err := buildRelease("windows", "amd64")
	if err != nil {
		t.Fatal(err)
	}
	u.program = filepath.Join(dir, "eigenbook.exe")
	u.runPythonTests("tests/systems/test_windows.py")
}

// TestPackages installs the wheel and the conda package.
func TestPackages(t *testing.T) {
	u := newDownloader(t)
	release(t)
	u.env = append(u.env, "EIGENBOOK_DIST="+scratch)
	u.runPythonTests("tests/systems/test_packages.py")
}

// TestLabSetUp gives `eigenbook lab` each of its tools, and no Jupyter.
func TestLabSetUp(t *testing.T) { newDownloader(t).runPythonTests("tests/systems/test_lab.py") }

// newDownloader returns a user who shares the developer's network settings and
// micromamba's cache, which already has JupyterLab's packages.
func newDownloader(t *testing.T) *user {
	needPython(t)
	u := newUser(t)
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(strings.ToUpper(setting), "="); strings.HasSuffix(name, "_PROXY") || strings.Contains(name, "SSL_") || strings.HasSuffix(name, "_CA_BUNDLE") {
			u.env = append(u.env, setting)
		}
	}
	u.env = append(u.env, "CONDA_PKGS_DIRS="+filepath.Join(os.Getenv("EIGENBOOK_PYTHON"), "..", "..", "..", "packages"))
	return u
}
