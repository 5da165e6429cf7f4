package notebooks

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/notebooks/internal/chapter"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

// printed lists what each chapter must print. The numbers come from
// scikit-learn 1.9.1, umap-learn 0.5.12 and NumPy. Those of the wine agree with
// chapter 5 of Raschka's Python Machine Learning.
var printed = map[string][]string{
	"01-svd": {"[9.6437 5.2915 0.0000 0.0000 0.0000]", "the 90% rule keeps 2,"},
	"02-pca": {
		"124 training rows, [41 50 33] per class; 54 test rows",
		"[4.8427 2.4160 1.5485 0.9612 0.8417 0.6621 0.5183 0.3465 0.3131 0.2136 0.1809 0.1536 0.1075]",
		"55.4%", "[-2.3830 0.4546]", "5 components explain 0.8016",
	},
	"03-pca-classifier": {
		"training: 122/124 = 0.9839", "\ntest: 50/54 = 0.9259", "mirrored, test: 50/54", "refitted: 51/54",
		"[0.3695 0.1843 0.1182 0.0733 0.0642 0.0505 0.0395 0.0264 0.0239 0.0163 0.0138 0.0117 0.0082]",
	},
	"04-kernel-pca": {"[7.0627 6.7711]", "[106.9556 92.3713]"},
	"05-factor-analysis": {
		"by hand: KMO 0.7787, χ² 1317.1808", "library: KMO 0.7787, χ² 1317.1808",
		"eigenvalue > 1: 3 factors; 80%: 5 factors", "[4.7059 2.4970 1.4461]",
	},
	"06-lda":       {"[9.0817 4.1285], shares 0.6875 and 0.3125"},
	"07-mds":       {"[837.6413 444.4613]", "SMACOF 20857.1"},
	"08-isomap":    {"70 components", "81 of the 1000 rows); 4 neighbours join"}, // not reference values: the Chinese edition translates them
	"11-umap":      {"0.001: a = 1.9291, b = 0.7915", "0.1: a = 1.5769, b = 0.8951", "0.5: a = 0.5830, b = 1.3342"},
	"12-choosing":  {"trustworthiness: 0.8877"},
	"13-your-data": {"physics: 1 wild; the worst is 700 in row 41,"},
}

// gap finds the lines on which a chapter compares its own work with the library's.
var gap = regexp.MustCompile(`(?m)(?:gap to|的差距).*: (\S+)$`)

// TestChapters runs each chapter as a student does: top to bottom with the
// exercises blank, then each cell again from the bottom up, and then the exercises.
func TestChapters(t *testing.T) {
	chapters := readChapters(t)
	for name := range printed {
		if chapters[name] == nil {
			t.Errorf("there is no chapter %s", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(chapters)) {
		if testing.Short() && name != "02-pca" {
			continue
		}
		c := chapters[name]
		t.Run(name, func(t *testing.T) {
			s := newStudent(t)
			text := study(s, c, false)
			for _, want := range printed[name] {
				if !strings.Contains(text, want) {
					t.Errorf("the chapter does not print %q", want)
				}
			}
			s.rerunBackwards()
			tryAnswers(s, c)
		})
		t.Run("zh/"+name, func(t *testing.T) {
			s := newStudent(t)
			study(s, c, true)
			for _, cell := range c.Cells(chapter.Edition{Chinese: true, Solved: true}) {
				if cell.Exercise == "" {
					continue
				}
				if result := s.run(cell.Text); cell.Kind == chapter.Check && result != "✓ 正确。" {
					t.Errorf("the solution of %s gets %q", cell.Exercise, result)
				}
			}
		})
	}
}

func TestTheLastChapterTakesAnUntidyFile(t *testing.T) {
	s := newStudent(t)
	text := "PC1,empty,a,b\n"
	for i := range 30 {
		text += fmt.Sprintf("%d,,%d,%d\n", i, i*i%11, i*7%13)
	}
	put(t, "mine.csv", text)
	settings := strings.NewReplacer(`path := ""`, `path := "mine.csv"`, `folder := "results"`, `folder := "out"`)
	for _, cell := range readChapters(t)["13-your-data"].Cells(chapter.Edition{}) {
		if cell.Kind == chapter.Code {
			s.run(settings.Replace(cell.Text))
		}
	}
	saved, err := frame.Read("out/reduced.xlsx", nil)
	if want := []string{"PC1", "empty", "a", "b", "new PC1", "new PC2", "UMAP1", "UMAP2"}; err != nil || !slices.Equal(saved.ColumnNames(), want) {
		t.Errorf("saved %v: %v", saved, err)
	}
}

var negativeZero = regexp.MustCompile(`[-−]0(\.0+)?[ \]\n]`)

// study returns all that the blank edition printed and showed.
func study(s *student, c *chapter.Chapter, chinese bool) string {
	t := s.t
	for _, cell := range c.Cells(chapter.Edition{Chinese: chinese}) {
		if cell.Kind.IsProse() {
			continue
		}
		if result := s.run(cell.Text); cell.Kind == chapter.Check && !strings.HasPrefix(result, "✗") {
			t.Errorf("a blank answer to %s gets %q", cell.Exercise, result)
		} else if cell.Kind == chapter.Check && strings.Contains(result, "提示：") != chinese {
			t.Errorf("the hint is in the wrong language: %s", result)
		}
	}
	text := ""
	for _, cell := range s.history {
		if text += cell.output; strings.Contains(cell.output, "%!") ||
			!strings.HasPrefix(cell.code, "%check") && (strings.Contains(cell.output, "NaN") || negativeZero.MatchString(cell.output)) {
			t.Errorf("a number is misprinted:\n%s", cell.output)
		}
	}
	if !strings.Contains(text, "image/png") {
		t.Error("the chapter draws no figure")
	}
	gaps := gap.FindAllStringSubmatch(text, -1)
	if len(gaps) == 0 {
		t.Error("the chapter never compares its work with the library")
	}
	for _, match := range gaps {
		if size, err := strconv.ParseFloat(match[1], 64); err != nil || !(size < 1e-5) {
			t.Errorf("the work by hand and the library disagree: %s", match[0])
		}
	}
	return text
}

// packageFolder is absolute, since a student works in another.
var packageFolder, _ = os.Getwd()

func readChapters(t *testing.T) map[string]*chapter.Chapter {
	chapters, err := chapter.ReadAll(os.DirFS(packageFolder))
	if err != nil || len(chapters) == 0 {
		t.Fatalf("read %d chapters: %v", len(chapters), err)
	}
	delete(chapters, "contents")
	return chapters
}
