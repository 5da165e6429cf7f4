package notebooks

import (
	"context"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/interp"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/notebooks/internal/chapter"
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
	"11-umap":      {"0.001: a = 1.9291, b = 0.7915", "0.1: a = 1.5769, b = 0.8951", "0.5: a = 0.5830, b = 1.3342"},
	"12-choosing":  {"trustworthiness: 0.8877"},
	"13-your-data": {"physics: 1 wild; the worst is 700 in row 41,"},
}

// gap finds the lines on which a chapter compares its own work with the library's.
var gap = regexp.MustCompile(`(?m)(?:gap to|的差距).*: (\S+)$`)

// TestChapters runs each chapter as a student does: top to bottom with the
// exercises blank, and then each exercise again with its solution.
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
		t.Run(name, func(t *testing.T) {
			text := study(t, chapters[name], false)
			for _, want := range printed[name] {
				if !strings.Contains(text, want) {
					t.Errorf("the chapter does not print %q", want)
				}
			}
		})
		t.Run("zh/"+name, func(t *testing.T) { study(t, chapters[name], true) })
	}
}

// study returns all that the blank edition printed and showed.
func study(t *testing.T, c *chapter.Chapter, chinese bool) string {
	s := newStudent(t)
	for _, cell := range c.Cells(chapter.Edition{Chinese: chinese}) {
		if result := s.run(cell); cell.Kind == chapter.Check && !strings.HasPrefix(result, "✗") {
			t.Errorf("a blank answer gets %q from\n%s", result, cell.Text)
		} else if cell.Kind == chapter.Check && strings.Contains(result, "提示：") != chinese {
			t.Errorf("the hint is in the wrong language: %s", result)
		}
	}
	text := s.text.String()
	if s.figures == 0 {
		t.Error("the chapter draws no figure")
	}
	if strings.Contains(text, "%!") || strings.Contains(text, "NaN") {
		t.Errorf("a number is misprinted:\n%s", text)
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

	for _, cell := range c.Cells(chapter.Edition{Chinese: chinese, Solved: true}) {
		if cell.Kind == chapter.Code {
			continue
		}
		if result := s.run(cell); cell.Kind == chapter.Check && !strings.HasPrefix(result, "✓") {
			t.Errorf("a solution gets %q from\n%s", result, cell.Text)
		}
	}
	return text
}

// student runs cells, and is the frontend that sees their output.
type student struct {
	t       *testing.T
	session *interp.Session
	count   int
	text    strings.Builder
	figures int
}

func newStudent(t *testing.T) *student {
	// The last chapter writes into a temporary folder of its own.
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	session, err := interp.New(interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return &student{t: t, session: session}
}

// run returns the text of the cell's last expression. It never compiles, as a
// student may have no Go toolchain.
func (s *student) run(cell chapter.Cell) string {
	if cell.Kind.IsProse() {
		return ""
	}
	s.count++
	result, err := s.session.Execute(s.t.Context(), lang.Cell{Code: "%interpret\n" + cell.Text, Count: s.count}, s)
	if err != nil {
		s.t.Fatalf("%v\n%s", err, cell.Text)
	}
	return s.see(result)
}

func (s *student) see(bundle lang.Bundle) (text string) {
	for _, content := range bundle {
		switch content.MIME {
		case "image/png":
			s.figures++
		case "text/plain":
			text = string(content.Data)
			s.text.WriteString(text + "\n")
		}
	}
	return text
}

func (s *student) Write(stream lang.Stream, text []byte) {
	if stream == lang.Stderr {
		s.t.Errorf("cell %d warns: %s", s.count, text)
	}
	s.text.Write(text)
}

func (s *student) Display(data lang.Bundle, id string) {
	if id == "" { // progress bars come from other goroutines
		s.see(data)
	}
}

func (s *student) Update(lang.Bundle, string)                    {}
func (s *student) Clear(bool)                                    {}
func (s *student) Input(context.Context, string) (string, error) { return "", io.EOF }

func readChapters(t *testing.T) map[string]*chapter.Chapter {
	chapters, err := chapter.ReadAll(os.DirFS("."))
	if err != nil || len(chapters) == 0 {
		t.Fatalf("read %d chapters: %v", len(chapters), err)
	}
	delete(chapters, "contents")
	return chapters
}
