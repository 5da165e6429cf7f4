// Package toolchain builds Go plugins that the running program can load. A
// plugin loads only if it shares the program's compiler, flags and package
// versions, so all of those are taken from the program's own build information.
package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/eigenbook/eigenbook/internal/process"
)

// Toolchain is an installation of the Go release that built this program. It is
// safe for concurrent use.
type Toolchain struct {
	installation
	host  host
	cache cache

	importConfigs sync.Map // from a list of standard packages to the result of importConfig
}

// installation is what "go env" says.
type installation struct {
	GOROOT, GOVERSION, GOTOOLDIR, CC string
}

// Find returns the toolchain, or says why plugins are not available. It looks
// only once, and takes a few milliseconds.
func Find() (*Toolchain, error) { return found() }

var found = sync.OnceValues(find)

func find() (*Toolchain, error) {
	if !slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS) {
		return nil, fmt.Errorf("on %s, Go cannot load compiled code into a running program", runtime.GOOS)
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, errors.New("this program does not record how it was built")
	}
	host, err := describeHost(info)
	if err != nil {
		return nil, err
	}
	inst, err := findInstallation(host.version)
	if err != nil {
		return nil, err
	}
	compiler, _, _ := strings.Cut(inst.CC, " ")
	if _, err := exec.LookPath(compiler); err != nil {
		return nil, fmt.Errorf("linking needs a C compiler, and %s is not on the PATH", compiler)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no folder for compiled code: %w", err)
	}
	return &Toolchain{installation: inst, host: host, cache: cache{filepath.Join(dir, "eigenbook", "plugins"), cacheBytes}}, nil
}

// ReleaseError says that the installed Go is not the one that built this program, as after an upgrade.
type ReleaseError struct{ Built, Installed string }

func (e *ReleaseError) Error() string {
	return fmt.Sprintf("eigenbook was built by %s, but %s is installed now. Run `go install github.com/eigenbook/eigenbook@latest` "+
		"(in a checkout, `go install .`), then `eigenbook install`, and restart the kernel", e.Built, e.Installed)
}

// findInstallation tries the PATH, and then the place that built this program,
// since Jupyter often starts kernels with a shorter PATH than a shell has.
func findInstallation(version string) (installation, error) {
	root := runtime.GOROOT() //nolint:staticcheck // only a guess, which is then checked
	failure := fmt.Errorf("the go command is not installed; it must be %s", version)
	for _, command := range []string{"go", filepath.Join(cmp.Or(root, "/usr/local/go"), "bin", "go")} {
		cmd := exec.Command(command, "env", "-json", "GOROOT", "GOVERSION", "GOTOOLDIR", "CC")
		cmd.Dir = "/"
		cmd.Env = append(os.Environ(), isolation...)
		var inst installation
		if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &inst) != nil {
			continue
		}
		if release(inst.GOVERSION) == version {
			return inst, nil
		}
		failure = &ReleaseError{Built: version, Installed: inst.GOVERSION}
	}
	return installation{}, failure
}

// isolation overrides the user's settings that would change a build. An empty
// value would not do: the go command would fall back on its configuration file.
var isolation = []string{
	"GOFLAGS=-buildvcs=false", "GOWORK=off", "GOTOOLCHAIN=local", "GO111MODULE=on", "CGO_ENABLED=1",
	"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
}

// Go runs a subcommand such as list or get in dir, with the flags that plugins
// are built with, and returns its standard output. It may change dir's go.mod,
// and download modules as the user's GOPROXY says.
func (t *Toolchain) Go(ctx context.Context, dir, subcommand string, args ...string) ([]byte, error) {
	flags := append([]string{subcommand, "-buildmode=plugin"}, t.host.buildFlags...)
	if subcommand != "get" {
		flags = append(flags, "-mod=mod")
	}
	return t.run(ctx, dir, filepath.Join(t.GOROOT, "bin", "go"), append(flags, args...)...)
}

// run runs a tool. If it fails, the error is what it printed.
func (t *Toolchain) run(ctx context.Context, dir, tool string, args ...string) ([]byte, error) {
	cmd := process.Command(ctx, tool, args...)
	cmd.Dir = dir
	// Temporary files go where they are removed even after an interrupt.
	cmd.Env = slices.Concat(os.Environ(), isolation, t.host.env, []string{"GOROOT=" + t.GOROOT, "GOTMPDIR=" + dir, "PWD=" + dir})
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		// The compiler reports on standard output.
		return nil, errors.New(strings.TrimSpace(cmp.Or(stderr.String(), stdout.String(), err.Error())))
	}
	return stdout.Bytes(), nil
}
