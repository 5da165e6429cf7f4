package tests

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// TestClients runs each clients/test_NAME.py as a user who has installed the
// kernel and the course. EIGENBOOK_SCREENSHOTS names a folder in which the
// browser's tests leave their screenshots.
func TestClients(t *testing.T) {
	needPython(t)
	for _, file := range must(fs.Glob(tree, "tests/clients/test_*.py")) {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(path.Base(file), "test_"), ".py"), func(t *testing.T) {
			u := newUser(t)
			u.expect(0, "install")
			u.expect(0, "course course")
			u.runPythonTests(file)
		})
	}
}

func needPython(t *testing.T) string {
	python := os.Getenv("EIGENBOOK_PYTHON")
	if python == "" {
		t.Skip("EIGENBOOK_PYTHON is not set; scripts/test.sh sets it")
	}
	return python
}

func (u *user) runPythonTests(file string) {
	python := needPython(u.T)
	u.env = append(u.env,
		"PATH="+filepath.Dir(python)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"LANG=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1", "PYTHONWARNINGS=ignore", "PYTHONPATH="+filepath.Join(root, "tests", "clients"),
		"EIGENBOOK="+u.program, "EIGENBOOK_SCREENSHOTS="+os.Getenv("EIGENBOOK_SCREENSHOTS"))
	got := u.try(python, filepath.Join(root, file), "--verbose", "--durations=3")
	u.Log(got.stdout, got.stderr)
	if got.exit != 0 {
		u.Fail()
	}
}
