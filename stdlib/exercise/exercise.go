// Package exercise checks answers in a notebook. A check ends a cell, and
// shows a Verdict:
//
//	exercise.Check(mean([]float64{1, 2, 6}), 3, "Divide the sum by the count.")
//
// A wrong or missing answer is no error, so it does not stop Run All.
//
// Answers are numbers, slices of numbers, slices of such slices, or matrices.
// A slice counts as one column.
package exercise

import (
	"math"

	"github.com/eigenbook/eigenbook/internal/verdicts"
)

// An answer may be rounded to four decimals, and a large one may have been
// summed in another order.
const absoluteTolerance, relativeTolerance = 1e-4, 1e-8

// Check says whether got equals want, to four decimals.
func Check(got, want any, hint string) Verdict {
	return judge(read(got), read(want), hint)
}

// CheckAxes is Check for matrices whose columns are axes, and may point either way.
func CheckAxes(got, want any, hint string) Verdict {
	w := read(want)
	return judge(read(got).turnedLike(w), w, hint)
}

// That gives the verdict on an answer that is right if a condition holds.
func That(right bool, hint string) Verdict {
	return noted(Verdict{Right: right, Hint: hint})
}

// noted makes a wrong answer count when a notebook is marked, shown or not.
func noted(v Verdict) Verdict {
	if !v.Right {
		verdicts.NoteWrong(v.String())
	}
	return v
}

func judge(got, want grid, hint string) Verdict {
	v := Verdict{Hint: hint}
	say := v.phrases()
	switch {
	case got.foreign != "":
		v.Reason = say.foreign.with(got.foreign)
	case want.foreign != "":
		v.Reason = say.foreign.with(want.foreign)
	case len(got.values) == 0 && len(want.values) > 0:
		v.Reason = say.empty.with()
	case !got.sameShape(want):
		v.Reason = say.shape.with(got.rows, got.cols, want.rows, want.cols)
	default:
		i := got.firstMismatch(want)
		switch {
		case i < 0:
			v.Right = true
		case len(got.values) == 1:
			v.Reason = say.number.with(got.values[0])
		case got.cols == 1:
			v.Reason = say.element.with(i, got.values[i], want.values[i])
		default:
			v.Reason = say.entry.with(i/got.cols, i%got.cols, got.values[i], want.values[i])
		}
	}
	return noted(v)
}

// Gap returns the largest difference between matching entries of a and b. It
// is +Inf if they differ in shape, are empty or hold a NaN.
func Gap(a, b any) float64 { return gap(read(a), read(b)) }

// AxisGap is Gap for matrices whose columns are axes, and may point either way.
func AxisGap(a, b any) float64 {
	other := read(b)
	return gap(read(a).turnedLike(other), other)
}

func gap(a, b grid) float64 {
	if len(a.values) == 0 || !a.sameShape(b) {
		return math.Inf(1)
	}
	largest := 0.0
	for i, v := range a.values {
		largest = max(largest, distance(v, b.values[i]))
	}
	return largest
}

// distance is |a − b|, but 0 between equal infinities, and +Inf from a NaN.
func distance(a, b float64) float64 {
	switch {
	case a == b:
		return 0
	case math.IsNaN(a - b):
		return math.Inf(1)
	}
	return math.Abs(a - b)
}
