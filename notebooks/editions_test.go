package notebooks

import (
	"bytes"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/internal/outline"
	"github.com/eigenbook/eigenbook/notebooks/internal/chapter"
)

func TestNotebooksAreFresh(t *testing.T) {
	folder := os.DirFS(".")
	files, err := chapter.Build(folder)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, _ := fs.ReadFile(folder, name)
		if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
			t.Errorf("%s is stale; edit its source, and run go generate ./notebooks", name)
		}
	}
	for _, e := range chapter.Editions {
		names, _ := fs.Glob(folder, path.Join(e.Folder(), "*.ipynb"))
		for _, name := range names {
			if files[name] == nil {
				t.Errorf("%s has no source; delete it", name)
			}
		}
	}
}

// skeleton is the code without its comments and the contents of its strings.
func skeleton(code string) (tokens []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		switch _, kind, text := s.Scan(); kind {
		case token.EOF:
			return tokens
		case token.STRING:
			tokens = append(tokens, kind.String())
		default:
			tokens = append(tokens, kind.String()+text)
		}
	}
}

var (
	han  = regexp.MustCompile(`\p{Han}`)
	link = regexp.MustCompile(`\]\(([^)]+)\.ipynb\)`)
)

func TestTwinsDifferOnlyInWords(t *testing.T) {
	for name, c := range readChapters(t) {
		for _, solved := range []bool{false, true} {
			english, chinese := c.Cells(chapter.Edition{Solved: solved}), c.Cells(chapter.Edition{Solved: solved, Chinese: true})
			if len(english) != len(chinese) {
				t.Fatalf("%s has %d cells in English and %d in Chinese", name, len(english), len(chinese))
			}
			for i, cell := range english {
				twin := chinese[i]
				switch {
				case han.MatchString(cell.Text):
					t.Errorf("%s has Chinese in its English edition:\n%s", name, cell.Text)
				case cell.Kind.IsProse() && !han.MatchString(twin.Text):
					t.Errorf("%s leaves prose untranslated:\n%s", name, twin.Text)
				case !cell.Kind.IsProse() && !slices.Equal(skeleton(cell.Text), skeleton(twin.Text)):
					t.Errorf("%s has other code in Chinese:\n%s\n\n%s", name, cell.Text, twin.Text)
				}
			}
		}
	}
}

// TestEachNameHasOneCell holds what lets a cell be run again at any time, and
// lets marking run only the cells that an answer needs.
func TestEachNameHasOneCell(t *testing.T) {
	for name, c := range readChapters(t) {
		taken := map[string]bool{}
		for _, cell := range c.Cells(chapter.Edition{Solved: true}) {
			if cell.Kind.IsProse() {
				continue
			}
			for declared := range outline.Of(cell.Text).Declares {
				if taken[declared] && declared != "err" {
					t.Errorf("two cells of %s declare %s", name, declared)
				}
				taken[declared] = true
			}
		}
	}
}

func TestChaptersAreComplete(t *testing.T) {
	chapters := readChapters(t)
	for name, c := range chapters {
		for _, e := range chapter.Editions {
			cells := c.Cells(e)
			if !slices.ContainsFunc(cells, func(c chapter.Cell) bool { return strings.HasSuffix(c.Exercise, ".3") }) {
				t.Errorf("%s lacks its three exercises", name)
			}
			formulas := 0
			for _, cell := range cells {
				if !cell.Kind.IsProse() {
					continue
				}
				formulas += strings.Count(cell.Text, "$$") / 2
				if strings.Count(cell.Text, "$")%2 != 0 {
					t.Errorf("%s leaves a formula open:\n%s", name, cell.Text)
				}
				for _, match := range link.FindAllStringSubmatch(cell.Text, -1) {
					if chapters[match[1]] == nil {
						t.Errorf("%s links to %s, which is no chapter", name, match[1])
					}
				}
			}
			if formulas == 0 {
				t.Errorf("%s gives no mathematics", name)
			}
		}
	}
}
