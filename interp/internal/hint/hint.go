// Package hint says what to write in Go, to someone whose mistake suggests
// another language or a first week with this one. rules.go holds every hint.
package hint

import (
	"regexp"
	"strings"
	"sync"

	"github.com/eigenbook/eigenbook/internal/locale"
)

// rule recognises a mistake. Each of its patterns that is set must match.
type rule struct {
	message string // the compiler's or the runtime's
	line    string // the line of the error, with its strings and comments blanked
	at      string // the same, from the error's column
	// hint is a format, and the key of its translations. It is given the patterns' groups, in order.
	hint string
}

// Mistake is an error, and the line in which it lies.
type Mistake struct {
	Message, Line string
	Column        int // in bytes, from 1
}

// ForSyntax returns the hint for a parser's error, or "".
func ForSyntax(m Mistake) string { return find(syntaxRules, m) }

// ForTypes returns the hint for a type checker's error, or "".
func ForTypes(m Mistake) string { return find(typeRules, m) }

// ForPanic returns the hint for a panic, or "".
func ForPanic(m Mistake) string { return find(panicRules, m) }

// Say puts one of the named hints in the user's language.
func Say(hint string, args ...any) string {
	if !strings.Contains(hint, "%[") {
		return locale.Text(hint)
	}
	return locale.Sprintf(hint, args...)
}

// Join adds a hint, which may be empty, to the first line of a message.
func Join(message, hint string) string {
	if hint == "" {
		return message
	}
	first, _, _ := strings.Cut(message, "\n")
	return first + " (" + hint + ")" + message[len(first):]
}

func find(rules []rule, m Mistake) string {
	const longest = 2000 // beyond it, a line is data
	if len(m.Line) > longest {
		m.Line = ""
	}
	m.Message = m.Message[:min(len(m.Message), longest)]
	code, column := blanked(m.Line), max(0, min(m.Column-1, len(m.Line)))
	for _, r := range rules {
		var groups []any
		matches := func(pattern, text, original string) bool {
			if pattern == "" {
				return true
			}
			bounds := compiled(pattern).FindStringSubmatchIndex(text)
			for i := 2; i < len(bounds); i += 2 {
				groups = append(groups, strings.TrimSpace(original[max(0, bounds[i]):max(0, bounds[i+1])]))
			}
			return bounds != nil
		}
		if matches(r.message, m.Message, m.Message) && matches(r.line, code, m.Line) && matches(r.at, code[column:], m.Line[column:]) {
			return Say(r.hint, groups...)
		}
	}
	return ""
}

// shorthand spells out the words in capitals that patterns use.
var shorthand = strings.NewReplacer(
	"NAME", `[\pL_][\pL\pN_]*`,
	"OPERAND", `[\pL\pN_.]+(?:\([^()]*\)|\[[^][]*\])*`,
	"START", `(?:^|[;{}])\s*`,
	"MATRIX", `\*?(?:mat\.\w*(?:Dense|Matrix|Vector)|(?:labeled|datasets)\.Matrix)`,
)

var patterns sync.Map

// compiled is lazy, since most sessions need few of the rules.
func compiled(pattern string) *regexp.Regexp {
	re, ok := patterns.Load(pattern)
	if !ok {
		re, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(shorthand.Replace(pattern)))
	}
	return re.(*regexp.Regexp)
}

// blanked returns a line of the same length, with underscores within its quotes and spaces for its comments.
func blanked(line string) string {
	return compiled("\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|`[^`]*`|//.*|/\\*.*?\\*/|#.*").ReplaceAllStringFunc(line, func(s string) string {
		switch s[0] {
		case '/':
			return strings.Repeat(" ", len(s))
		case '#':
			return "#" + strings.Repeat(" ", len(s)-1)
		}
		return s[:1] + strings.Repeat("_", len(s)-2) + s[:1]
	})
}
