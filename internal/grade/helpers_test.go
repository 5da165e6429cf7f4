package grade

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/interp"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "child" {
		memory.Restrict(150e6)
		requests, replies := os.Stdin, os.Stdout
		_ = Serve(must(interp.New(interp.Options{Process: true})), requests, replies)
		return
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// book is a notebook as a test edits it, with none of the package's own code.
type book struct {
	Cells    []bookCell     `json:"cells"`
	Metadata map[string]any `json:"metadata"`
	Major    int            `json:"nbformat"`
	Minor    int            `json:"nbformat_minor"`
}

type bookCell struct {
	Type     string         `json:"cell_type"`
	ID       string         `json:"id,omitempty"`
	Metadata map[string]any `json:"metadata"`
	Source   any            `json:"source"`
	Outputs  []any          `json:"outputs,omitempty"`
}

func load(path string) *book {
	b := new(book)
	if err := json.Unmarshal(must(os.ReadFile(path)), b); err != nil {
		panic(err)
	}
	return b
}

func solved(chapter string) *book { return load("../../notebooks/solutions/" + chapter + ".ipynb") }

// bookOf has code cells with the ids c1, c2 and so on.
func bookOf(cells ...string) *book {
	b := &book{Metadata: map[string]any{}, Major: 4, Minor: 5}
	for i, source := range cells {
		b.Cells = append(b.Cells, bookCell{Type: "code", ID: fmt.Sprint("c", i+1), Source: source, Metadata: map[string]any{}})
	}
	return b
}

func (b *book) index(id string) int {
	return slices.IndexFunc(b.Cells, func(c bookCell) bool { return c.ID == id })
}

func (b *book) edit(id string, change func(*bookCell)) *book {
	change(&b.Cells[b.index(id)])
	return b
}

func (b *book) with(id, source string) *book {
	return b.edit(id, func(c *bookCell) { c.Source = source })
}

func (b *book) without(id string) *book {
	b.Cells = slices.Delete(b.Cells, b.index(id), b.index(id)+1)
	return b
}

// added puts a new cell above another.
func (b *book) added(above, source string) *book {
	b.Cells = slices.Insert(b.Cells, b.index(above), bookCell{Type: "code", ID: fmt.Sprint("new", len(b.Cells)), Source: source})
	return b
}

// copied duplicates a cell as JupyterLab does, with a new id.
func (b *book) copied(id string) *book {
	twin := b.Cells[b.index(id)]
	twin.ID = "copy"
	b.Cells = append(b.Cells, twin)
	return b
}

func (b *book) save(path string) string {
	put(path, string(must(json.Marshal(b))))
	return path
}

func put(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		panic(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		panic(err)
	}
}

func textOf(path string) string { return string(must(os.ReadFile(path))) }

func newJob(t *testing.T) Job {
	dir := t.TempDir()
	return Job{
		Paths: []string{filepath.Join(dir, "class")}, Sheet: filepath.Join(dir, "marks.csv"),
		Timeout: time.Minute, Command: []string{must(os.Executable()), "child"},
	}
}

// pupil is a submission, the rest of its row in the sheet, and what the report must say of it.
type pupil struct {
	name      string
	book      *book
	row, says string
}

func expectMarks(t *testing.T, job Job, header string, class []pupil) {
	t.Helper()
	for _, p := range class {
		p.book.save(filepath.Join(job.Paths[0], p.name+".ipynb"))
	}
	var report strings.Builder
	if err := job.Run(t.Context(), &report); err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, record := range must(csv.NewReader(strings.NewReader(textOf(job.Sheet))).ReadAll()) {
		rows = append(rows, strings.Join(record, ","))
	}
	if rows[0] != header {
		t.Errorf("the header is %q, want %q", rows[0], header)
	}
	for _, p := range class {
		if want := p.name + ".ipynb," + p.row; !slices.Contains(rows, want) {
			t.Errorf("the sheet lacks %s", want)
		}
		_, after, _ := strings.Cut(report.String(), "  "+p.name+".ipynb\n")
		notes := ""
		for line := range strings.Lines(after) {
			if !strings.HasPrefix(line, " ") {
				break
			}
			notes += line
		}
		if !strings.Contains(notes, p.says) || p.says == "" && notes != "" {
			t.Errorf("of %s the report says %q, want %q", p.name, notes, p.says)
		}
	}
	if t.Failed() {
		t.Log(textOf(job.Sheet), report.String())
	}
}
