package assist

import (
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// IsComplete says whether code can run, could with more lines, or never will.
func IsComplete(code string) lang.Completeness {
	if len(code) > check.MaxSize {
		return lang.Completeness{Status: lang.Invalid}
	}
	mistake := check.ParseDraft(code).Mistake
	if mistake < 0 {
		return lang.Completeness{Status: lang.Complete}
	}
	end := scan(code + "\n")
	switch {
	case end.inString || end.inComment:
		return lang.Completeness{Status: lang.Incomplete}
	case mistake < end.last.offset+max(1, len(end.last.text)):
	case len(end.open) > 0 || end.continues:
		return lang.Completeness{Status: lang.Incomplete, Indent: strings.Repeat("\t", max(1, indentation(code, end.open)))}
	}
	return lang.Completeness{Status: lang.Invalid}
}

// indentation counts the lines that leave a bracket open, as gofmt does.
func indentation(code string, open []bracket) (lines int) {
	for i, b := range open {
		if i == 0 || strings.Contains(code[open[i-1].lexeme.offset:b.lexeme.offset], "\n") {
			lines++
		}
	}
	return lines
}
