// Package outline says which names a cell declares and which it needs, without
// a session, and even if the cell does not compile.
package outline

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// Names is a set of identifiers.
type Names map[string]bool

// Outline is the names of one cell.
type Outline struct {
	// Declares holds the top-level names, and the receivers' types of methods.
	Declares Names
	// Needs holds the names that come from outside the cell, with Go's own and
	// those of packages. Of code that does not parse, it holds every name.
	Needs Names
	// Imports gives the declaration that imports each package, by the package's name.
	Imports map[string]string
}

var (
	magic       = regexp.MustCompile(`^%+\w+`)
	majorSuffix = regexp.MustCompile(`/v\d+$`)
	// heading finds what code that does not parse was meant to declare.
	heading = regexp.MustCompile(`(?m)^(?:\s*func\s+(\w+)|(\w+)\s*:=)`)
)

// Of outlines a cell.
func Of(code string) Outline {
	o := Outline{Declares: Names{}, Needs: Names{}, Imports: map[string]string{}}
	for _, part := range split(code) {
		part = magic.ReplaceAllString(part, "")
		if file, err := parse(part); err == nil {
			o.addNeeds(file.Decls...)
			for _, decl := range file.Decls {
				o.addDecl(decl)
			}
		} else if file, err := parse("func _() {" + part + "\n}"); err == nil {
			o.addNeeds(file.Decls...)
			o.addStatements(file.Decls[0].(*ast.FuncDecl).Body.List)
		} else {
			o.addUnparsed(part)
		}
	}
	delete(o.Declares, "_")
	delete(o.Needs, "_")
	return o
}

func parse(declarations string) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", "package p;"+declarations, 0)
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
func split(code string) (parts []string) {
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
				parts, depth, start = append(parts, code[start:offset]), 0, -1
			}
		}
	})
	if start >= 0 {
		parts = append(parts, code[start:])
	}
	return parts
}

func (o Outline) addNeeds(decls ...ast.Decl) {
	for _, decl := range decls {
		members := map[*ast.Ident]bool{}
		for node := range ast.Preorder(decl) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				members[node.Sel] = true
			case *ast.CompositeLit:
				addFieldNames(members, node)
			case *ast.FuncDecl:
				members[node.Name] = true
			case *ast.Ident:
				if node.Obj == nil && !members[node] && !o.Declares[node.Name] {
					o.Needs[node.Name] = true
				}
			}
		}
	}
}

// addFieldNames takes a literal for a struct's unless it is written as a map or an array.
func addFieldNames(to map[*ast.Ident]bool, literal *ast.CompositeLit) {
	switch literal.Type.(type) {
	case *ast.MapType, *ast.ArrayType:
		return
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			id, _ := pair.Key.(*ast.Ident)
			to[id] = true
		}
	}
}

func (o Outline) addDecl(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		o.Declares[declaredBy(decl)] = true
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			o.addSpec(spec)
		}
	}
}

// declaredBy returns a function's name, or that of a method's type.
func declaredBy(f *ast.FuncDecl) string {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return f.Name.Name
}

func (o Outline) addSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		o.Declares[spec.Name.Name] = true
	case *ast.ValueSpec:
		for _, id := range spec.Names {
			o.Declares[id.Name] = true
		}
	case *ast.ImportSpec:
		name := path.Base(majorSuffix.ReplaceAllString(strings.Trim(spec.Path.Value, "\"`"), ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		o.Imports[name] = "import " + name + " " + spec.Path.Value
	}
}

func (o Outline) addStatements(list []ast.Stmt) {
	for _, stmt := range list {
		switch stmt := stmt.(type) {
		case *ast.DeclStmt:
			o.addDecl(stmt.Decl)
		case *ast.AssignStmt:
			for _, left := range stmt.Lhs {
				if id, ok := left.(*ast.Ident); ok && stmt.Tok == token.DEFINE {
					o.Declares[id.Name] = true
				}
			}
		}
	}
}

func (o Outline) addUnparsed(code string) {
	for _, match := range heading.FindAllStringSubmatch(code, -1) {
		o.Declares[match[1]+match[2]] = true
	}
	scan(code, func(_ int, tok token.Token, literal string) {
		if tok == token.IDENT {
			o.Needs[literal] = true
		}
	})
}
