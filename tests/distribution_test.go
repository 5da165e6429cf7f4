package tests

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The other tests run the course with the archive's program.
func TestArchive(t *testing.T) {
	u := newUser(t)
	dir := release(t)
	u.program = filepath.Join(dir, "eigenbook")
	u.expect(0, "version", testVersion)
	notices := string(must(os.ReadFile(filepath.Join(dir, "THIRD-PARTY.txt"))))
	for _, name := range []string{"go/LICENSE", "yaegi", "zmq4", "gonum", "LICENSE-cjk"} {
		if !strings.Contains(notices, name) {
			t.Errorf("the notices lack %s", name)
		}
	}
}

// TestGoInstall publishes the working tree as a tagged git repository, and
// installs that version with no network.
func TestGoInstall(t *testing.T) {
	release(t) // warms the build cache with the same flags
	repo, u := t.TempDir(), newUser(t)
	run := func(env []string, argv ...string) string {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = root, append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run(nil, "git", "init", "--quiet", "--bare", repo)
	inRepo := []string{"GIT_DIR=" + repo, "GIT_WORK_TREE=" + root, "GIT_CONFIG_GLOBAL=" + os.DevNull}
	run(inRepo, "git", "add", "--all")
	run(inRepo, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Publish")
	run(inRepo, "git", "tag", "v0.1.0")

	run(nil, "go", "mod", "download")
	run([]string{
		"CGO_ENABLED=0", "GOBIN=" + u.home, "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath",
		"GOPROXY=file://" + run(nil, "go", "env", "GOMODCACHE") + "/cache/download", "GOSUMDB=off", "GOPRIVATE=" + module,
		"GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=url.file://" + repo + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_CONFIG_KEY_1=protocol.https.allow", "GIT_CONFIG_VALUE_1=never",
	}, "go", "install", "-ldflags=-s -w", module+"@v0.1.0")

	u.program = filepath.Join(u.home, "eigenbook")
	u.expect(0, "version", "v0.1.0")
	u.expect(0, "course course")
	chapters := u.glob("course/*.ipynb")
	if want := must(fs.Glob(tree, "notebooks/*.ipynb")); len(chapters) != len(want) {
		t.Errorf("wrote %q, want %q", chapters, want)
	}
	u.expect(0, "run "+strings.Join(chapters, " "), "ok    course/02-pca.ipynb")
}
