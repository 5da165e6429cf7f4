package tests

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestCourseRunsTwice runs each chapter with its cells repeated, as a student
// does who chooses Run All again.
func TestCourseRunsTwice(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		course := newUser(t)
		course.expect(0, "course . --lang "+language)
		chapters := course.glob("[0-9]*.ipynb")
		if len(chapters) < 12 {
			t.Fatalf("the course has only %q", chapters)
		}
		for _, chapter := range chapters {
			t.Run(language+"/"+chapter, func(t *testing.T) {
				t.Parallel()
				u := *course
				u.T = t
				var nb map[string]any
				if err := json.Unmarshal([]byte(u.read(chapter)), &nb); err != nil {
					t.Fatal(err)
				}
				nb["cells"] = slices.Repeat(nb["cells"].([]any), 2)
				u.write(chapter, string(must(json.Marshal(nb))))
				u.expect(0, "run --timeout 5m --figures figures "+chapter)
				if figures := u.glob(filepath.Join("figures", strings.TrimSuffix(chapter, ".ipynb")+"-*")); len(figures) < 2 {
					t.Errorf("two runs drew %q", figures)
				}
			})
		}
	}
}

func TestCourseKeepsAStudentsWork(t *testing.T) {
	u := newUser(t)
	u.write("course/02-pca.ipynb", "mine")
	u.expect(0, "course course", "1 kept")
	if u.read("course/02-pca.ipynb") != "mine" {
		t.Error("the notebook was replaced")
	}
	u.expect(1, "course course --lang fr", "zh")
}
