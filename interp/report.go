package interp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/hint"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

func plainError(name, message string) *lang.Error {
	return &lang.Error{Name: name, Message: message, Traceback: strings.Split(message, "\n")}
}

func internalError(problem any) *lang.Error {
	return plainError("InternalError", check.Tidy(fmt.Sprintf("eigenbook cannot run this cell; please report it: %v", problem)))
}

func compileError(err error) *lang.Error {
	var problems check.Error
	if !errors.As(err, &problems) {
		return plainError("CompileError", err.Error())
	}
	report := &lang.Error{Name: "CompileError"}
	for _, p := range problems {
		heading := p.Message
		if p.Place.Line > 0 {
			heading = where(p.Place) + ": " + heading
		}
		report.Traceback = append(append(report.Traceback, strings.Split(heading, "\n")...), quote(p.Place, false)...)
	}
	report.Message = report.Traceback[0]
	return report
}

var failureNames = map[rt.Kind]string{
	rt.Panicked: "Panic", rt.Interrupted: "Interrupted", rt.Exited: "Exit", rt.Overflowed: "StackOverflow",
	rt.OutOfMemory: "OutOfMemory", rt.Errored: "Error", rt.Broken: "CompileError",
}

// failureError words a failure, with a traceback from the innermost call outwards.
func (s *Session) failureError(f *rt.Failure) *lang.Error {
	const mostCalls = 12
	report := plainError(failureNames[f.Kind], hint.Join(f.Message, s.explain(f)))
	if f.Background {
		report.Traceback = append(report.Traceback, "in a goroutine")
	}
	shown, folded := map[rt.Call]bool{}, false
	for _, call := range f.Trace {
		place, ok := s.scope.Locate(call.Site.Pos)
		switch {
		case !ok || shown[call] && folded:
		case shown[call]:
			report.Traceback, folded = append(report.Traceback, "... calls like those above, repeated"), true
		case len(shown) == mostCalls:
			report.Traceback = append(report.Traceback, "... further calls")
			return report
		default:
			shown[call], folded = true, false
			report.Traceback = append(append(report.Traceback, where(place)+": in "+call.Func), quote(place, call.Site.WholeLine)...)
		}
	}
	return report
}

// explain returns a hint for a panic, or "".
func (s *Session) explain(f *rt.Failure) string {
	for _, call := range f.Trace {
		if place, ok := s.scope.Locate(call.Site.Pos); ok && f.Kind == rt.Panicked {
			return cmp.Or(s.program.Operands.Explain(f.Message, place.Text), hint.ForPanic(hint.Mistake{Message: f.Message}))
		}
	}
	return ""
}

func where(p check.Place) string { return fmt.Sprintf("%s:%d:%d", p.Cell, p.Line, p.Column) }

// quote shows a place's line, with a caret under the place or under all of it.
func quote(p check.Place, wholeLine bool) []string {
	if p.Line == 0 {
		return nil
	}
	const indent, margin = "    ", 100 // characters shown on each side
	column := min(p.Column-1, len(p.Text))
	before := []rune(strings.ReplaceAll(strings.TrimLeft(p.Text[:column], " \t"), "\t", " "))
	after := []rune(strings.TrimRight(p.Text[column:], " \t"))
	if len(before) > margin {
		before = append([]rune("..."), before[len(before)-margin:]...)
	}
	if len(after) > margin {
		after = append(after[:margin], []rune("...")...)
	}
	marks := under(before, " ", "\u3000") + "^"
	if wholeLine {
		marks = under(append(before, after...), "^", "＾")
	}
	return []string{indent + string(before) + string(after), indent + marks}
}

// under returns marks that are as wide as text. A browser draws a Chinese
// character narrower than two Latin ones, so only a wide mark can stand under it.
func under(text []rune, narrow, wide string) string {
	var marks strings.Builder
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			marks.WriteString(wide)
		} else if !unicode.In(r, unicode.Mn, unicode.Cf) {
			marks.WriteString(narrow)
		}
	}
	return marks.String()
}
