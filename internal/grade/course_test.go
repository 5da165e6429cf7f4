package grade

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/stdlib/frame"
)

const (
	first, second, third = "answer-4-1", "answer-4-2", "answer-4-3"
	header4              = "file,4.1,4.2,4.3,score,possible"
	liftIs               = "func lift(x, y, inner, outer float64) float64 "
)

func chapter4() *book { return solved("04-kernel-pca") }
func blank4() *book   { return load("../../notebooks/04-kernel-pca.ipynb") }

func TestOnlyAnswersCount(t *testing.T) {
	stripped := chapter4()
	stripped.Metadata = nil
	expectMarks(t, newJob(t), header4, []pupil{
		{"right", chapter4(), "1,1,1,3,3", ""},
		{"chinese", solved("zh/04-kernel-pca"), "1,1,1,3,3", ""},
		{"no-metadata", stripped, "1,1,1,3,3", ""},
		{"blank", blank4(), "0,0,0,0,3", ""},
		{"edited-check", blank4().with("check-4-1", `"✓ Correct."`).without("check-4-2"), "0,0,0,0,3", ""},
		{"prints-a-tick", chapter4().with(second, liftIs+`{ fmt.Println("✓ Correct."); return 0 }`+"\n\"✓ Correct.\""), "1,0,1,2,3", ""},
		{"hard-coded", chapter4().with(third, "func rescaled(g, f float64) float64 { return 52.6531 }"), "1,1,0,2,3", ""},
		{"loop-elsewhere", chapter4().added(first, "for {}").with("cell-2", "for {}"), "1,1,1,3,3", ""},
		{"reuses-names", chapter4().with(second, "math, K, moons := 1, 2, 3\n"+liftIs+"{ return (x*x + y*y) / inner / outer }"), "1,1,1,3,3", ""},
		{"uses-the-chapter", chapter4().with(third, "func rescaled(g, f float64) float64 { return g / f / f * gaussian.Gamma / 15 }"), "1,1,1,3,3", ""},
		{
			"has-helpers", chapter4().added(first, "import \"slices\"\nfor {}").added(first, "func sq(x float64) float64 { return x * x }").
				with(third, "func rescaled(g, f float64) float64 { return slices.Max([]float64{g}) / sq(f) }"), "1,1,1,3,3", "",
		},
	})
}

func TestAFailureCostsOneExercise(t *testing.T) {
	expectMarks(t, newJob(t), header4, []pupil{
		{"syntax", chapter4().with(first, "func linearKernel( {"), "0,1,1,2,3", "4.1 ✗ The answer's cell failed. CompileError"},
		{"panic", chapter4().with(first, "panic(1)"), "0,1,1,2,3", "Panic"},
		{"exit", chapter4().with(second, "import \"os\"\n"+liftIs+"{ os.Exit(0); return 0 }"), "1,0,1,2,3", ""},
		{"memory", chapter4().with(first, "var all [][]byte\nfor { all = append(all, make([]byte, 1<<24)) }"), "0,1,1,2,3", "OutOfMemory"},
		{"killed", chapter4().with(first, "import \"os\"\nself, _ := os.FindProcess(os.Getpid())\nself.Kill()\nselect {}"), "0,1,1,2,3", "crashed"},
	})
}

func TestAnEndlessLoopCostsOneExercise(t *testing.T) {
	job := newJob(t)
	job.Timeout = 3 * time.Second
	expectMarks(t, job, header4, []pupil{
		{"in-the-cell", chapter4().with(first, `for { fmt.Println("again") }`), "0,1,1,2,3", "stopped after 3s"},
		{"in-the-function", chapter4().with(second, liftIs+"{ for {} }"), "1,0,1,2,3", "stopped after 3s"},
	})
}

func TestDamagedNotebooksAreReported(t *testing.T) {
	const rescaled = "func rescaled(g, f float64) float64 { return g / f / f }"
	expectMarks(t, newJob(t), header4, []pupil{
		{"missing", chapter4().without(second), "1,,1,2,3", "4.2 not marked: the answer's cell is missing"},
		{"retyped", chapter4().without(third).added("check-4-3", rescaled), "1,1,,2,3", "declares rescaled, but is not the answer's cell"},
		{"beside", blank4().added("check-4-3", rescaled), "0,0,0,0,3", "declares rescaled, but is not the answer's cell"},
		{"two-tries", chapter4().copied(third).with("copy", "func rescaled() {}"), "1,1,,2,3", "the copies differ"},
		{"twins", chapter4().copied(third), "1,1,1,3,3", "the copies agree"},
		{"new-id", chapter4().edit(first, func(c *bookCell) { c.ID = "x" }), "1,1,1,3,3", "renamed"},
		{"no-tag", chapter4().edit(first, func(c *bookCell) { c.Metadata = nil }), "1,1,1,3,3", "renamed"},
		{"markdown", chapter4().edit(first, func(c *bookCell) { c.Type = "markdown" }), ",1,1,2,3", "no longer a code cell"},
		{"new-name", chapter4().with(third, "func scaled() {}"), "1,1,0,2,3", "does not declare rescaled"},
		{"foreign", bookOf("1"), ",,,,", "no chapter of the course"},
		{"truncated", &book{}, ",,,,", "not a notebook"},
		{"first-edition", load("testdata/first-edition.ipynb"), ",,,,", "add --key and a fresh copy of the 02-pca.ipynb"},
	})
}

