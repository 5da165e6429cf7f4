package outline

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"regexp"
)

// part is a top-level declaration or statement of a cell.
type part struct {
	text string
	// file is nil if the text does not parse. Statements stand in a function named _.
	file       *ast.File
	statements []ast.Stmt
	shift      int // turns a position in the file into an offset in the cell
}

var magic = regexp.MustCompile(`^%+\w+`)

func parsePart(text string, offset int) part {
	skipped := len(magic.FindString(text))
	p := part{text: text[skipped:]}
	for _, frame := range [][2]string{{"package _;", ""}, {"package _;func _() {", "\n}"}} {
		file, err := parser.ParseFile(token.NewFileSet(), "", frame[0]+p.text+frame[1], 0)
		if err != nil {
			continue
		}
		p.file, p.shift = file, offset+skipped-len(frame[0])-int(file.FileStart)
		if frame[1] != "" {
			p.statements = file.Decls[0].(*ast.FuncDecl).Body.List
		}
		break
	}
	return p
}

// scan calls visit with each token and its offset.
func scan(code string, visit func(offset int, tok token.Token, literal string)) {
	var lexer scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	lexer.Init(file, []byte(code), nil, 0)
	for pos, tok, literal := lexer.Scan(); tok != token.EOF; pos, tok, literal = lexer.Scan() {
		visit(file.Offset(pos), tok, literal)
	}
}

// split cuts a cell wherever a line ends a top-level declaration or statement.
func split(code string) (parts []part) {
	depth, start := 0, -1
	scan(code, func(offset int, tok token.Token, literal string) {
		if start < 0 {
			start = offset
		}
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.SEMICOLON:
			if depth <= 0 && literal == "\n" {
				parts, depth, start = append(parts, parsePart(code[start:offset], start)), 0, -1
			}
		}
	})
	if start >= 0 {
		parts = append(parts, parsePart(code[start:], start))
	}
	return parts
}

// identifiers yields a file's identifiers in order, and whether each names a method or a field.
func identifiers(file *ast.File) iter.Seq2[*ast.Ident, bool] {
	return func(yield func(*ast.Ident, bool) bool) {
		members := map[ast.Expr]bool{}
		for node := range ast.Preorder(file) {
			for _, member := range membersIn(node) {
				members[member] = true
			}
			if id, ok := node.(*ast.Ident); ok && !yield(id, members[id]) {
				return
			}
		}
	}
}

// membersIn takes a literal for a struct's unless it is written as a map or an array.
func membersIn(node ast.Node) (members []ast.Expr) {
	fields := new(ast.FieldList)
	switch node := node.(type) {
	case *ast.SelectorExpr:
		return []ast.Expr{node.Sel}
	case *ast.FuncDecl:
		if node.Recv != nil {
			return []ast.Expr{node.Name}
		}
	case *ast.StructType:
		fields = node.Fields
	case *ast.InterfaceType:
		fields = node.Methods
	case *ast.CompositeLit:
		switch node.Type.(type) {
		case *ast.MapType, *ast.ArrayType:
			return nil
		}
		for _, element := range node.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				members = append(members, pair.Key)
			}
		}
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			members = append(members, name)
		}
	}
	return members
}
