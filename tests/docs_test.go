package tests

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")
	link   = regexp.MustCompile(`\]\(([^)#: ]+)(?:#[^)]*)?\)`)
	tree   = os.DirFS(root)
)

func pages() []string {
	return slices.Concat(must(fs.Glob(tree, "*.md")), must(fs.Glob(tree, "docs/*.md")), must(fs.Glob(tree, "docs/*/*.md")))
}

// TestDocsRun runs each page's go blocks as the cells of one notebook.
func TestDocsRun(t *testing.T) {
	for _, page := range pages() {
		var cells []string
		for _, block := range fenced.FindAllStringSubmatch(string(must(fs.ReadFile(tree, page))), -1) {
			if strings.TrimSpace(block[1]) == "go" {
				cells = append(cells, block[2])
			}
		}
		if len(cells) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write("page.ipynb", notebookOf(cells...))
			u.expect(0, "run page.ipynb --timeout 5m")
		})
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		prose := fenced.ReplaceAllString(string(must(fs.ReadFile(tree, page))), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if _, err := fs.Stat(tree, path.Join(path.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			}
		}
	}
}
