// Package outline says which names a cell declares and which it needs, without
// a session, and even if the cell does not compile.
package outline

import (
	"go/ast"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// Names is a set of identifiers. That of a method or a field starts with a dot.
type Names map[string]bool

// Outline is the names of one cell.
type Outline struct {
	// Declares holds the top-level names, and the methods.
	Declares Names
	// Needs holds the names that come from outside the cell, with Go's own and
	// those of packages. Of code that does not parse, it holds every name.
	Needs Names
	// Imports gives the declaration that imports each package, by the package's name.
	Imports map[string]string
}

// IsMember reports whether a name is that of a method or a field.
func IsMember(name string) bool { return strings.HasPrefix(name, ".") }

var (
	majorSuffix = regexp.MustCompile(`/v\d+$`)
	// heading finds what code that does not parse was meant to declare.
	heading = regexp.MustCompile(`(?m)^(?:\s*func\s+(\w+)|(\w+)\s*:=)`)
)

// Of outlines a cell.
func Of(code string) Outline {
	o := Outline{Declares: Names{}, Needs: Names{}, Imports: map[string]string{}}
	for _, p := range split(code) {
		if p.file == nil {
			o.addUnparsed(p.text)
			continue
		}
		for id, member := range identifiers(p.file) {
			if name := id.Name; member {
				o.Needs["."+name] = true
			} else if id.Obj == nil && !o.Declares[name] {
				o.Needs[name] = true
			}
		}
		for _, decl := range p.file.Decls {
			o.addDecl(decl)
		}
		o.addStatements(p.statements)
	}
	delete(o.Declares, "_")
	delete(o.Needs, "_")
	return o
}

// Rename replaces names throughout a cell, but not those of methods and fields.
// Code that does not parse stays as it is.
func Rename(code string, newNames map[string]string) string {
	var renamed strings.Builder
	copied := 0
	for _, p := range split(code) {
		if p.file == nil {
			continue
		}
		for id, member := range identifiers(p.file) {
			if at := p.shift + int(id.Pos()); !member && id.Name != "_" && newNames[id.Name] != "" {
				renamed.WriteString(code[copied:at] + newNames[id.Name])
				copied = at + len(id.Name)
			}
		}
	}
	return renamed.String() + code[copied:]
}

func (o Outline) addDecl(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil {
			o.Declares["."+decl.Name.Name] = true
		} else {
			o.Declares[decl.Name.Name] = true
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			o.addSpec(spec)
		}
	}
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
