package install

import (
	"encoding/json"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func writeFile(t *testing.T, path, text string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInstallReplaceAndUninstall(t *testing.T) {
	data := t.TempDir()
	for _, version := range []string{"first", "second"} {
		program := writeFile(t, filepath.Join(t.TempDir(), "go-build"), version)
		dir := must(Install(data, "", program))
		os.Remove(program) // as `go run` does

		var got struct {
			Argv          []string
			Language      string
			DisplayName   string `json:"display_name"`
			InterruptMode string `json:"interrupt_mode"`
		}
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(data, "kernels", "eigenbook", "kernel.json"))), &got); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got.Argv[1:], []string{"kernel", "{connection_file}"}) ||
			got.DisplayName != "Go (eigenbook)" || got.Language != "go" || got.InterruptMode != "message" {
			t.Errorf("the kernelspec is %+v", got)
		}
		if copied := string(must(os.ReadFile(got.Argv[0]))); copied != version {
			t.Errorf("the kernelspec runs %q, want %q", copied, version)
		}
		logo := must(os.Open(filepath.Join(dir, "logo-64x64.png")))
		if size := must(png.DecodeConfig(logo)); size.Width != 64 || size.Height != 64 {
			t.Errorf("the logo is %d×%d", size.Width, size.Height)
		}
		logo.Close()
	}
	must(Uninstall(data, "EigenBook"))
	if left := must(os.ReadDir(filepath.Join(data, "kernels"))); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if _, err := Uninstall(data, ""); err == nil || !strings.Contains(err.Error(), "no kernel is installed") {
		t.Errorf("uninstalling twice: %v", err)
	}
}

func TestOtherKernelsAreLeftAlone(t *testing.T) {
	data := t.TempDir()
	const python = `{"argv": ["python"]}`
	theirs := writeFile(t, filepath.Join(data, "kernels", "python3", "kernel.json"), python)
	for _, name := range []string{"python3", "..", ".", "a/../python3", "with space"} {
		_, installErr := Install(data, name, theirs)
		_, uninstallErr := Uninstall(data, name)
		if installErr == nil || uninstallErr == nil || string(must(os.ReadFile(theirs))) != python {
			t.Errorf("%q: %v, %v", name, installErr, uninstallErr)
		}
	}
}

// The folders are those of jupyter_core.paths.jupyter_data_dir.
func TestUserDir(t *testing.T) {
	for _, c := range []struct{ system, platformDirs, set, want string }{
		{"linux", "0", "", "home/.local/share/jupyter"},
		{"linux", "0", "XDG_DATA_HOME", "set/jupyter"},
		{"linux", "1", "XDG_DATA_HOME", "set/jupyter"},
		{"linux", "0", "JUPYTER_DATA_DIR", "set"},
		{"darwin", "Off", "XDG_DATA_HOME", "home/Library/Jupyter"},
		{"darwin", "1", "", "home/Library/Application Support/Jupyter"},
		{"darwin", "1", "XDG_DATA_HOME", "set/Jupyter"},
		{"windows", "no", "APPDATA", "set/jupyter"},
		{"windows", "yes", "LOCALAPPDATA", "set/Jupyter"},
		{"windows", "yes", "JUPYTER_DATA_DIR", "set"},
	} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", c.platformDirs)
		t.Setenv("HOME", "home")
		t.Setenv("USERPROFILE", "home")
		for _, name := range []string{"JUPYTER_DATA_DIR", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA"} {
			t.Setenv(name, map[bool]string{true: "set"}[name == c.set])
		}
		if got := filepath.ToSlash(must(userDir(c.system))); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestEnvironmentDir(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("CONDA_PREFIX", "")
	if _, err := EnvironmentDir(); err == nil {
		t.Error("found an environment where there is none")
	}
	t.Setenv("CONDA_PREFIX", "env")
	if got := filepath.ToSlash(must(EnvironmentDir())); got != "env/share/jupyter" {
		t.Errorf("got %s", got)
	}
}
