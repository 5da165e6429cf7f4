package checks

import (
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/exercise"
)

const rounds = 12

// trial is what a check's code sees as t. That code makes one round: it draws
// an input, calls the answer, and says what must hold. A round ends at the
// first thing that does not.
type trial struct {
	*rand.Rand
	// size grows from 2 to 7 over the rounds, so that the first failure is easy to read.
	size int

	attempt  *Attempt
	answer   reflect.Value
	returned string // describes the answer's latest result

	// One of these is set when the round ends early.
	reason string
	redraw bool
}

func newTrial(a *Attempt, answer any, seed uint64) *trial {
	source := rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(a.Function))))
	return &trial{Rand: rand.New(source), attempt: a, answer: reflect.ValueOf(answer)}
}

// run returns why the answer is wrong, or "".
func (t *trial) run() string {
	for round := 0; round < rounds && t.reason == ""; {
		t.size, t.redraw = 2+round/2, false
		if t.round(); !t.redraw {
			round++
		}
	}
	return t.reason
}

func (t *trial) round() {
	defer func() {
		if t.reason != "" || t.redraw {
			_ = recover() // only our own panics: the answer's keep their traceback
		}
	}()
	t.attempt.round(t)
}

func (t *trial) fail(reason string) {
	t.reason = reason
	panic(reason)
}

// assume draws another input unless a condition holds, such as that there is no tie.
func (t *trial) assume(condition bool) {
	if t.redraw = !condition; t.redraw {
		panic("redraw")
	}
}

// call returns the answer's result for copies of the arguments.
func (t *trial) call(arguments ...any) any {
	a := t.attempt
	in, lines := make([]reflect.Value, len(arguments)), make([]string, len(arguments))
	for i, argument := range arguments {
		lines[i] = "  " + a.parameters[i] + " = " + a.describe(argument) + "\n"
		in[i] = reflect.ValueOf(copyOf(argument))
	}
	if !fits(t.answer, in) {
		t.fail(a.say(phrase{"Keep the answer's first line as it was: %s", "请不要改动答案的第一行：%s"}, a.heading))
	}
	a.given = a.say(phrase{"When %s was given\n%s", "传给 %s 的是\n%s"}, a.Function, strings.Join(lines, ""))
	out := t.answer.Call(in)
	if err, failed := out[len(out)-1].Interface().(error); failed {
		t.fail(a.Crashed(err.Error()).Reason)
	}
	t.returned = a.describe(out[0].Interface())
	return out[0].Interface()
}

func fits(f reflect.Value, in []reflect.Value) bool {
	if f.Kind() != reflect.Func || f.IsNil() || f.Type().IsVariadic() || f.Type().NumIn() != len(in) || f.Type().NumOut() == 0 {
		return false
	}
	for i, v := range in {
		if !v.Type().AssignableTo(f.Type().In(i)) {
			return false
		}
	}
	return true
}

// copyOf lets an answer change its arguments, as floats.Argsort does, at no cost to the check.
func copyOf(argument any) any {
	switch v := argument.(type) {
	case *mat.Dense:
		return mat.DenseCopyOf(v)
	case *mat.VecDense:
		return mat.VecDenseCopyOf(v)
	case []float64:
		return slices.Clone(v)
	case []int:
		return slices.Clone(v)
	case described:
		return v.value
	}
	return argument
}

// require says what must be true of the latest result. The values fill in the phrase.
func (t *trial) require(condition bool, complaint phrase, values ...any) {
	if a := t.attempt; !condition {
		t.fail(a.given + a.say(phrase{"it returned %s\n", "它返回了 %s\n"}, t.returned) + a.say(complaint, values...))
	}
}

// expect calls the answer, which must return the wanted numbers, to four decimals.
func (t *trial) expect(want any, arguments ...any) {
	t.compare(exercise.Check(t.call(arguments...), want, ""), want)
}

// expectAxes is expect for columns that may have either sign.
func (t *trial) expectAxes(want any, arguments ...any) {
	t.compare(exercise.CheckAxes(t.call(arguments...), want, ""), want)
}

func (t *trial) compare(v exercise.Verdict, want any) {
	t.require(v.Right, phrase{"It should return %s", "正确的结果是 %s"}, t.attempt.describe(want))
}

// number calls the answer, which must return a number.
func (t *trial) number(arguments ...any) float64 {
	v := reflect.ValueOf(t.call(arguments...))
	t.require(v.CanFloat() || v.CanInt(), phrase{"It should return a number.", "应当返回一个数。"})
	return v.Convert(reflect.TypeFor[float64]()).Float()
}

// table calls the answer, which must return a matrix of the given size.
func (t *trial) table(rows, columns int, arguments ...any) *mat.Dense {
	m, _ := t.call(arguments...).(mat.Matrix)
	r, c := dimsOf(m)
	t.require(r == rows && c == columns, phrase{"It should return a %d×%d matrix.", "应当返回 %d×%d 的矩阵。"}, rows, columns)
	return mat.DenseCopyOf(m)
}
