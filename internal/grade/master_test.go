package grade

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

const (
	double = "func double(x float64) float64 {\n\t// BEGIN SOLUTION\n\treturn x + x // SECRET\n\t// END SOLUTION\n}"
	total  = "### BEGIN SOLUTION\ntotal := floats.Sum(values) // SECRET\n### END SOLUTION"
)

func homework() *book {
	b := bookOf(
		`import "github.com/eigenbook/eigenbook/stdlib/exercise"
table, err := frame.Read("data/values.csv", nil)
values, err := table.Numbers("v")
func expect(ok bool) { if !ok { panic("wrong") } }`,
		double,
		"exercise.Check(double(2), 4, \"\")\n// BEGIN HIDDEN TESTS\nexercise.Check(double(-7), -14, \"\") // SECRET\nexercise.Check(double(0), 0, \"\")\n// END HIDDEN TESTS",
		"values[0] = 10",
		total,
		"### BEGIN HIDDEN TESTS\nexpect(total == values[0]+5) // SECRET\n### END HIDDEN TESTS",
		"// BEGIN SOLUTION\nquadruple := func(x float64) float64 { return double(double(x)) } // SECRET\n// END SOLUTION\n"+
			"// BEGIN HIDDEN TESTS\nquadruple(3) == 12\n// END HIDDEN TESTS",
		"Why?\n\nBEGIN SOLUTION\nSECRET\nEND SOLUTION\n\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===",
	)
	b.edit("c6", func(c *bookCell) {
		c.Metadata["nbgrader"] = map[string]any{"grade": true, "grade_id": "sum", "points": 2.5}
		c.Outputs = []any{map[string]any{"output_type": "stream", "name": "stdout", "text": "SECRET"}}
	})
	return b.edit("c8", func(c *bookCell) { c.Type = "markdown" })
}

func jobWithMaster(t *testing.T, master *book) Job {
	job := newJob(t)
	job.Master = master.save(filepath.Join(filepath.Dir(job.Sheet), "master.ipynb"))
	put(filepath.Join(filepath.Dir(job.Sheet), "data", "values.csv"), "v\n1\n2\n3\n")
	return job
}

func TestATeachersOwnAssignment(t *testing.T) {
	job := jobWithMaster(t, homework())
	handout := filepath.Join(t.TempDir(), "homework.ipynb")
	if answers, err := Assign(job.Master, handout); answers != 4 || err != nil {
		t.Fatalf("%d answers: %v", answers, err)
	}
	if text := textOf(handout); strings.Contains(text, "SECRET") || strings.Contains(text, "BEGIN") || strings.Contains(text, "== 12") ||
		!strings.Contains(text, "double(2), 4") || !strings.Contains(text, "YOUR ANSWER HERE") {
		t.Errorf("the students' copy is\n%s", text)
	}
	done := func() *book {
		return load(handout).with("c2", "func double(x float64) float64 { return 2 * x }").
			with("c5", "total := values[0] + values[1] + values[2]").
			with("c7", "func quadruple(x float64) float64 { return 2 * double(x) }")
	}
	expectMarks(t, job, "file,1,sum,3,score,possible", []pupil{
		{"right", done(), "1,2.5,1,4.5,4.5", ""},
		{"the-master", homework(), "1,2.5,1,4.5,4.5", ""},
		{"blank", load(handout), "0,0,0,0,4.5", ""},
		{"passes-what-it-sees", done().with("c2", "func double(x float64) float64 { return x * x }"), "0,2.5,0,2.5,4.5", ""},
		{"broken-middle", done().with("c5", "total := )"), "1,0,1,2,4.5", "CompileError"},
		{"edits-the-given", done().with("c4", "values[0] = 0").with("c5", "total := 5.0"), "1,0,1,2,4.5", ""},
		{"redefines-a-helper", done().with("c5", "total := 0.0\nfunc expect(bool) {}"), "1,0,1,2,4.5", ""},
		{"redefines-panic", done().with("c5", "total := 0.0\nfunc panic(any) {}"), "1,0,1,2,4.5", ""},
		{"ends-the-check", done().with("c2", "import \"runtime\"\nfunc double(float64) float64 { runtime.Goexit(); return 0 }"), "0,2.5,0,2.5,4.5", ""},
		{"exits", done().with("c2", "import \"os\"\nfunc double(float64) float64 { os.Exit(0); return 0 }"), "0,2.5,0,2.5,4.5", ""},
		{"reuses-a-name", done().with("c5", "values := values[1:]\ntotal := 10 + floats.Sum(values)"), "1,2.5,1,4.5,4.5", ""},
		{"takes-a-package", done().with("c2", "exercise := 2.0\nfunc double(x float64) float64 { return 2 * x }"), "1,2.5,1,4.5,4.5", ""},
		{"copies-a-cell", done().copied("c5").with("copy", "total := 1.0"), "1,,1,2,4.5", "duplicated"},
	})
}