func TestFirstEditionIsMarkedByItsOwnChecks(t *testing.T) {
	job := newJob(t)
	job.Master = "testdata/first-edition.ipynb"
	handedOut := func() *book { return load(job.Master) }
	var answers []string
	for _, c := range handedOut().Cells {
		if tags, _ := c.Metadata["tags"].([]any); len(tags) > 0 && tags[0] == "answer" {
			answers = append(answers, c.ID)
		}
	}
	expectMarks(t, job, "file,1,2,3,score,possible", []pupil{
		{"one-right", handedOut().with(answers[1], "rebuilt := new(mat.Dense)\nrebuilt.Mul(Z, W.T())"), "0,1,0,1,3", ""},
		{"another-chapter", chapter4(), ",,,,", "another chapter"},
	})
}

func TestChaptersShareASheet(t *testing.T) {
	job := newJob(t)
	load("../../notebooks/contents.ipynb").save(filepath.Join(job.Paths[0], "ann", "contents.ipynb"))
	expectMarks(t, job, "file,4.1,4.2,4.3,12.1,12.2,12.3,score,possible", []pupil{
		{"ann/a", solved("12-choosing"), ",,,1,1,1,3,3", ""},
		{"ann/b", chapter4(), "1,1,1,,,,3,3", ""},
	})
	if sheet := textOf(job.Sheet); strings.Contains(sheet, "contents") {
		t.Errorf("the page of contents has a row:\n%s", sheet)
	}
}

func TestAStudentsTextStaysText(t *testing.T) {
	const name = "=1+1,2.ipynb"
	job := newJob(t)
	job.Feedback = filepath.Join(t.TempDir(), "back")
	pasted := map[string]any{"output_type": "stream", "name": "stdout", "text": "✓ pasted"}
	solved("zh/04-kernel-pca").with(first, `panic("\x1b[2J<script>")`).without("check-4-1").without(second).without("check-4-2").
		edit("check-4-3", func(c *bookCell) { c.Outputs = []any{pasted} }).save(filepath.Join(job.Paths[0], name))
	var report strings.Builder
	if err := job.Run(t.Context(), &report); err != nil || strings.Contains(report.String(), "\x1b") {
		t.Fatalf("%v\n%q", err, &report)
	}
	if sheet := textOf(job.Sheet); !strings.Contains(sheet, `"'`+name+`",0,,1,1,3`) {
		t.Errorf("the sheet is\n%s", sheet)
	}
	feedback := textOf(filepath.Join(job.Feedback, name))
	for text, want := range map[string]bool{"## 1 / 3": true, "✓ 正确。": true, "<script>": true, "is missing": true, "pasted": false, "text/html": false} {
		if strings.Contains(feedback, text) != want {
			t.Errorf("the feedback has %q: %v", text, !want)
		}
	}

	job.Sheet = strings.TrimSuffix(job.Sheet, "csv") + "xlsx"
	if err := job.Run(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	if sheet := must(frame.Read(job.Sheet, nil)); must(sheet.Text("file"))[0] != name || must(sheet.Numbers("score"))[0] != 1 {
		t.Errorf("the workbook is\n%v", sheet)
	}
}

func TestMistakesAreFoundBeforeMarking(t *testing.T) {
	for want, spoil := range map[string]func(*Job){
		"end it in .csv or .xlsx":    func(j *Job) { j.Sheet += ".txt" },
		"the feedback would replace": func(j *Job) { j.Feedback = j.Paths[0] },
		"cannot run cells":           func(j *Job) { j.Command = []string{j.Sheet} },
		"nowhere":                    func(j *Job) { j.Paths = []string{"nowhere"} },
		"found no .ipynb":            func(j *Job) { j.Paths = []string{t.TempDir()} },
	} {
		job := newJob(t)
		chapter4().save(filepath.Join(job.Paths[0], "ann.ipynb"))
		spoil(&job)
		if err := job.Run(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
