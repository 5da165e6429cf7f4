package assist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
)

// repairs bounds the attempts to make a cell parse.
const repairs = 40

// fillers are what an unfinished construct may lack before its closing bracket.
var fillers = []string{"", " {}", "()", ":", "; {}", ";; {}"}

// laterDeclarations finds where gofmt would resume after the cursor's own statement.
var laterDeclarations = regexp.MustCompile(`\n(func|type|const|import) `)

// repair parses a cell so that the word code[start:end] keeps its place and its
// surroundings. If the cell does not parse as it is, it is cut after the word,
// finished off, and rid of earlier lines with mistakes.
func repair(code string, start, end int) *check.Draft {
	draft := check.ParseDraft(code)
	if draft.Mistake < 0 {
		return draft
	}
	head, tail := code[:end], ""
	if at := laterDeclarations.FindStringIndex(code[end:]); at != nil {
		tail = code[end+at[0]:]
	}
	var chosen []int // a filler for each closing bracket, and one for the end
	for range repairs {
		open := scan(head).open
		if len(chosen) != len(open)+1 {
			chosen = make([]int, len(open)+1)
		}
		text, slots := finish(head, open, chosen)
		draft = check.ParseDraft(text + "\n" + tail)
		switch mistake := draft.Mistake; {
		case mistake < 0:
			return draft
		case mistake < lineStart(head, start) && strings.TrimSpace(head[lineStart(head, mistake):lineEnd(head, mistake)]) != "":
			head = blank(head, lineStart(head, mistake), lineEnd(head, mistake))
		case mistake > len(text) && tail != "":
			tail = ""
		case mistake >= end && advance(chosen, slots, mistake):
		case draft.PathTo(start) != nil && mistake >= start:
			return draft
		default:
			// All that is left to trust of the line is the word's own chain of selectors.
			shorter := blank(head, lineStart(head, start), chainStart(head, start))
			if shorter == head {
				return draft
			}
			head, chosen = shorter, nil
		}
	}
	return draft
}

// finish closes the open brackets, and returns the offset of each filler.
func finish(head string, open []bracket, chosen []int) (text string, slots []int) {
	var b strings.Builder
	b.WriteString(head)
	for i, filler := range chosen {
		slots = append(slots, b.Len())
		b.WriteString(fillers[filler])
		if i < len(open) {
			b.WriteString(open[len(open)-1-i].closer())
		}
	}
	return b.String(), slots
}

// advance picks the next filler for the last slot before a mistake, if there is one.
func advance(chosen, slots []int, mistake int) bool {
	after, _ := slices.BinarySearch(slots, mistake+1)
	if chosen[after-1] == len(fillers)-1 {
		chosen[after-1] = 0
		return false
	}
	chosen[after-1]++
	return true
}

// chainStart finds the start of an expression such as a.b(c)[d]. that ends at offset.
func chainStart(text string, offset int) int {
	first := lineStart(text, offset)
	for depth := 0; offset > first; offset-- {
		switch c := text[offset-1]; {
		case c == ')' || c == ']':
			depth++
		case depth > 0 && (c == '(' || c == '['):
			depth--
		case depth == 0 && c != '.' && c < 0x80 && !inWord(rune(c)):
			return offset
		}
	}
	return first
}
