package interp

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/eigenbook/eigenbook/interp/internal/check"
)

// commandLine is a command as it stands in a cell, without the space around it.
type commandLine struct {
	start, end     int
	name, argument string
	afterCode      bool
}

// nextCommand finds the first command in a cell. One can stand wherever a
// top-level statement could begin a line.
func nextCommand(scope *check.Scope, code string) (commandLine, bool) {
	if !strings.ContainsAny(code, "%!?") {
		return commandLine{}, false
	}
	var lexer scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	lexer.Init(file, []byte(code), nil, 0)
	depth, betweenStatements, afterCode := 0, true, false
	for {
		pos, tok, literal := lexer.Scan()
		if tok == token.EOF {
			return commandLine{}, false
		}
		if betweenStatements {
			if line, ok := commandAt(scope, code, file.Offset(pos)); ok {
				line.afterCode = afterCode
				return line, true
			}
			if tok == token.NOT { // Go's negation, which can only end the cell
				return commandLine{}, false
			}
		}
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
		betweenStatements, afterCode = depth == 0 && tok == token.SEMICOLON && literal == "\n", true
	}
}

// commandAt reads the rest of a line as a command, if it is one.
func commandAt(scope *check.Scope, code string, start int) (c commandLine, ok bool) {
	text, _, _ := strings.Cut(code[start:], "\n")
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	word := text
	if space := strings.IndexFunc(text, unicode.IsSpace); space >= 0 {
		word = text[:space]
	}
	switch {
	case word == "":
		return c, false
	case text[0] == '%':
		// Python's habit is %%time for a whole cell.
		c.name, c.argument = "%"+strings.TrimLeft(word, "%"), text[len(word):]
	case text[0] == '!' && !isNegation(scope, code[:start], text):
		c.name, c.argument = "!", text[1:]
	case text[0] == '?' || word == text && strings.HasSuffix(text, "?") && !strings.ContainsAny(text, "\"`/"):
		c.name, c.argument = "?", strings.Trim(text, "?")
	default:
		return c, false
	}
	c.start, c.end, c.argument = start, start+len(text), strings.TrimLeftFunc(c.argument, unicode.IsSpace)
	return c, true
}

// isNegation tells Go's !done or !f(x) from a command such as !ls or !df -h.
func isNegation(scope *check.Scope, above, line string) bool {
	expr, err := parser.ParseExpr(line)
	if err != nil {
		return false
	}
	if strings.Contains(line, "(") {
		return true
	}
	for n := range ast.Preorder(expr) {
		if id, ok := n.(*ast.Ident); ok {
			if id.Name == "true" || id.Name == "false" || slices.Contains(check.Declares(above), id.Name) {
				return true
			}
			obj := scope.Object(id.Name)
			if obj == nil {
				return false
			}
			basic, _ := obj.Type().Underlying().(*types.Basic)
			return basic != nil && basic.Info()&types.IsBoolean != 0 || strings.IndexAny(line[id.End()-1:], ".[") == 0
		}
	}
	return false
}

// mostCommands bounds an editor's work on a pasted text whose every line looks like one.
const mostCommands = 100

// withoutCommands blanks a cell's commands, but not the Go within them. It also
// returns the command whose own words hold the cursor, if there is one.
func withoutCommands(scope *check.Scope, code string, cursor int) (goCode string, atCursor *commandLine) {
	for range mostCommands {
		line, ok := nextCommand(scope, code)
		if !ok {
			break
		}
		end := line.end
		onLine := line.start <= cursor && !strings.Contains(code[line.start:cursor], "\n")
		c, _ := findCommand(line.name)
		if c.argument == codeArgument || onLine && code[line.start] == '?' {
			end = line.start + strings.LastIndex(code[line.start:line.end], line.argument)
			onLine = onLine && cursor <= end && line.name != "?" && (cursor < end || line.argument == "")
		}
		if onLine {
			atCursor = &line
		}
		code = blank(code, line.start, end)
	}
	return code, atCursor
}

// blank clears code[start:end], so that the rest keeps its lines and columns.
func blank(code string, start, end int) string {
	text := []byte(code)
	for i := start; i < end; i++ {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
	return string(text)
}
