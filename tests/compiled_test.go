package tests

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A release has no cgo, so this test builds the program as go install does.
func TestCompiledTierUnderAClient(t *testing.T) {
	if needPython(t); runtime.GOOS != "linux" {
		t.Skip("reads the kernel's memory map")
	}
	u := &user{T: t, home: t.TempDir(), program: filepath.Join(t.TempDir(), "eigenbook")}
	if out, err := exec.Command("go", "build", "-o", u.program, root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cache := strings.TrimSpace(string(must(exec.Command("go", "env", "GOCACHE").Output())))
	u.env = []string{"HOME=" + u.home, "GOCACHE=" + cache}
	u.expect(0, "install")
	u.runPythonTests("tests/clients/compiled_tier.py")
}
