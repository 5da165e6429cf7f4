package ipynb

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/fake"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func writeFile(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// notebookOf makes a code cell of each source. A first line "#name" is a tag.
func notebookOf(sources ...string) string {
	cells := []string{`{"cell_type":"markdown","metadata":{},"source":"# Title"}`}
	for _, source := range sources {
		tags := []string{}
		if first, rest, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#") {
			tags, source = []string{first[1:]}, rest
		}
		cells = append(cells, fmt.Sprintf(`{"cell_type":"code","metadata":{"tags":%s},"source":%s,"execution_count":99,
			"outputs":[{"output_type":"stream","name":"stdout","text":"stale"}]}`, format.JSON(tags), format.JSON(source)))
	}
	return `{"nbformat":4,"nbformat_minor":4,"metadata":{},"cells":[` + strings.Join(cells, ",") + `]}`
}

// trial is a job on in.ipynb in an empty folder.
type trial struct {
	Job
	fake           fake.Interpreter
	stdout, stderr bytes.Buffer
	stdin          string
}

func (tr *trial) run(t *testing.T, content string) (string, error) {
	t.Chdir(t.TempDir())
	if tr.Path == "" {
		tr.Path = "in.ipynb"
	}
	if tr.Output == "" {
		tr.Output = "out.ipynb"
	}
	writeFile(t, tr.Path, content)
	language := Language{func() (Session, error) { return &tr.fake, nil }, fake.Declares}
	return tr.Run(t.Context(), language, Terminal{strings.NewReader(tr.stdin), &tr.stdout, &tr.stderr})
}

