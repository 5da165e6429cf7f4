package assist

import (
	"go/scanner"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

type lexeme struct {
	offset int
	tok    token.Token
	text   string
}

// ending is the state of the text at its end.
type ending struct {
	open      []bracket // outermost first
	last      lexeme    // not counting comments and line ends
	continues bool      // last cannot end a statement
	importing bool      // within an import declaration
	inComment bool
	inString  bool // last is a string that is still open
}

// bracket is one that is still open, with the token before it.
type bracket struct{ before, lexeme lexeme }

func scan(text string) (e ending) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	unterminated := false
	s.Init(file, []byte(text), func(_ token.Position, message string) {
		unterminated = unterminated || strings.HasSuffix(message, "not terminated")
	}, scanner.ScanComments)
	for {
		unterminated = false
		pos, tok, lit := s.Scan()
		l := lexeme{file.Offset(pos), tok, lit}
		lastLine := func() bool { return !strings.Contains(text[l.offset:], "\n") }
		switch tok {
		case token.EOF:
			return e
		case token.COMMENT:
			e.inComment = unterminated || lit[1] == '/' && lastLine()
			continue
		case token.SEMICOLON:
			e.continues = false
			e.importing = e.importing && (len(e.open) > 0 || l.offset == len(text))
			if lit == "\n" {
				continue
			}
		case token.IMPORT:
			e.importing = true
		case token.LPAREN, token.LBRACK, token.LBRACE:
			e.open = append(e.open, bracket{e.last, l})
		case token.RPAREN, token.RBRACK, token.RBRACE:
			e.open = e.open[:max(0, len(e.open)-1)]
		}
		e.inString = tok == token.STRING && unterminated && (lit[0] == '`' || lastLine())
		e.last, e.continues = l, tok != token.SEMICOLON
	}
}

// closer returns the text that closes the bracket.
func (b bracket) closer() string {
	return map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}[b.lexeme.tok]
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the bounds of the word that touches the cursor. It may be empty.
func wordAt(code string, cursor int) (start, end int) {
	start = len(strings.TrimRightFunc(code[:cursor], inWord))
	end = len(code) - len(strings.TrimLeftFunc(code[cursor:], inWord))
	return start, end
}

// clamp moves a cursor inside the code, and to the start of a character.
func clamp(code string, cursor int) int {
	cursor = max(0, min(cursor, len(code)))
	for cursor > 0 && cursor < len(code) && !utf8.RuneStart(code[cursor]) {
		cursor--
	}
	return cursor
}

func lineStart(code string, offset int) int { return strings.LastIndexByte(code[:offset], '\n') + 1 }

func lineEnd(code string, offset int) int {
	line, _, _ := strings.Cut(code[offset:], "\n")
	return offset + len(line)
}

// blank replaces text[start:end], which is within one line, by spaces.
func blank(text string, start, end int) string {
	return text[:start] + strings.Repeat(" ", end-start) + text[end:]
}
