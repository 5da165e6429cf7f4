package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// LabPackages are JupyterLab and the front ends of live figures, as pip and conda name them.
var LabPackages = []string{"jupyterlab", "jupyterlab_widgets", "anywidget"}

// tool is a way to make an environment that holds LabPackages.
type tool struct {
	name  string
	steps [][]string
}

// findTools lists the ways that this machine has, the fastest first.
func findTools(env environment) (tools []tool) {
	dir, python := string(env), env.venvPython()
	if uv := findProgram("uv"); uv != "" {
		tools = append(tools, tool{"uv", [][]string{
			{uv, "venv", "--python", ">=3.10", dir},
			slices.Concat([]string{uv, "pip", "install", "--python", python}, LabPackages),
		}})
	}
	// Their shell functions hide these programs, and name them in variables.
	for _, conda := range []string{findProgram("micromamba", os.Getenv("MAMBA_EXE")), findProgram(os.Getenv("CONDA_EXE"), "conda")} {
		if conda != "" {
			create := []string{conda, "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
			tools = append(tools, tool{filepath.Base(conda), [][]string{slices.Concat(create, LabPackages)}})
		}
	}
	for _, name := range slices.Concat([]string{os.Getenv("EIGENBOOK_LAB_PYTHON")}, pythons) {
		// Debian's Python may lack ensurepip, and Windows has a python.exe that only opens its shop.
		if base := findProgram(name); base != "" && exec.Command(base, "-c", "import venv, ensurepip").Run() == nil {
			return append(tools, tool{"Python's venv", [][]string{
				{base, "-m", "venv", dir},
				slices.Concat([]string{python, "-m", "pip", "install"}, LabPackages),
			}})
		}
	}
	return tools
}

// findProgram returns the full path of the first of the programs that exists.
func findProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			path, _ = filepath.Abs(path)
			return path
		}
	}
	return ""
}

func shortestWay(system string) string {
	way := "Install Python's venv with your system's packages, such as\n\n\tsudo apt install python3-venv"
	switch system {
	case "windows":
		way = "If you have Anaconda, use its Anaconda Prompt. Otherwise install uv with\n\n\twinget install astral-sh.uv"
	case "darwin":
		way = "Install Python from python.org, or uv with\n\n\tbrew install uv"
	}
	return way + "\n\nand run \"eigenbook lab\" again in a new terminal"
}
