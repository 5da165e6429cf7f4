package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/stdlib/exercise"
)

type outcome int

const (
	unmarked outcome = iota // the teacher must look
	right
	wrong
	failed // to compile, to finish or to stay alive
)

// mark is the verdict on one exercise of one notebook.
type mark struct {
	*task
	outcome outcome
	verdict string // for the student
	earlier string // what failed before the check, which may explain a wrong answer
	remarks []string
}

// judge marks the exercises of one notebook.
type judge struct {
	*submission
	steps   []*step
	command []string
	timeout time.Duration
	// fatal remembers the student's cells that ended a process, so that later exercises go without them.
	fatal map[*step]bool
}

// patienceWithKey multiplies the time of a cell that runs before any of the student's.
const patienceWithKey = 10

func (j *judge) mark(ctx context.Context, t *task) (m mark, err error) {
	m.task = t
	for _, c := range t.answers {
		m.verdict, m.remarks = cmp.Or(m.verdict, j.problems[c]), append(m.remarks, j.remarks[c]...)
	}
	steps := slices.DeleteFunc(j.plan(t, j.steps), func(next *step) bool { return j.fatal[next] && !t.restsOn(next) })
	for m.verdict == "" {
		a, err := j.attempt(ctx, t, steps)
		switch {
		case err != nil:
			return m, err
		case a.ended != nil && !t.restsOn(a.last): // the exercise may do without that cell
			j.fatal[a.last] = a.last.students
			steps = slices.DeleteFunc(steps, func(next *step) bool { return next == a.last })
			m.earlier += fmt.Sprintf("\nCell %d did not finish: %v.", a.last.number, a.ended)
		case a.ended != nil && a.last.students:
			j.fatal[a.last] = true
			m.outcome, m.verdict = failed, fmt.Sprintf("✗ The answer's cell did not finish: %v.", a.ended)
		case a.ended != nil:
			m.outcome, m.verdict = failed, fmt.Sprintf("✗ The answer did not finish its check: %v.", a.ended)
		case a.last.students:
			m.outcome, m.verdict = failed, "✗ The answer's cell failed. "+a.reply.Failure
		default:
			m.outcome, m.verdict = verdictOf(a.reply)
		}
		if m.earlier += a.earlier; m.outcome == right {
			m.earlier = ""
		}
	}
	return m, nil
}

// restsOn reports whether an exercise fails with a step.
func (t *task) restsOn(s *step) bool { return s.in == t.check || slices.Contains(t.answers, s.in) }

// attempt is how far one process got.
type attempt struct {
	last    *step
	reply   reply  // to the last step
	ended   error  // why there is no reply
	earlier string // the first failure of a step that declares something
}

// attempt runs steps in a new process, until one ends the process or the exercise.
func (j *judge) attempt(ctx context.Context, t *task, steps []*step) (a attempt, err error) {
	c, err := startChild(ctx, j.command, j.key.files)
	if err != nil {
		return a, err
	}
	timeout := patienceWithKey * j.timeout
	for _, a.last = range steps {
		if a.last.students {
			timeout = j.timeout
		}
		if a.reply, a.ended = c.run(&a.last.code, timeout); a.ended != nil || a.reply.Failure != "" && t.restsOn(a.last) {
			break
		}
		if a.reply.Failure != "" && a.earlier == "" && a.last.number > 0 && !a.last.onlyChanges() {
			a.earlier = fmt.Sprintf("\nBefore that, cell %d failed. %s", a.last.number, a.reply.Failure)
		}
	}
	return a, cmp.Or(c.close(), ctx.Err())
}

// verdictOf reads a check's reply. A check passes unless it fails, finds a wrong answer or ends in false.
func verdictOf(r reply) (outcome, string) {
	switch {
	case r.Failure != "":
		return wrong, "✗ The check failed. " + r.Failure
	case strings.HasPrefix(r.Shown, "✗"):
		return wrong, r.Shown
	case r.Wrong != "":
		return wrong, r.Wrong
	case r.Shown == "false":
		return wrong, exercise.Verdict{}.String()
	case strings.HasPrefix(r.Shown, "✓"):
		return right, r.Shown
	}
	return right, exercise.Verdict{Right: true}.String()
}
