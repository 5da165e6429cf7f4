package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	//go:embed common.py
	commonScript string
	//go:embed peer.py
	peerScript string
	//go:embed judge.py
	judgeScript string
)

// developerDir holds what the project's tools download or compute.
func developerDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		log.Fatal(err)
	}
	return filepath.Join(cache, "eigenbook-dev")
}

func peersDir() string { return filepath.Join(developerDir(), "peers") }

func peersPython() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(peersDir(), "python.exe")
	}
	return filepath.Join(peersDir(), "bin", "python")
}

// installPeers makes the Python environment, unless it has all the packages.
func installPeers() error {
	if err := os.MkdirAll(cachePath(""), 0o755); err != nil {
		return err
	}
	packages := []string{"python=3.12", "scikit-learn", "opentsne", "umap-learn", "matplotlib-base", "pandas", "openpyxl", "pyarrow", "polars", "ipykernel", "ipywidgets", "jupyter_client"}
	if runtime.GOARCH == "amd64" && runtime.GOOS != "darwin" {
		packages = append(packages, "scikit-learn-intelex")
	}
	list, wanted := filepath.Join(peersDir(), "packages.txt"), strings.Join(packages, "\n")
	if installed, _ := os.ReadFile(list); string(installed) == wanted {
		return nil
	}
	if err := os.RemoveAll(peersDir()); err != nil {
		return err
	}
	log.Print("installing the peers in ", peersDir())
	install := exec.Command("micromamba", append([]string{"create", "-y", "-p", peersDir(), "--override-channels", "-c", "conda-forge"}, packages...)...)
	install.Stdout, install.Stderr = os.Stderr, os.Stderr
	if err := install.Run(); err != nil {
		return fmt.Errorf("installing the peers needs micromamba and conda-forge: %w", err)
	}
	return os.WriteFile(list, []byte(wanted), 0o644)
}

// pythonCommand runs a script on a row's data. The script finds its arguments in job.
func pythonCommand(script string, r row, job map[string]any) *exec.Cmd {
	job["matrix"], job["labels"] = r.data.matrixFile(), r.data.labelsFile()
	return scriptCommand(commonScript+script, job)
}

// scriptCommand runs a script in the peers' Python, with job as its argument in JSON.
func scriptCommand(script string, job map[string]any) *exec.Cmd {
	arguments, _ := json.Marshal(job) // strings, numbers and lists of them cannot fail
	child := exec.Command(peersPython(), "-W", "ignore", "-", string(arguments))
	child.Stdin = strings.NewReader(script)
	child.Stdout, child.Stderr = os.Stderr, os.Stderr
	// These would keep OpenBLAS from choosing its best kernels.
	child.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	return child
}
