package check

import (
	"go/scanner"
	"go/token"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/hint"
)

var closers = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}

// explainSyntax words a parser's error for a beginner.
func explainSyntax(src *Source, place Place, message string) Problem {
	if advice := hint.ForSyntax(place.mistake(message)); advice != "" {
		return Problem{place, "syntax error: " + advice}
	}
	if open, found := unclosed(src.Text); found {
		if at := src.place(open.offset); at.Line <= place.Line {
			closer := closers[open.tok].String()
			return Problem{at, "syntax error: expected '" + closer + "': " + hint.Say(hint.StillOpen, open.tok.String(), at.Line, closer)}
		}
	}
	return Problem{place, "syntax error: " + message}
}

func (p Place) mistake(message string) hint.Mistake {
	return hint.Mistake{Message: message, Line: p.Text, Column: p.Column}
}

// unclosed finds a bracket that nothing closes. Counting alone would blame the
// outermost, so one whose closer is indented less than itself comes first.
func unclosed(text string) (culprit lexeme, found bool) {
	type bracket struct {
		lexeme
		indent int
	}
	var (
		lexer         scanner.Scanner
		open, suspect []bracket
		line, indent  int
	)
	file := token.NewFileSet().AddFile("", -1, len(text))
	lexer.Init(file, []byte(text), nil, 0)
	for pos, tok, _ := lexer.Scan(); tok != token.EOF && lexer.ErrorCount == 0; pos, tok, _ = lexer.Scan() {
		offset, beginsLine := file.Offset(pos), file.Line(pos) != line
		if beginsLine {
			line = file.Line(pos)
			before := text[file.Offset(file.LineStart(line)):offset]
			indent = len(before) + 3*strings.Count(before, "\t")
		}
		switch last := len(open) - 1; tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, bracket{lexeme{offset: offset, tok: tok}, indent})
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if last < 0 {
				return culprit, false
			}
			if closers[open[last].tok] != tok {
				// Unless the closer is one too many.
				return open[last].lexeme, strings.Count(text, open[last].tok.String()) > strings.Count(text, closers[open[last].tok].String())
			}
			if beginsLine && indent < open[last].indent {
				suspect = append(suspect, open[last])
			}
			open = open[:last]
		}
	}
	if len(open) == 0 || lexer.ErrorCount > 0 {
		return culprit, false
	}
	return append(suspect, open[len(open)-1])[0].lexeme, true
}
