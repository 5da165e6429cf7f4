// Package check turns a cell into an ordinary, type-checked Go package.
//
// Each cell becomes a package of its own, in which only the names that it
// mentions are brought in from the session, so its cost does not grow with the
// session. A first pass checks the statements as the body of a function, which
// tells the types of the variables that they define. Those then become package
// variables, and a second pass checks everything. Earlier declarations that the
// cell affects are checked again along with it.
//
// Generated names contain a middle dot, which no user can type in a name.
package check

import (
	"go/token"
	"regexp"
	"strings"
)

// Source is the text of a cell.
type Source struct {
	Name string // such as In[3]
	Text string
}

// Place is a position within a cell.
type Place struct {
	Cell string
	// Line and Column count from 1, and Column counts bytes, as the compiler does.
	Line, Column int
	Text         string // the whole line
}

// sourceFile says how offsets in a parsed file map to a cell.
type sourceFile struct {
	source *Source
	prefix int
}

// Locate returns the place of a position, if it lies in a cell.
func (s *Scope) Locate(pos token.Pos) (Place, bool) {
	file := s.fset.File(pos)
	in, ok := s.sources[file]
	if !ok {
		return Place{}, false
	}
	return in.source.place(file.Offset(pos) - in.prefix), true
}

func (src *Source) place(offset int) Place {
	offset = max(0, min(offset, len(strings.TrimRight(src.Text, " \t\r\n"))))
	start := strings.LastIndexByte(src.Text[:offset], '\n') + 1
	line, _, _ := strings.Cut(src.Text[start:], "\n")
	return Place{src.Name, 1 + strings.Count(src.Text[:start], "\n"), 1 + offset - start, strings.TrimSuffix(line, "\r")}
}

// Problem is one reason why a cell cannot run.
type Problem struct {
	Place   Place
	Message string
}

// Error lists a cell's problems in source order.
type Error []Problem

func (e Error) Error() string { return e[0].Message }

// Refuse returns the error for a problem at pos.
func (s *Scope) Refuse(pos token.Pos, message string) Error {
	place, _ := s.Locate(pos)
	return Error{{place, Tidy(message)}}
}

var generated = regexp.MustCompile(` \(declared at -\)| in argument to ·\w+|·[a-z]?\d+|"main"\.|\bmain\.`)

// Tidy removes generated names and the cells' package from a message.
func Tidy(message string) string { return generated.ReplaceAllString(message, "") }
