package ipynb

import (
	"io"
	"runtime"
	"strings"
	"testing"
)

// Each file is a shell script that plays the process that would run it.
func scriptedBatch(t *testing.T, files map[string]string) Batch {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	t.Chdir(t.TempDir())
	for path, script := range files {
		writeFile(t, path, script)
	}
	return Batch{Command: func(job Job) []string {
		return []string{"sh", job.Path, job.Output, job.Figures, job.Timeout.String()}
	}}
}

const showSettings = `echo "$0: $*" >&2`

func TestOneBadNotebookDoesNotEndTheRest(t *testing.T) {
	b := scriptedBatch(t, map[string]string{
		"class/ann/pca.ipynb":                   `echo "eigenbook: $0: cell 2 failed" >&2; exit 1`,
		"class/bo/pca.ipynb":                    `printf "fatal error: out of memory\ngoroutine 1" >&2; exit 2`,
		"class/cy/PCA.IPYNB":                    showSettings,
		"class/cy/notes.txt":                    "",
		"class/cy/.ipynb_checkpoints/pca.ipynb": "",
		"class/__MACOSX/._pca.ipynb":            "",
		"class/out/earlier.ipynb":               "",
	})
	b.Paths, b.Each = []string{"class"}, Job{Output: "class/out", Figures: "figures"}
	var report strings.Builder
	expectError(t, b.Run(t.Context(), &report), "2 of 3 notebooks failed")
	want := `FAIL  class/ann/pca.ipynb: cell 2 failed
FAIL  class/bo/pca.ipynb: crashed (exit status 2) fatal error: out of memory
ok    class/cy/PCA.IPYNB: class/out/cy/PCA.IPYNB figures/cy 5m0s
`
	if report.String() != want {
		t.Errorf("got\n%swant\n%s", &report, want)
	}
}

func TestNamesakesStayApart(t *testing.T) {
	b := scriptedBatch(t, map[string]string{"class/ann/pca.ipynb": showSettings, "class/bo/pca.ipynb": showSettings})
	b.Paths, b.Each = []string{"class/ann/pca.ipynb", "class/bo"}, Job{Output: "out"}
	jobs := must(b.jobs())
	if jobs[0].Output != "out/ann/pca.ipynb" || jobs[1].Output != "out/bo/pca.ipynb" {
		t.Errorf("got %+v", jobs)
	}
}

func TestBatchRefusals(t *testing.T) {
	b := scriptedBatch(t, map[string]string{"class/a.ipynb": "", "empty/notes.txt": ""})
	b.Paths, b.Each = []string{"class"}, Job{Output: "class"}
	expectError(t, b.Run(t.Context(), io.Discard), "would replace class/a.ipynb")
	b.Paths = []string{"empty"}
	expectError(t, b.Run(t.Context(), io.Discard), "found no .ipynb files")
}