func TestAnswersThatOnlyChangeWhatExists(t *testing.T) {
	hidden := func(code string) string { return "// BEGIN HIDDEN TESTS\n" + code + "\n// END HIDDEN TESTS" }
	master := func() *book {
		return bookOf("type P struct{ X int }\nsum := 0",
			"// BEGIN SOLUTION\nsum = 6\n// END SOLUTION", hidden("sum == 6"),
			"// BEGIN SOLUTION\nfunc (p P) String() string { return \"P\" }\n// END SOLUTION", hidden(`fmt.Sprint(P{X: 1}) == "P"`))
	}
	expectMarks(t, jobWithMaster(t, master()), "file,1,2,score,possible", []pupil{
		{"declares-it-anew", master().with("c2", "X, sum := 1, 6"), "1,1,2,2", ""},
		{"wrong", master().with("c2", "sum = 5").with("c4", ""), "0,0,0,2", ""},
	})
}

func TestNbgradersSolutionCellGoesWhole(t *testing.T) {
	master := bookOf("x := 1 // SECRET").edit("c1", func(c *bookCell) { c.Metadata["nbgrader"] = map[string]any{"solution": true} })
	handout := filepath.Join(t.TempDir(), "homework.ipynb")
	must(Assign(master.save(filepath.Join(t.TempDir(), "master.ipynb")), handout))
	if text := textOf(handout); strings.Contains(text, "SECRET") || !strings.Contains(text, "// YOUR CODE HERE") {
		t.Errorf("the students' copy is\n%s", text)
	}
}

func TestAMasterWithoutIDs(t *testing.T) {
	old := func(b *book) *book {
		for i := range b.Cells {
			b.Cells[i].ID = ""
		}
		b.Minor = 4
		return b
	}
	job := jobWithMaster(t, old(homework()))
	handout := filepath.Join(t.TempDir(), "homework.ipynb")
	must(Assign(job.Master, handout))
	moved := load(handout)
	moved.Cells = append(bookOf("1").Cells, moved.Cells...)
	moved.Cells[5].Source = "total := 15.0"
	expectMarks(t, job, "file,1,sum,3,score,possible", []pupil{
		{"the-master", old(homework()), "1,2.5,1,4.5,4.5", ""},
		{"a-cell-added", moved, "0,2.5,0,2.5,4.5", ""},
	})
}

func TestAFaultyMasterMarksNobody(t *testing.T) {
	for want, master := range map[string]*book{
		"cell 2: BEGIN SOLUTION has no END SOLUTION": homework().with("c2", "// BEGIN SOLUTION\n1"),
		"END HIDDEN TESTS has no BEGIN":              homework().with("c3", "// END HIDDEN TESTS"),
		"a line of its own":                          homework().with("c2", "x := 1 // BEGIN SOLUTION"),
		"it has no checks":                           bookOf(double),
		"no answer comes before":                     bookOf("// BEGIN HIDDEN TESTS\n// END HIDDEN TESTS"),
		"does not pass the check in cell 3":          homework().with("c2", strings.Replace(double, "x + x", "x", 1)),
		"Before that, cell 1 failed":                 homework().with("c1", `values, err := frame.Read("absent.csv", nil)`),
	} {
		job := jobWithMaster(t, master)
		master.save(filepath.Join(job.Paths[0], "ann.ipynb"))
		if err := job.Run(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	master := homework().save(filepath.Join(t.TempDir(), "master.ipynb"))
	if _, err := Assign(master, master); err == nil || !strings.Contains(textOf(master), "SECRET") {
		t.Errorf("writing over the master gives %v", err)
	}
}

func FuzzMarkers(f *testing.F) {
	f.Add(double)
	f.Add(total + "\r\n//begin hidden tests\nSECRET\n//end hidden tests")
	f.Fuzz(func(t *testing.T, source string) {
		cut, err := cutAtMarkers(source, true)
		if err != nil {
			return
		}
		shown := cut.forStudents(true)
		if strings.Contains(shown, "SECRET") && !strings.Contains(cut.only(public), "SECRET") {
			t.Errorf("%q is handed out as %q", source, shown)
		}
		if again, err := cutAtMarkers(shown, true); err != nil || len(again) != 1 {
			t.Errorf("%q keeps a marker: %q", source, shown)
		}
	})
}
