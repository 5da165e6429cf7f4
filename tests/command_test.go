package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMistakesAreExplained(t *testing.T) {
	u := newUser(t)
	u.write("broken.ipynb", `{"cells": [`)
	u.write("connection.json", `{"shell_port": "x"}`)
	u.expect(0, "", "eigenbook lab")
	u.expect(0, "run --help", "-allow-errors")
	u.expect(2, "launch", `no command "launch"`)
	u.expect(2, "run", "needs NOTEBOOK")
	u.expect(2, "run a.ipynb --set k", "name=value")
	u.expect(2, "run a.ipynb --timeout soon", "90s")
	u.expect(2, "install --user --prefix x", "only one")
	u.expect(2, "uninstall python3", `does not expect "python3"`)
	u.expect(1, "run missing.ipynb", "missing.ipynb", "no such file")
	u.expect(1, "run broken.ipynb -o broken.ipynb", "broken.ipynb", "line 1")
	u.expect(1, "kernel connection.json", "not a Jupyter connection file")
}

func TestInstallAndUninstall(t *testing.T) {
	u := newUser(t)
	u.expect(0, "install --prefix usr --name course", filepath.Join("usr", "share", "jupyter", "kernels", "course"))
	if got := u.try(filepath.Join(u.home, "usr/share/jupyter/kernels/course/eigenbook"), "version"); got.exit != 0 {
		t.Errorf("the installed copy does not run: %+v", got)
	}
	u.expect(1, "uninstall", "no kernel is installed")
	u.expect(0, "uninstall --prefix usr --name course", "Removed")
}

func TestLabWithoutJupyter(t *testing.T) {
	u := newUser(t)
	u.expect(1, "lab", "Installed the kernel", "no JupyterLab", "again in a new terminal")
	u.read("eigenbook-course/02-pca.ipynb")
}

func TestRunScript(t *testing.T) {
	u := newUser(t)
	u.write("greet.go", `package main

import "fmt"

const times = 1

func main() {
	var name string
	fmt.Scan(&name)
	for range times {
		fmt.Println("hello,", name)
	}
}
`)
	u.stdin = "世界\n"
	if got := u.expect(0, "run greet.go --set times=2").stdout; got != "hello, 世界\nhello, 世界\n" {
		t.Errorf("printed %q", got)
	}
}

func TestRunWithParameters(t *testing.T) {
	u := newUser(t)
	u.write("a.ipynb", notebookOf(`k, title := 2, "old"`,
		"pca, err := dimred.PCA(datasets.Iris().X, k, nil)\nfmt.Println(title, pca.Embedding.RawMatrix().Cols)"))
	u.expect(0, "run a.ipynb --set k=3 --set title=new", "new 3")
	u.expect(1, "run a.ipynb --set k=three", "cell 1", "three")
	u.expect(1, "run a.ipynb --set kk=3", "cannot set kk", "k, pca, title")
}

func TestRunNamesTheFailedCell(t *testing.T) {
	u := newUser(t)
	before := notebookOf("x := []int{1}", "x[len(x)]", `fmt.Println("carried", "on")`)
	u.write("a.ipynb", before)
	u.expect(1, "run a.ipynb -o b.ipynb", "cell 2", "out of range")
	if u.read("a.ipynb") != before || !strings.Contains(u.read("b.ipynb"), `"output_type": "error"`) {
		t.Errorf("wrote\n%s", u.read("b.ipynb"))
	}
	u.expect(0, "run a.ipynb --allow-errors", "carried on", "cell 2")
}

func TestInterruptedRunKeepsItsOutput(t *testing.T) {
	u := newUser(t)
	u.write("a.ipynb", notebookOf("fmt.Println(6 * 7)\nfor {}"))
	cmd := exec.CommandContext(t.Context(), u.program, "run", "a.ipynb", "-o", "b.ipynb")
	cmd.Dir = u.home
	stdout := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	must(stdout.Read(make([]byte, 1)))
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); err == nil || !strings.Contains(u.read("b.ipynb"), `"42\n"`) {
		t.Errorf("%v; wrote\n%s", err, u.read("b.ipynb"))
	}
}

func TestCrashedRunKeepsItsFinishedCells(t *testing.T) {
	for cause, fatal := range map[string]string{
		"thread exhaustion": "import \"runtime/debug\"\ndebug.SetMaxThreads(1)",
		"killed":            "import \"os\"\nself, err := os.FindProcess(os.Getpid())\nself.Kill()\nfor {}",
	} {
		u := newUser(t)
		u.write("a.ipynb", notebookOf("6 * 7", "iris := datasets.Iris()\ndisplay.Scatter(iris.X, iris.Y)", fatal, "8 * 9"))
		u.expect(1, "run a.ipynb -o b.ipynb --figures .", "crashed in cell 3", cause)
		saved := u.read("b.ipynb")
		if !strings.Contains(saved, `"42"`) || !strings.Contains(saved, cause) || !strings.Contains(saved, "8 * 9") || u.read("a-cell02-1.png") == "" {
			t.Errorf("wrote\n%.2000s", saved)
		}
	}
}

func TestFolderOfSubmissions(t *testing.T) {
	u := newUser(t)
	for student, notebook := range map[string]string{
		"ann": notebookOf("for {}"),
		"bo":  "not JSON",
		"cy":  notebookOf("import \"os\"\nos.Exit(0)"),
		"di":  notebookOf(`for { fmt.Printf("%100000d", 0) }`),
		"ed":  notebookOf("func f(n int) int { return f(n+1) + 1 }\nf(0)"),
		"flo": notebookOf("import \"os\"\nself, err := os.FindProcess(os.Getpid())\nself.Kill()\nfor {}"),
		"王芳":  notebookOf("iris := datasets.Iris()\ndisplay.Scatter(iris.X, iris.Y)"),
	} {
		u.write("class/"+student+"/pca.ipynb", notebook)
	}
	u.expect(1, "run class -o marked --figures figures --timeout 5",
		"FAIL  class/ann/pca.ipynb: cell 1 (In[1]) failed: Timeout",
		"FAIL  class/bo/pca.ipynb: not a notebook",
		"FAIL  class/flo/pca.ipynb: crashed",
		"ok    class/王芳/pca.ipynb: ran 1 cell",
		"6 of 7 notebooks failed")
	if !strings.Contains(u.read("marked/王芳/pca.ipynb"), "image/png") || !strings.HasPrefix(u.read("figures/王芳/pca-cell01-1.png"), "\x89PNG") {
		t.Error("the good notebook's figure is missing")
	}
}
