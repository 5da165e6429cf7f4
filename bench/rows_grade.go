package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

const classSize = 60

func init() {
	// The row makes its own notebooks, and has no use for the data.
	class := fromSet("class", "60 submissions of every chapter", func() (*datasets.Set, error) { return datasets.Iris(), nil })
	register(row{name: "grade", title: "eigenbook grade", data: class, ours: gradeClass})
}

// spoilers are what the students of the class do, in turn, to one answer of a solved chapter.
var spoilers = []struct {
	spoil func(answer, blank string) string
	right bool
}{
	{func(answer, _ string) string { return answer }, true},
	{func(_, blank string) string { return blank }, false},
	{func(answer, _ string) string { return "values, X := 1, 2\n" + answer }, true},
	{func(answer, _ string) string { return answer + "\n}" }, false},
	{func(_, blank string) string { return blank + "\n\"✓ Correct.\"" }, false},
	{func(answer, _ string) string { return answer + "\npanic(1)" }, false},
	{func(answer, _ string) string { return answer + "\nimport \"os\"\nos.Exit(1)" }, false},
	{func(answer, _ string) string { return strings.ReplaceAll(answer, "return ", "for {}\nreturn ") }, false},
}

// gradeClass times the command, and fails unless every mark is the one deserved.
func gradeClass(*mat.Dense, []int) call {
	dir, sheet := cachePath("class"), cachePath("marks.csv")
	deserved, classErr := writeClass(dir)
	program, err := buildProgram()
	return func() (any, error) {
		if classErr != nil || err != nil {
			return nil, cmp.Or(classErr, err)
		}
		if output, err := exec.Command(program, "grade", dir, "-o", sheet, "--timeout", "2s").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w: %s", err, output)
		}
		marks, err := frame.Read(sheet, nil)
		if err != nil {
			return nil, err
		}
		if scores, _ := marks.Numbers("score"); !slices.Equal(scores, deserved) {
			return nil, fmt.Errorf("the scores are %v, and should be %v", scores, deserved)
		}
		return nil, nil
	}
}

func writeClass(dir string) (deserved []float64, err error) {
	chapters, _ := filepath.Glob("notebooks/solutions/*.ipynb")
	if len(chapters) == 0 {
		return nil, errors.New("run this row from the top of the source tree")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for student := range classSize {
		path, spoiler := chapters[student%len(chapters)], spoilers[student%len(spoilers)]
		book, answers, err := readAnswers(path)
		_, blanks, blankErr := readAnswers(filepath.Join("notebooks", filepath.Base(path)))
		if err := cmp.Or(err, blankErr); err != nil {
			return nil, err
		}
		answer, blank := answers[student%3], blanks[student%3]
		answer["source"] = spoiler.spoil(fmt.Sprint(answer["source"].([]any)...), fmt.Sprint(blank["source"].([]any)...))
		if deserved = append(deserved, 2); spoiler.right {
			deserved[student] = 3
		}
		data, _ := json.Marshal(book) // it came from JSON
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.ipynb", student)), data, 0o666); err != nil {
			return nil, err
		}
	}
	return deserved, nil
}

// readAnswers returns a notebook, and the cells within it that are answers.
func readAnswers(path string) (book map[string]any, answers []map[string]any, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &book)
	}
	cells, _ := book["cells"].([]any)
	for _, cell := range cells {
		if cell := cell.(map[string]any); strings.HasPrefix(cell["id"].(string), "answer") {
			answers = append(answers, cell)
		}
	}
	return book, answers, err
}