// expectOutputs compares each code cell's count and outputs, as compact JSON.
func expectOutputs(t *testing.T, want ...string) {
	t.Helper()
	var nb struct{ Cells []object }
	if err := json.Unmarshal(must(os.ReadFile("out.ipynb")), &nb); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range nb.Cells {
		if c["outputs"] != nil {
			got = append(got, fmt.Sprintf("%s %s", c["execution_count"], format.JSON(c["outputs"])))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%.2000s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func printed(lines ...string) string {
	return fmt.Sprintf(`[{"name":"stdout","output_type":"stream","text":%s}]`, format.JSON(lines))
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestUpdatesOfClearedAndSpentOutputs(t *testing.T) {
	must(new(trial).run(t, notebookOf("show live 0\nclear\nupdate live 1", "show bar 0\nout kept\nspend bar done")))
	expectOutputs(t, `1 [{"data":{"text/plain":"1"},"metadata":{},"output_type":"display_data"}]`, "2 "+printed("kept\n"))
}

func TestOutputsAreWhatAClientWouldShow(t *testing.T) {
	tr := trial{stdin: "typed\r\n"}
	must(tr.run(t, notebookOf(
		"out a\nout b", "show bar 0\nvalue 7", " \n", "#skip-execution\nout no",
		"update bar 1\nout gone\nclear wait\nout kept\nclear wait", "out gone\nclear", "input")))
	expectOutputs(t,
		"1 "+printed("a\n", "b\n"),
		`2 [{"data":{"text/plain":"1"},"metadata":{},"output_type":"display_data"},`+
			`{"data":{"text/plain":"7"},"execution_count":2,"metadata":{},"output_type":"execute_result"}]`,
		"null []", `99 [{"output_type":"stream","name":"stdout","text":"stale"}]`, "3 "+printed("kept\n"), "4 []", "5 "+printed("typed\n"))
	if got := tr.stdout.String(); got != "a\nb\n7\ngone\nkept\ngone\ntyped\n" {
		t.Errorf("printed %q", got)
	}
	if !strings.HasPrefix(tr.stderr.String(), "[1/5] out a\n[2/5] show bar 0\n") {
		t.Errorf("the progress is %q", tr.stderr.String())
	}
}

func TestCharacterCutByTheOtherStream(t *testing.T) {
	var tr trial
	tr.fake.Custom = func(_ context.Context, out lang.Frontend) {
		out.Write(lang.Stdout, []byte("主")[:1])
		out.Write(lang.Stderr, []byte("e"))
		out.Write(lang.Stdout, []byte("主")[1:])
	}
	must(tr.run(t, notebookOf("custom")))
	expectOutputs(t, `1 [{"name":"stdout","output_type":"stream","text":["主"]},{"name":"stderr","output_type":"stream","text":["e"]}]`)
}

func TestOnlySkippedCellsKeepTheirTimes(t *testing.T) {
	const cell = `{"cell_type":"code","source":"out a","outputs":[],"execution_count":4,
		"metadata":{"tags":[%s],"execution":{"shell.execute_reply":"%s"},"ExecuteTime":{"end_time":"%[2]s"}}}`
	var tr trial
	must(tr.run(t, `{"nbformat":4,"cells":[`+fmt.Sprintf(cell, "", "1999")+","+fmt.Sprintf(cell, `"skip-execution"`, "2001")+"]}"))
	if saved := string(must(os.ReadFile("out.ipynb"))); strings.Contains(saved, "1999") || strings.Count(saved, "2001") != 2 {
		t.Errorf("wrote\n%s", saved)
	}
}

func TestOutputMayNotPoseAsAnotherFormat(t *testing.T) {
	for _, name := range []string{"report.html", "report.PDF", "report.md"} {
		_, err := (&trial{Job: Job{Output: name}}).run(t, notebookOf("out a"))
		expectError(t, err, "end its name with .ipynb")
		if _, err := os.Stat(name); err == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestUnknownFieldsSurvive(t *testing.T) {
	const before = `{"nbformat":4,"nbformat_minor":5,"future":[1],"metadata":{"big":12345678901234567890,"html":"<&>"},"cells":[
		{"cell_type":"markdown","id":"a","metadata":{"x":1.50},"source":["主\n","b"],"attachments":{"p.png":{"image/png":"UA=="}}},
		{"cell_type":"code","id":"b","metadata":{"nbgrader":{"grade":true}},"source":[],"outputs":[],"execution_count":null,"extra":true}]}`
	var tr trial
	must(tr.run(t, "\uFEFF"+before))
	decode := func(r io.Reader) (v map[string]any) {
		dec := json.NewDecoder(r)
		dec.UseNumber()
		if err := dec.Decode(&v); err != nil {
			t.Fatal(err)
		}
		delete(v["metadata"].(map[string]any), "language_info")
		return v
	}
	after := must(os.ReadFile("out.ipynb"))
	if !reflect.DeepEqual(decode(bytes.NewReader(after)), decode(strings.NewReader(before))) || !bytes.Contains(after, []byte("<&>")) {
		t.Errorf("got %s", after)
	}
}

const failedOutput = `[{"ename":"Failed","evalue":"no","output_type":"error","traceback":["Failed: no"]}]`

func TestFailureNamesTheCellAndLeavesNothingStale(t *testing.T) {
	var tr trial
	_, err := tr.run(t, notebookOf("#raises-exception\nfail no", "fail no", "out never"))
	expectError(t, err, "cell 3 (In[2]) failed: Failed: no")
	expectOutputs(t, "1 "+failedOutput, "2 "+failedOutput, "null []")
}

func TestAllowErrors(t *testing.T) {
	tr := trial{Job: Job{AllowErrors: true}}
	if summary := must(tr.run(t, notebookOf("fail no", "out a"))); !strings.Contains(summary, "allowed 1 error; first, cell 2") {
		t.Errorf("the summary is %q", summary)
	}
	expectOutputs(t, "1 "+failedOutput, "2 "+printed("a\n"))
}

func TestTimeoutEndsEvenACellThatIgnoresIt(t *testing.T) {
	for _, code := range []string{"wait", "custom"} {
		tr := trial{Job: Job{AllowErrors: true, Timeout: 200 * time.Millisecond}}
		tr.fake.Custom = func(context.Context, lang.Frontend) { <-t.Context().Done() }
		_, err := tr.run(t, notebookOf(code, "out never"))
		const message = "the notebook ran for more than 200ms"
		expectError(t, err, "cell 2 (In[1]) failed: Timeout: "+message)
		expectOutputs(t, `1 [{"ename":"Timeout","evalue":"`+message+`","output_type":"error","traceback":["Timeout: `+message+`"]}]`, "null []")
	}
}

func TestEndlessOutputIsStopped(t *testing.T) {
	var tr trial
	tr.fake.Custom = func(ctx context.Context, out lang.Frontend) {
		for line := bytes.Repeat([]byte("主\n"), 1<<18); ctx.Err() == nil; {
			out.Write(lang.Stdout, line)
		}
	}
	_, err := tr.run(t, notebookOf("custom"))
	expectError(t, err, "OutputLimit")
	if size := must(os.Stat("out.ipynb")).Size(); size > 100<<10 {
		t.Errorf("the notebook has %d bytes", size)
	}
}

func TestParameters(t *testing.T) {
	set := Job{Parameters: map[string]string{"k": "3", "name": "a=b"}}
	must((&trial{Job: set}).run(t, notebookOf("var k", "var name\nvar k")))
	expectOutputs(t, "1 "+printed("k=3\n"), "2 "+printed("name=a=b\n", "k=\n"))

	must((&trial{Job: set}).run(t, notebookOf("var k", "#parameters\nvar name\nvar k")))
	expectOutputs(t, "1 "+printed("k=\n"), "2 "+printed("name=a=b\n", "k=3\n"))
	if got := string(format.JSON(must(read("out.ipynb")).metadata["eigenbook_parameters"])); got != `{"k":"3","name":"a=b"}` {
		t.Errorf("recorded %s", got)
	}

	tr := trial{Job: set}
	_, err := tr.run(t, notebookOf("var name", "#parameters\nvar k"))
	expectError(t, err, `cannot set name: the cell tagged "parameters" does not declare it (the names are k)`)
	if ran := tr.fake.Ran(); len(ran) > 0 {
		t.Errorf("ran %q", ran)
	}
}

func TestFiguresAndWorkingFolder(t *testing.T) {
	tr := trial{Job: Job{Path: "course/pca.ipynb", Output: "done/", Figures: "figures"}}
	tr.fake.Custom = func(context.Context, lang.Frontend) { writeFile(t, "made-by-the-cell", "") }
	must(tr.run(t, notebookOf("png gone\nclear\npng A\npng B", "custom\npng C")))
	t.Chdir("..")
	for path, want := range map[string]string{
		"figures/pca-cell02-1.png": "A", "figures/pca-cell02-2.png": "B", "figures/pca-cell03-1.png": "C", "course/made-by-the-cell": "",
	} {
		if got := string(must(os.ReadFile(path))); got != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	must(read("done/pca.ipynb"))
}

func TestScript(t *testing.T) {
	tr := trial{Job: Job{Path: "scripts/main.go"}}
	must(tr.run(t, "out a\nout b\n"))
	expectOutputs(t, "1 "+printed("a\n", "b\n"))

	_, err := (&trial{Job: Job{Path: "main.go", Output: "main.go"}}).run(t, "out a")
	expectError(t, err, "end its name with .ipynb")
}

var malformed = map[string]string{
	"":                              "breaks at line 1",
	"{\n\"cells\": [\n<<<<<<< HEAD": "breaks at line 3",
	"[]":                            "not a JSON object",
	"null":                          `no "nbformat"`,
	"\xff\xfe{\x00":                 "not UTF-8",
	`{"nbformat":3}`:                "nbformat 3",
	`{"nbformat":4}`:                `no "cells"`,
	`{"nbformat":4,"cells":{}}`:     `"cells" field is malformed`,
	`{"nbformat":4,"cells":[null]}`: `cell 1: it has no "cell_type"`,
	strings.Repeat("[", 100_000):    "max depth",
	`{"nbformat":4,"cells":[{"cell_type":"code","source":7}]}`:                  `cell 1: its "source" field is malformed`,
	`{"nbformat":4,"cells":[],"metadata":{"kernelspec":{"language":"python"}}}`: `its language is "python"`,
}

func TestMalformedNotebooks(t *testing.T) {
	for content, want := range malformed {
		tr := trial{Job: Job{Output: "in.ipynb"}}
		_, err := tr.run(t, content)
		expectError(t, err, want)
		if string(must(os.ReadFile("in.ipynb"))) != content {
			t.Errorf("%.40q was changed", content)
		}
	}
}

// FuzzParse holds that whatever parses can be written and read again.
func FuzzParse(f *testing.F) {
	f.Add([]byte(notebookOf("#tag\na\nb")))
	for content := range malformed {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		nb, err := parse(data)
		if err != nil {
			return
		}
		path := filepath.Join(t.TempDir(), "out.ipynb")
		if err := nb.write(path); err != nil {
			t.Fatal(err)
		}
		again := must(parse(must(os.ReadFile(path))))
		if !slices.EqualFunc(nb.cells, again.cells, func(a, b *cell) bool { return a.source == b.source }) {
			t.Error("the sources changed")
		}
	})
}
