package notebooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestWriteGivesOneEditionAndNoSolutions(t *testing.T) {
	chapters := readChapters(t)
	for lang, folder := range map[string]string{"en": ".", "zh": "zh", "ZH": "zh"} {
		dir := filepath.Join(t.TempDir(), "new", "课程")
		written, kept, err := Write(dir, lang)
		entries, _ := os.ReadDir(dir)
		if err != nil || len(written) != len(chapters) || len(entries) != len(chapters) || len(kept) != 0 {
			t.Fatalf("%s: wrote %v, kept %v, left %v: %v", lang, written, kept, entries, err)
		}
		for name := range chapters {
			if read(t, dir, name+".ipynb") != read(t, folder, name+".ipynb") {
				t.Errorf("%s: %s is not that edition's", lang, name)
			}
		}
	}
}

func TestWriteKeepsWork(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "02-pca.ipynb")
	if err := os.WriteFile(mine, []byte("my work"), 0o666); err != nil {
		t.Fatal(err)
	}
	first, kept, err := Write(dir, "en")
	if err != nil || !slices.Equal(kept, []string{mine}) {
		t.Fatalf("kept %v: %v", kept, err)
	}
	written, kept, err := Write(dir, "zh")
	if err != nil || len(written) != 0 || len(kept) != len(first)+1 {
		t.Errorf("the second time wrote %v and kept %v: %v", written, kept, err)
	}
	if got := read(t, mine); got != "my work" {
		t.Errorf("the student's file now holds %.40q", got)
	}
}

func TestWriteNamesWhatIsWrong(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "course")
	if _, _, err := Write(dir, "fr"); err == nil || !strings.Contains(err.Error(), "en or zh") {
		t.Errorf("an unknown language gives %v", err)
	}
	if err := os.WriteFile(dir, nil, 0o666); err != nil {
		t.Fatalf("the refused call left its folder: %v", err)
	}
	if _, _, err := Write(dir, "en"); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("a file in the folder's place gives %v", err)
	}
}
