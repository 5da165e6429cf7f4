package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/eigenbook/eigenbook/internal/process"
)

// environment is the folder of a Python environment. Those cannot be moved, so
// one is made in its place, and marked once it is complete.
type environment string

func ownEnvironment() (environment, error) {
	cache, err := os.UserCacheDir()
	return environment(filepath.Join(cache, "eigenbook-lab")), err
}

func (e environment) join(names ...string) string {
	return filepath.Join(append([]string{string(e)}, names...)...)
}

func (e environment) mark() string { return e.join("complete") }

func (e environment) isComplete() bool {
	_, err := os.Stat(e.mark())
	return err == nil
}

// venvPython is where venv and uv put Python, and conda too except on Windows.
func (e environment) venvPython() string {
	if runtime.GOOS == "windows" {
		return e.join("Scripts", "python.exe")
	}
	return e.join("bin", "python")
}

func (e environment) lab() (lab Lab, found bool) {
	if lab, found = pythonLab(e.venvPython()); !found {
		lab, found = pythonLab(e.join("python.exe"))
		lab.path = []string{e.join("Library", "bin")} // conda's DLLs
	}
	return lab, found
}

// SetUp makes a JupyterLab in eigenbook's own folder.
type SetUp struct {
	env   environment
	tools []tool
}

// PlanSetUp finds the tools that could do it. If there are none, the error says what to install.
func PlanSetUp() (SetUp, error) {
	env, err := ownEnvironment()
	if err != nil {
		return SetUp{}, fmt.Errorf("there is no JupyterLab, and no folder to set one up in: %w", err)
	}
	tools := findTools(env)
	if len(tools) == 0 {
		return SetUp{}, errors.New("there is no JupyterLab, and no uv, micromamba, conda or Python to set one up with.\n" + shortestWay(runtime.GOOS))
	}
	return SetUp{env, tools}, nil
}

// String says what Run would do.
func (s SetUp) String() string { return fmt.Sprintf("in %s, with %s", s.env, s.tools[0].name) }

// Run tries each tool until one works. A failure or an interrupt leaves nothing behind.
func (s SetUp) Run(ctx context.Context, progress io.Writer) (Lab, error) {
	if err := os.MkdirAll(filepath.Dir(string(s.env)), 0o700); err != nil {
		return Lab{}, err
	}
	lock := flock.New(string(s.env) + ".lock")
	if locked, err := lock.TryLock(); err == nil && !locked {
		return Lab{}, errors.New("another eigenbook is setting JupyterLab up; try again when it has finished")
	}
	defer lock.Close()
	if lab, found := s.env.lab(); found && s.env.isComplete() { // made while the question was open
		return lab, nil
	}
	for _, t := range s.tools {
		lab, err := s.try(ctx, t, progress)
		if err == nil {
			return lab, nil
		}
		if err := removeTree(string(s.env)); err != nil {
			return Lab{}, err
		}
		if ctx.Err() != nil {
			return Lab{}, errors.New("the set-up was interrupted, and has been undone")
		}
		fmt.Fprintf(progress, "%s failed: %v\n", t.name, err)
	}
	return Lab{}, errors.New("JupyterLab could not be set up. The lines above say why; it needs the network and 1 GB of disk")
}

func (s SetUp) try(ctx context.Context, t tool, progress io.Writer) (Lab, error) {
	if err := removeTree(string(s.env)); err != nil { // what a power cut left
		return Lab{}, err
	}
	for _, argv := range t.steps {
		fmt.Fprintln(progress, ">", strings.Join(argv, " "))
		cmd := process.Command(ctx, argv[0], argv[1:]...)
		cmd.Dir = filepath.Dir(string(s.env)) // away from any project's settings
		cmd.Stdout, cmd.Stderr = progress, progress
		if err := cmd.Run(); err != nil {
			return Lab{}, err
		}
	}
	lab, found := s.env.lab()
	if !found {
		return Lab{}, errors.New("its Python has no JupyterLab")
	}
	return lab, os.WriteFile(s.env.mark(), nil, 0o666)
}
