// Package tests uses eigenbook from outside, as a released program. Tests that
// need Jupyter find it through EIGENBOOK_PYTHON, which scripts/test.sh sets,
// and are skipped without it. EIGENBOOK_BINARY names a program to test in
// place of a fresh build.
package tests

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

const (
	module      = "github.com/eigenbook/eigenbook"
	testVersion = "v0.0.0-test"
)

var (
	root    = must(filepath.Abs(".."))
	scratch string
)

func TestMain(m *testing.M) {
	scratch = must(os.MkdirTemp("", "eigenbook-tests"))
	defer os.RemoveAll(scratch)
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// buildRelease writes a target's archive and wheel to scratch, and unpacks the archive.
func buildRelease(system, processor string) (dir string, err error) {
	dir = filepath.Join(scratch, fmt.Sprintf("eigenbook-%s-%s-%s", testVersion, system, processor))
	build := exec.Command(filepath.Join(root, "scripts", "release.sh"), testVersion, system+"/"+processor)
	build.Env = append(os.Environ(), "DIST="+scratch)
	unpack := exec.Command("tar", "-C", scratch, "-xzf", dir+".tar.gz")
	if system == "windows" {
		unpack = exec.Command("unzip", "-q", dir+".zip", "-d", scratch)
	}
	for _, cmd := range []*exec.Cmd{build, unpack} {
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%v: %w\n%s", cmd, err, out)
		}
	}
	return dir, nil
}

// unpackRelease builds this system's release, once: linking is slow.
var unpackRelease = sync.OnceValues(func() (string, error) { return buildRelease(runtime.GOOS, runtime.GOARCH) })

func release(t *testing.T) string {
	if testing.Short() {
		t.Skip("needs the whole program")
	}
	dir, err := unpackRelease()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// user is someone with an empty home folder, an empty PATH and eigenbook.
type user struct {
	*testing.T
	program, home string
	env           []string
	stdin         string
}

func newUser(t *testing.T) *user {
	u := &user{T: t, program: os.Getenv("EIGENBOOK_BINARY"), home: t.TempDir()}
	if u.program == "" {
		u.program = filepath.Join(release(t), "eigenbook")
	}
	u.env = []string{"HOME=" + u.home, "PATH="}
	return u
}

type outcome struct {
	stdout, stderr string
	exit           int
}

func (u *user) try(program string, args ...string) outcome {
	u.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(u.Context(), program, args...)
	cmd.Dir, cmd.Env = u.home, u.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(u.stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		u.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect runs eigenbook, and checks its exit code and that it says each text.
func (u *user) expect(exit int, args string, texts ...string) outcome {
	u.Helper()
	got := u.try(u.program, strings.Fields(args)...)
	ok := got.exit == exit
	for _, text := range texts {
		ok = ok && strings.Contains(got.stdout+got.stderr, text)
	}
	if !ok {
		u.Fatalf("eigenbook %s: want exit %d and %q, got exit %d and\n%s\n%s", args, exit, texts, got.exit, got.stdout, got.stderr)
	}
	return got
}

func (u *user) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(u.home, name))))
}

func (u *user) write(name, text string) {
	path := filepath.Join(u.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		u.Fatal(err)
	}
}

func (u *user) glob(pattern string) (names []string) {
	for _, path := range must(filepath.Glob(filepath.Join(u.home, pattern))) {
		names = append(names, must(filepath.Rel(u.home, path)))
	}
	return names
}

func notebookOf(sources ...string) string {
	cells := make([]string, len(sources))
	for i, source := range sources {
		cells[i] = fmt.Sprintf(`{"cell_type": "code", "metadata": {}, "source": %s}`, must(json.Marshal(source)))
	}
	return `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [` + strings.Join(cells, ",") + `]}`
}
