package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/hint"
)

// MaxSize is the size in bytes of the largest cell.
const MaxSize = 4 << 20

// syntax is a parsed cell, with its parts sorted by kind.
type syntax struct {
	imports    []*ast.ImportSpec
	decls      []ast.Decl // functions, types and constants
	statements []ast.Stmt
}

func (x *syntax) declaresMain() bool {
	return slices.ContainsFunc(x.decls, func(d ast.Decl) bool {
		f, ok := d.(*ast.FuncDecl)
		return ok && isEntry(f, "main")
	})
}

// takeInits removes the init functions from the declarations.
func (x *syntax) takeInits() (inits []*ast.FuncDecl) {
	x.decls = slices.DeleteFunc(x.decls, func(d ast.Decl) bool {
		f, ok := d.(*ast.FuncDecl)
		if ok = ok && isEntry(f, "init"); ok {
			inits = append(inits, f)
		}
		return ok
	})
	return inits
}

func isEntry(f *ast.FuncDecl, name string) bool {
	return f.Recv == nil && f.Name.Name == name && f.Type.TypeParams.NumFields()+f.Type.Params.NumFields()+f.Type.Results.NumFields() == 0
}

// leadingVars counts the var declarations that come before any other statement.
func (x *syntax) leadingVars() int {
	for i, stmt := range x.statements {
		if _, ok := stmt.(*ast.DeclStmt); !ok {
			return i
		}
	}
	return len(x.statements)
}

// parse reads a cell as three files, each blank where the others are not, so
// that offsets stay true: its imports, its functions, and everything else.
func (s *Scope) parse(src *Source) (*syntax, error) {
	if len(src.Text) > MaxSize {
		return nil, Error{{Place{Cell: src.Name}, fmt.Sprintf("the cell is larger than %d MiB: keep the data in a file and read it with frame.Read", MaxSize>>20)}}
	}
	parts, err := split(src)
	if err != nil {
		return nil, err
	}
	var files [partCount]*ast.File
	var problems Error
	for kind, part := range parts {
		prefix, suffix := "package main;", ""
		if kind == statementPart {
			prefix, suffix = "package main;func _(){", "\n}"
		} else if part == nil {
			files[kind] = new(ast.File)
			continue
		}
		file, err := parser.ParseFile(s.fset, src.Name, prefix+string(part)+suffix, parser.SkipObjectResolution)
		if list := (scanner.ErrorList)(nil); errors.As(err, &list) {
			place := src.place(list[0].Pos.Offset - len(prefix))
			problems = append(problems, explainSyntax(src, place, list[0].Msg))
			continue
		}
		files[kind] = file
		s.sources[s.fset.File(file.Pos())] = sourceFile{src, len(prefix)}
	}
	if problems != nil {
		return nil, problems.sorted()[:1]
	}

	for _, d := range files[functionPart].Decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Body == nil {
			const message = "missing function body"
			return nil, s.Refuse(f.Pos(), hint.Join(message, hint.ForTypes(hint.Mistake{Message: message})))
		}
	}

	x := &syntax{imports: files[importPart].Imports, decls: files[functionPart].Decls}
	for _, stmt := range files[statementPart].Decls[0].(*ast.FuncDecl).Body.List {
		if d, ok := stmt.(*ast.DeclStmt); ok && d.Decl.(*ast.GenDecl).Tok != token.VAR {
			x.decls = append(x.decls, d.Decl)
		} else if _, empty := stmt.(*ast.EmptyStmt); !empty {
			x.statements = append(x.statements, stmt)
		}
	}
	return x, nil
}

func (e Error) sorted() Error {
	slices.SortStableFunc(e, func(a, b Problem) int {
		if a.Place.Line != b.Place.Line {
			return a.Place.Line - b.Place.Line
		}
		return a.Place.Column - b.Place.Column
	})
	return e
}

const (
	statementPart = iota
	importPart
	functionPart
	partCount
	packageClause
)

type lexeme struct {
	offset int
	tok    token.Token
	text   string
}

// split deals a cell's top-level pieces to the parts.
func split(src *Source) (parts [partCount][]byte, err error) {
	text := []byte(src.Text)
	if strings.HasPrefix(src.Text, "\ufeff") {
		copy(text, "   ")
	}
	parts[statementPart] = slices.Clone(text)
	var lexer scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	lexer.Init(file, text, nil, 0)

	var piece []lexeme // its tokens outside brackets
	for depth := 0; ; {
		pos, tok, lit := lexer.Scan()
		offset := file.Offset(pos)
		if depth == 0 {
			piece = append(piece, lexeme{offset, tok, lit})
		}
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if depth--; depth < 0 {
				return parts, Error{explainSyntax(src, src.place(offset), fmt.Sprintf("unexpected %v, with nothing to close", tok))}
			}
		}
		if tok != token.EOF && (tok != token.SEMICOLON || depth > 0) {
			continue
		}
		if kind := classify(piece); kind != statementPart {
			start, end := piece[0].offset, min(offset+1, len(text))
			blank(parts[statementPart][start:end])
			if kind != packageClause {
				if parts[kind] == nil {
					parts[kind] = blank(slices.Clone(text))
				}
				copy(parts[kind][start:end], text[start:end])
			}
		}
		if piece = piece[:0]; tok == token.EOF {
			return parts, nil
		}
	}
}

func classify(piece []lexeme) int {
	begins := func(toks ...token.Token) bool {
		return len(piece) >= len(toks) && slices.EqualFunc(piece[:len(toks)], toks, func(l lexeme, t token.Token) bool { return l.tok == t })
	}
	switch {
	case begins(token.PACKAGE, token.IDENT, token.SEMICOLON):
		return packageClause
	case begins(token.IMPORT):
		return importPart
	case begins(token.FUNC, token.IDENT), begins(token.FUNC, token.LPAREN, token.IDENT, token.LPAREN),
		begins(token.FUNC, token.LPAREN, token.IDENT, token.LBRACK, token.LPAREN):
		return functionPart
	}
	return statementPart
}

func blank(text []byte) []byte {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
	return text
}
