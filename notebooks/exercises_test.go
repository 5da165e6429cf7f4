package notebooks

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/notebooks/checks"
	"github.com/eigenbook/eigenbook/notebooks/internal/chapter"
)

// otherAnswers is an exercise's entry in testdata/answers.txt.
type otherAnswers struct {
	mistakes []string
	right    string
}

func readAnswers(t *testing.T) map[string]otherAnswers {
	all := map[string]otherAnswers{}
	for _, entry := range strings.Split(strings.ReplaceAll(read(t, packageFolder, "testdata", "answers.txt"), "\r", ""), "\n== ")[1:] {
		name, body, _ := strings.Cut(entry, "\n")
		var answers otherAnswers
		for line := range strings.Lines(body) {
			if mistake, ok := strings.CutPrefix(line, "✗"); ok {
				answers.mistakes = append(answers.mistakes, mistake)
			} else {
				answers.right += line
			}
		}
		all[name] = answers
	}
	return all
}

func withMistake(t *testing.T, solution, mistake string) string {
	for change := range strings.SplitSeq(mistake, ";;") {
		before, after, _ := strings.Cut(change, "=>")
		if before = strings.TrimSpace(before); !strings.Contains(solution, before) {
			t.Errorf("the solution has no %q:\n%s", before, solution)
		}
		solution = strings.Replace(solution, before, strings.TrimSpace(after), 1)
	}
	return solution
}

// hardCoded is right for the first input, which a verdict shows, and always gives that result.
const hardCoded = `import "reflect"
var remembered []reflect.Value
solved := reflect.ValueOf(%[1]s)
%[1]s := reflect.MakeFunc(solved.Type(), func(in []reflect.Value) []reflect.Value {
	if remembered == nil {
		remembered = solved.Call(in)
	}
	return remembered
}).Interface()`

// tryAnswers tries each exercise of a chapter that the student has run.
func tryAnswers(s *student, c *chapter.Chapter) {
	others := readAnswers(s.t)
	for _, cell := range c.Cells(chapter.Edition{Solved: true}) {
		if cell.Kind != chapter.Answer {
			continue
		}
		e, _ := checks.Find(cell.Exercise)
		expect := func(want, answer string) {
			s.run(answer)
			if got := s.run("%check " + e.Name); !strings.HasPrefix(got, want) {
				s.t.Errorf("%s gives\n%s\nto\n%s", e.Name, got, answer)
			}
		}
		tried := "✗ Not yet. When " + e.Function + " was given"
		if len(others[e.Name].mistakes) < 3 {
			s.t.Errorf("%s needs three wrong answers in testdata/answers.txt", e.Name)
		}
		for _, mistake := range others[e.Name].mistakes {
			expect(tried, withMistake(s.t, cell.Text, mistake))
		}
		expect("✓", cell.Text)
		expect(tried, fmt.Sprintf(hardCoded, e.Function))
		expect("✓", others[e.Name].right)
	}
}

const rightKernel = "func rescaled(g, f float64) float64 { return g / f / f }"

func TestCheckSaysWhatWentWrong(t *testing.T) {
	for _, c := range []struct{ later, says string }{
		{"func rescaled(g, f float64) float64 { return -7 }", "it returned -7\nIt should return "},
		{"func rescaled(g, f float64) float64 { return -7 }", "\n  factor = "},
		{"func rescaled(g, f float64) float64 { return []float64{}[int(g)] }", "index out of range"},
		{"func rescaled(g, f float64) float64 { return rescaled(g, f) }", "it failed"},
		{"import \"os\"\nfunc rescaled(g, f float64) float64 { os.Exit(0); return 0 }", "it failed"},
		{"func rescaled(g float64) float64 { return g }", "func rescaled(gamma, factor float64) float64"},
		{"rescaled := 0.15", "first line"},
		{"func rescaled(g, f float64) float64 { return h }", "In[3], failed"},
		{"func rescaled(g, f float64) float64 { return (", "In[3], failed"},
		{rightKernel + "\npanic(1)", "In[3], failed"},
		{"// Exercise 4.3\ndef resc aled:", "In[3], failed"},
		{"// Exercise 4.3\nfunc rescale(g, f float64) float64 { return 0 }", "no function rescaled"},
		{"%reset", "no function rescaled"},
		{"rescaled(1, oops)", "✓"},
		{"exercise, math, fmt := 1, 2, 3", "✓"},
	} {
		s := newStudent(t)
		s.run(`display.Language("en")`)
		s.run(rightKernel)
		_, _ = s.try(t.Context(), c.later)
		if got := s.run("%check 4.3"); !strings.Contains(got, c.says) {
			t.Errorf("after %q the check says %q, want %q", c.later, got, c.says)
		}
		s.run(rightKernel)
		if got := s.run("%check 4.3"); !strings.HasPrefix(got, "✓") {
			t.Errorf("after %q, a right answer gets %q", c.later, got)
		}
	}
}

func TestCheckCanBeInterrupted(t *testing.T) {
	s := newStudent(t)
	s.run("func rescaled(g, f float64) float64 { for {} }")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := s.try(ctx, "%check 4.3")
	if failure, ok := errors.AsType[*lang.Error](err); !ok || failure.Name != "Interrupted" {
		t.Errorf("the check ended with %v", err)
	}
	if _, err := s.try(t.Context(), "%check 4.9"); err == nil || !strings.Contains(err.Error(), "no exercise 4.9") {
		t.Errorf("an unknown exercise gives %v", err)
	}
}
