package notebooks

import (
	"encoding/json"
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

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := writeNew(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, lang string) Course {
	t.Helper()
	course, err := Write(dir, lang)
	if err != nil {
		t.Fatal(err)
	}
	return course
}

func TestWriteGivesOneEditionAndNoSolutions(t *testing.T) {
	for lang, folder := range map[string]string{"": ".", "en": ".", "zh": "zh", "ZH": "zh"} {
		dir := filepath.Join(t.TempDir(), "new", "课程")
		course := write(t, dir, lang)
		if entries, _ := os.ReadDir(dir); course.Written != 15 || course.Kept != 0 || len(entries) != 16 {
			t.Fatalf("%s: %+v left %v", lang, course, entries)
		}
		for _, name := range Names() {
			if read(t, dir, name) != read(t, folder, name) {
				t.Errorf("%s: %s is not that edition's", lang, name)
			}
		}
		for name := range readChapters(t) {
			if !strings.Contains(read(t, course.Contents), "]("+name+".ipynb)") {
				t.Errorf("the contents lack %s", name)
			}
		}
		var settings map[string]map[string][]string
		err := json.Unmarshal([]byte(read(t, dir, ".vscode", "settings.json")), &settings)
		if err != nil || !slices.Equal(settings["jupyter.completionTriggerCharacters"]["go"], []string{"."}) {
			t.Errorf("the editor's settings are %v: %v", settings, err)
		}
	}
}

func TestWriteKeepsWork(t *testing.T) {
	dir := t.TempDir()
	mine := []string{filepath.Join(dir, "02-pca.ipynb"), filepath.Join(dir, ".vscode", "settings.json")}
	for _, path := range mine {
		put(t, path, "my work")
	}
	if first, second := write(t, dir, "en"), write(t, dir, "en"); first.Kept != 1 || second.Written != 0 {
		t.Errorf("wrote %+v, and then %+v", first, second)
	}
	for _, path := range mine {
		if got := read(t, path); got != "my work" {
			t.Errorf("%s now holds %.40q", path, got)
		}
	}
}

func TestADeletedChapterReturnsInItsLanguage(t *testing.T) {
	dir := write(t, t.TempDir(), "zh").Dir
	if err := os.Remove(filepath.Join(dir, "06-lda.ipynb")); err != nil {
		t.Fatal(err)
	}
	if course := write(t, dir, ""); course.Written != 1 || read(t, dir, "06-lda.ipynb") != read(t, "zh", "06-lda.ipynb") {
		t.Errorf("wrote %+v, and not the Chinese chapter", course)
	}
}

func TestWhichFolderACallMeans(t *testing.T) {
	home := t.TempDir()
	put(t, filepath.Join(home, "02-pca.ipynb"), read(t, "zh", "02-pca.ipynb")) // a download is no course
	for _, step := range []struct{ from, dir, lang, want, language string }{
		{".", "", "", "eigenbook-course", "en"},
		{".", "", "zh", "eigenbook-course/zh", "zh"},
		{".", "", "", "eigenbook-course", "en"},
		{"eigenbook-course", "", "", "eigenbook-course", "en"},
		{"eigenbook-course", "", "zh", "eigenbook-course/zh", "zh"},
		{"eigenbook-course/.vscode", "", "", "eigenbook-course", "en"},
		{"eigenbook-course/zh", "", "", "eigenbook-course/zh", "zh"},
		{"eigenbook-course/zh", "", "en", "eigenbook-course", "en"},
		{".", "mine", "zh", "mine", "zh"},
		{"mine", "", "", "mine", "zh"},
		{".", "mine", "en", "mine/en", "en"},
	} {
		t.Chdir(filepath.Join(home, step.from))
		course := write(t, step.dir, step.lang)
		if language := languageOf(course.Dir); course.Dir != filepath.Join(home, step.want) || language != step.language {
			t.Fatalf("%+v: got %s in %s", step, language, course.Dir)
		}
	}
}

func TestWriteNamesWhatIsWrong(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "course")
	if _, err := Write(dir, "fr"); err == nil || !strings.Contains(err.Error(), "en or zh") {
		t.Errorf("an unknown language gives %v", err)
	}
	put(t, dir, "") // which fails if the refused call left its folder
	if _, err := Write(dir, "en"); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("a file in the folder's place gives %v", err)
	}
}
