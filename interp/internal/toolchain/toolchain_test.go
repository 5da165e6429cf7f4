package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// private returns the toolchain with an empty cache.
func private(t testing.TB) *Toolchain {
	tc, err := find()
	if err != nil && (runtime.GOOS == "windows" || strings.Contains(err.Error(), "without cgo")) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	tc.cache.dir = filepath.Join(t.TempDir(), "plugins")
	return tc
}

// program is never the same twice, as a process loads each plugin only once.
func program(body string) map[string][]byte {
	return map[string][]byte{"main.go": fmt.Appendf(nil, "package main\n%s\n// %v\n", body, time.Now())}
}

func TestBuildLoadsAndCaches(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -gcflags=all=-N")
	t.Setenv("GOWORK", "/no/such/go.work")
	t.Setenv("GOPROXY", "off")
	tc := private(t)
	files := program(`import ("math"; "math/bits"; "unsafe")
		func F(x float64) float64 { return math.Cbrt(x) + float64(bits.Len(uint(unsafe.Sizeof(x)))) }`)
	if tc.Cached(files, "-B") {
		t.Error("cached before it was built")
	}
	var builders sync.WaitGroup
	for range 3 {
		builders.Go(func() {
			p, err := tc.Build(t.Context(), files, "-B")
			if err != nil {
				t.Error(err)
				return
			}
			if f, err := p.Lookup("F"); err != nil || f.(func(float64) float64)(27) != 7 {
				t.Errorf("F is wrong: %v", err)
			}
		})
	}
	builders.Wait()
	if !tc.Cached(files, "-B") || tc.Cached(files) {
		t.Error("the cache must hold this build, and none with other flags")
	}
	entries, _ := os.ReadDir(tc.cache.dir)
	if info, _ := os.Stat(tc.cache.dir); len(entries) != 1 || info.Mode().Perm() != 0o700 {
		t.Errorf("the cache holds %v with mode %v", entries, info.Mode())
	}
}

func TestDamagedFileIsRebuilt(t *testing.T) {
	tc := private(t)
	files := program("var V = 1")
	if err := errors.Join(tc.cache.prepare(), os.WriteFile(tc.cache.path(tc.key(files, nil)), []byte("junk"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := tc.Build(t.Context(), files); err != nil {
		t.Error(err)
	}
}

func TestBuildFailures(t *testing.T) {
	tc := private(t)
	for body, want := range map[string]string{
		`var V int = ""`:                "main.go:2:13: cannot use",
		`import _ "example.invalid/x"`:  "needs a go.mod",
		`func init() { panic("boom") }`: "initialisation panicked: boom",
	} {
		files := program(body)
		for range 2 {
			if _, err := tc.Build(t.Context(), files); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", body, err, want)
			}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := tc.Build(ctx, program("var V = 1")); !errors.Is(err, ctx.Err()) || err == nil {
		t.Errorf("an interrupted build gave %v", err)
	}
}

func TestTrimKeepsTheRecentlyUsed(t *testing.T) {
	c := cache{t.TempDir(), 25}
	for age, key := range []string{"a", "b", "c", "d"} {
		when := time.Now().Add(-time.Duration(age+1) * time.Hour)
		if err := errors.Join(os.WriteFile(c.path(key), make([]byte, 10), 0o600), os.Chtimes(c.path(key), when, when)); err != nil {
			t.Fatal(err)
		}
	}
	c.lookup("d")
	c.trim()
	if left, _ := filepath.Glob(c.path("*")); !slices.Equal(left, []string{c.path("a"), c.path("d")}) {
		t.Errorf("left %v", left)
	}
}

func TestReasonsForNoPlugins(t *testing.T) {
	private(t)
	_, err := describeHost(&debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "CGO_ENABLED", Value: "0"}}})
	if err == nil || !strings.Contains(err.Error(), "without cgo") {
		t.Errorf("without cgo: %v", err)
	}
	if _, err := findInstallation("go1.2"); err == nil || !strings.Contains(err.Error(), "built by go1.2, but go1.") {
		t.Errorf("another version: %v", err)
	}
	t.Setenv("CC", "no-such-cc")
	if _, err := find(); err == nil || !strings.Contains(err.Error(), "C compiler") {
		t.Errorf("no C compiler: %v", err)
	}
}

func BenchmarkWarmBuild(b *testing.B) {
	tc := private(b)
	for b.Loop() {
		if _, err := tc.Build(b.Context(), program("var V = 1")); err != nil {
			b.Fatal(err)
		}
	}
}
