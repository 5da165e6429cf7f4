// Package checks judges the answers to the course's exercises. Each answer is a
// function. Its check is written in the chapter's source, compiled into the
// program, and tries the function on inputs of its own.
package checks

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/eigenbook/eigenbook/stdlib/exercise"
)

// Exercise is one of the course's.
type Exercise struct {
	Name     string // such as 6.1
	Function string // the name of the answer

	heading    string // the answer's first line
	parameters []string
	hint       phrase
	round      func(*trial)
}

// All returns the exercises in the course's order.
func All() []Exercise { return slices.Clone(exercises) }

// Find returns the exercise of that name.
func Find(name string) (Exercise, bool) {
	if i := slices.IndexFunc(exercises, func(e Exercise) bool { return e.Name == name }); i >= 0 {
		return exercises[i], true
	}
	return Exercise{}, false
}

var marking atomic.Bool

// StartMarking makes every later check in this process try as many inputs
// again, which no student's kernel has seen.
func StartMarking() { marking.Store(true) }

// phrase is a format for fmt.Sprintf, in both languages.
type phrase struct{ english, chinese string }

// Attempt is one check of one answer.
type Attempt struct {
	Exercise
	Chinese bool

	given string // describes the latest call of the answer
}

func (a *Attempt) say(p phrase, values ...any) string {
	if a.Chinese {
		return fmt.Sprintf(p.chinese, values...)
	}
	return fmt.Sprintf(p.english, values...)
}

func (a *Attempt) verdict(right bool, reason string) exercise.Verdict {
	hint := a.hint.english
	if a.Chinese {
		hint = a.hint.chinese
	}
	return exercise.Verdict{Right: right, Reason: reason, Hint: hint}
}

// Judge tries an answer on small inputs and then on larger ones, which are the
// same each time. A panic of the answer's is left to the caller, and to Crashed.
func (a *Attempt) Judge(answer any) exercise.Verdict {
	seeds := []uint64{1}
	if marking.Load() {
		seeds = append(seeds, 2)
	}
	for _, seed := range seeds {
		if reason := newTrial(a, answer, seed).run(); reason != "" {
			return a.verdict(false, reason)
		}
	}
	return a.verdict(true, "")
}

// Crashed is the verdict on an answer that failed while Judge was calling it.
func (a *Attempt) Crashed(report string) exercise.Verdict {
	return a.verdict(false, a.given+a.say(phrase{"it failed: %s", "运行出错：%s"}, report))
}

// Missing is the verdict when the session has no answer.
func (a *Attempt) Missing() exercise.Verdict {
	return a.verdict(false, a.say(phrase{
		"There is no function %s. Run the answer's cell, and keep that name.",
		"找不到函数 %s。请运行答题单元格，并且不要改动函数名。",
	}, a.Function))
}

// Stale is the verdict when the answer's cell failed the last time that it ran.
func (a *Attempt) Stale(count int) exercise.Verdict {
	return a.verdict(false, a.say(phrase{
		"The answer's cell, In[%d], failed. Mend it, and run it again.",
		"答题单元格 In[%d] 出错了。请改正后重新运行。",
	}, count))
}
