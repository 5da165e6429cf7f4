// Package verdicts lets the marker of a notebook hear of a wrong answer whose
// verdict a cell never shows, as when one check follows another.
package verdicts

import "sync/atomic"

var first atomic.Pointer[string]

// NoteWrong records the verdict on a wrong answer.
func NoteWrong(text string) { first.CompareAndSwap(nil, &text) }

// TakeWrong returns the first such verdict since it was last called, or "".
func TakeWrong() string {
	if text := first.Swap(nil); text != nil {
		return *text
	}
	return ""
}
