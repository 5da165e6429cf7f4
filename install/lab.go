package install

import (
	"cmp"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Lab is a JupyterLab that can be started.
type Lab struct {
	argv []string
	// path holds folders that it needs on the PATH.
	path []string
}

// FindLab looks for JupyterLab: in the Python that EIGENBOOK_LAB_PYTHON names,
// on the PATH, in the Pythons on the PATH, and where SetUp puts it.
func FindLab() (lab Lab, found bool) {
	// The wheel's launcher sets the variable, so that its own environment comes first.
	if lab, found = pythonLab(os.Getenv("EIGENBOOK_LAB_PYTHON")); found {
		return lab, true
	}
	if path, err := exec.LookPath("jupyter-lab"); err == nil {
		return Lab{argv: []string{path}}, true
	}
	for _, python := range pythons {
		if lab, found = pythonLab(python); found {
			return lab, true
		}
	}
	if own, err := ownEnvironment(); err == nil && own.isComplete() {
		return own.lab()
	}
	return Lab{}, false
}

// pythons are the names that Python has on a PATH.
var pythons = []string{"python3", "python", "py"}

// pythonLab asks whether a Python has JupyterLab, without the seconds that importing it takes.
func pythonLab(python string) (lab Lab, found bool) {
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('jupyterlab').origin)"
	path, err := exec.LookPath(python)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || exec.Command(path, "-c", probe).Run() != nil {
		return Lab{}, false
	}
	return Lab{argv: []string{path, "-m", "jupyterlab"}}, true
}

// Launch says how to start JupyterLab.
type Launch struct {
	// Dir is the folder to work in, and Page the file in it to open.
	Dir, Page string
	// DataDir holds the kernelspec, if Jupyter might not look there by itself.
	DataDir string
	// Flags are the user's. They replace ours of the same name.
	Flags []string
}

// Run runs JupyterLab until it exits.
func (l Lab) Run(launch Launch) error {
	env := append(os.Environ(), prepend("PATH", l.path...))
	if launch.DataDir != "" {
		env = append(env, prepend("JUPYTER_PATH", launch.DataDir))
	}
	flags := launch.withFlag(launch.Flags, "--LabApp.default_url", "/lab/tree/"+launch.Page)
	if runtime.GOOS != "windows" {
		dir, remove, err := socketDir()
		if err != nil {
			return err
		}
		defer remove()
		env = append(env, "JUPYTER_RUNTIME_DIR="+dir)
		flags = launch.withFlag(flags, "--KernelManager.transport", "ipc")
	}
	cmd := exec.Command(l.argv[0], slices.Concat(l.argv[1:], flags)...)
	cmd.Dir, cmd.Env = launch.Dir, env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return runInForeground(cmd)
}

// withFlag adds a flag that the user has not given: Jupyter refuses one that comes twice.
func (l Launch) withFlag(flags []string, name, value string) []string {
	if slices.ContainsFunc(l.Flags, func(flag string) bool { return strings.HasPrefix(flag, name) }) {
		return flags
	}
	return append([]string{name + "=" + value}, flags...)
}

// prepend returns the setting of a variable, with folders added to the front of its list.
func prepend(variable string, dirs ...string) string {
	return variable + "=" + strings.Join(slices.Concat(dirs, filepath.SplitList(os.Getenv(variable))), string(os.PathListSeparator))
}

// socketDir returns a folder that only this user can enter. It is Jupyter's
// usual one, in which its other commands look, unless that path is too long for a socket.
func socketDir() (dir string, remove func(), err error) {
	const room = 103 - len("/kernel-01234567-0123-0123-0123-0123456789ab-ipc-10") // macOS allows 103 bytes
	data, err := UserDir()
	if err == nil {
		dir, err = filepath.Abs(cmp.Or(os.Getenv("JUPYTER_RUNTIME_DIR"), filepath.Join(data, "runtime")))
	}
	if err == nil && len(dir) <= room && os.MkdirAll(dir, 0o700) == nil {
		if info, err := os.Stat(dir); err == nil && info.Mode().Perm() == 0o700 {
			return dir, func() {}, nil
		}
	}
	dir, err = os.MkdirTemp("/tmp", "eigenbook-") // macOS's own temporary folder is too long as well
	return dir, func() { os.RemoveAll(dir) }, err
}

func runInForeground(cmd *exec.Cmd) error {
	// Ctrl-C reaches JupyterLab from the terminal, and it asks before it stops.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case err := <-exited:
			return err
		case s := <-signals:
			if s != os.Interrupt {
				_ = cmd.Process.Signal(s) // It fails only if JupyterLab has just exited.
			}
		}
	}
}
