package interp

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/outline"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/notebooks/checks"
	"github.com/eigenbook/eigenbook/stdlib/exercise"
)

// answerCell is the latest cell that was meant to answer an exercise. If it
// failed or left the function out, the session's function is an earlier try.
type answerCell struct {
	count           int
	failed, without bool
}

// answerHeading is the comment that starts an answer's cell.
var answerHeading = regexp.MustCompile(`(?m)^// (?:Exercise|练习) (\d+\.\d+)\s*$`)

// noteAnswers remembers which exercises a cell was meant to answer.
func (s *Session) noteAnswers(cell lang.Cell, failed bool) {
	heading := answerHeading.FindStringSubmatch(cell.Code)
	var declared outline.Names
	for _, e := range checks.All() {
		headed := heading != nil && heading[1] == e.Name
		if !headed && !strings.Contains(cell.Code, e.Function) {
			continue
		}
		if declared == nil {
			declared = outline.Of(cell.Code).Declares
		}
		if headed || declared[e.Function] {
			s.answers[e.Name] = answerCell{cell.Count, failed, !declared[e.Function]}
		}
	}
}

// checkAnswer carries out %check. A wrong answer is no error, so that Run All carries on.
func (r *run) checkAnswer(name string) (lang.Bundle, error) {
	e, ok := checks.Find(name)
	if !ok {
		return nil, usageError("the course has no exercise " + name + "; write its chapter and number, as in %check 2.1")
	}
	verdict, err := r.judge(&checks.Attempt{Exercise: e, Chinese: locale.Chinese()})
	if err != nil {
		return nil, err
	}
	result, err := display.RenderContext(r.ctx, verdict)
	if err != nil {
		return nil, err
	}
	return r.thenRest(result)
}

func (r *run) judge(attempt *checks.Attempt) (verdict exercise.Verdict, err error) {
	switch latest := r.answers[attempt.Name]; {
	case latest.failed:
		return attempt.Stale(latest.count), nil
	case latest.without || !slices.Contains(r.scope.Names(), attempt.Function):
		return attempt.Missing(), nil
	}
	// The check runs in place of showing the function, so it can be interrupted as any cell can.
	whole := r.cell
	r.cell.Code, r.cell.Parameters = attempt.Function, nil
	r.take = func(values []any) { verdict = attempt.Judge(values[0]) }
	_, err = r.code()
	r.cell, r.take = whole, nil
	if failure, ok := errors.AsType[*lang.Error](err); ok && r.ctx.Err() == nil {
		return attempt.Crashed(strings.Join(failure.Traceback, "\n")), nil
	}
	return verdict, err
}
