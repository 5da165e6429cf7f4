package install

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

var errNoLab = errors.New(`JupyterLab is not on the PATH. Install it with one of

	pip install jupyterlab
	conda install -c conda-forge jupyterlab

and try again. The kernel and the course are ready: VS Code can open the
notebooks as they are, and "eigenbook run NOTEBOOK" needs no Jupyter`)

// Lab runs JupyterLab in a folder, with further arguments, until it exits.
func Lab(dir string, args []string) error {
	path, err := exec.LookPath("jupyter-lab")
	if err != nil {
		return errNoLab
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr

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
