package check

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// Draft is a cell that is still being typed. It is read as far as its errors
// allow, and leaves no trace in the session.
type Draft struct {
	// Mistake is the offset of the first syntax error, or -1.
	Mistake int
	// Package and Info are set by [Scope.CheckDraft].
	Package *types.Package
	Info    *types.Info

	fset  *token.FileSet
	parts [partCount]*ast.File
	text  string
}

const draftPrefix = "package main;func _(){"

// ParseDraft parses a cell.
func ParseDraft(text string) *Draft {
	d := &Draft{Mistake: -1, fset: token.NewFileSet(), text: text}
	note := func(offset int) {
		if offset = min(offset, len(text)); d.Mistake < 0 || offset < d.Mistake {
			d.Mistake = offset
		}
	}
	parts, err := split(&Source{Text: text})
	if problems := Error(nil); errors.As(err, &problems) {
		note(problems[0].Place.offsetIn(text))
	}
	for kind, part := range parts {
		// The prefixes are equally long, so that every part has the same offsets.
		source := draftPrefix + string(part) + "\n}"
		if kind != statementPart {
			source = "package main;         " + string(part)
		}
		d.parts[kind], err = parser.ParseFile(d.fset, "", source, parser.SkipObjectResolution|parser.AllErrors)
		if list := (scanner.ErrorList)(nil); errors.As(err, &list) {
			note(list[0].Pos.Offset - len(draftPrefix))
		}
	}
	return d
}

func (p Place) offsetIn(text string) (offset int) {
	for line := 1; line < p.Line; offset++ {
		if text[offset] == '\n' {
			line++
		}
	}
	return offset + p.Column - 1
}

// Offset converts a position in the draft to an offset in its text.
func (d *Draft) Offset(pos token.Pos) int { return d.fset.Position(pos).Offset - len(draftPrefix) }

// PathTo returns the identifier that starts at an offset, and then the nodes
// around it from the inside out. It is nil if the parser found none there.
func (d *Draft) PathTo(offset int) (path []ast.Node) {
	for _, part := range d.parts {
		for _, decl := range part.Decls {
			ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
				if id, ok := n.(*ast.Ident); ok && path == nil && d.Offset(id.Pos()) == offset {
					path = append(slices.Clone(stack), n)
					slices.Reverse(path)
				}
				return path == nil
			})
		}
	}
	return path
}

// CheckDraft finds what types it can in a draft.
func (s *Scope) CheckDraft(d *Draft) {
	file := &ast.File{Name: ast.NewIdent("main")}
	d.parts[statementPart].Decls = append(d.parts[statementPart].Decls, liftDeclarations(d.body())...)
	for _, kind := range []int{importPart, functionPart, statementPart} {
		file.Decls = append(file.Decls, d.parts[kind].Decls...)
	}
	mentioned, own := identifiers(map[string]bool{}, file), declaredIn(file)
	detachMethods(file, own)

	// The cell's variables are known only after one run. Its functions see them in a second.
	var variables map[string]types.Type
	for range 2 {
		d.Package = types.NewPackage(Path, "main")
		d.Info = &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}
		for name := range mentioned {
			obj := s.Object(name)
			if t := variables[name]; t != nil && obj == nil {
				obj = types.NewVar(token.NoPos, d.Package, name, t)
			}
			if imported, ok := obj.(*types.PkgName); ok {
				obj = types.NewPkgName(token.NoPos, d.Package, name, imported.Imported())
			}
			if obj != nil && !own[name] {
				d.Package.Scope().Insert(obj)
			}
		}
		config := types.Config{Importer: s.library, Error: func(error) {}}
		_ = types.NewChecker(&config, d.fset, d.Package, d.Info).Files([]*ast.File{file}) // errors are expected
		if len(d.parts[functionPart].Decls) == 0 {
			return
		}
		variables = d.Variables()
	}
}

// liftDeclarations takes types and constants out of the statements, as they are
// when the cell runs, and lets the rest redeclare their variables.
func liftDeclarations(body *ast.BlockStmt) (lifted []ast.Decl) {
	body.List = slices.DeleteFunc(body.List, func(stmt ast.Stmt) bool {
		decl, ok := stmt.(*ast.DeclStmt)
		if !ok {
			return false
		}
		group, ok := decl.Decl.(*ast.GenDecl)
		if ok && group.Tok != token.VAR {
			lifted = append(lifted, group)
		}
		return !ok || group.Tok != token.VAR
	})
	body.List = nest(body.List, nil)
	return lifted
}

// detachMethods makes functions of the methods of earlier cells' types, to
// which go/types cannot add.
func detachMethods(file *ast.File, own map[string]bool) {
	for i, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv.NumFields() == 0 {
			continue
		}
		var names []*ast.Ident // the type's, and then its parameters'
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				names = append(names, &ast.Ident{NamePos: id.NamePos, Name: id.Name})
			}
		}
		if len(names) == 0 || own[names[0].Name] {
			continue
		}
		if len(names) > 1 {
			fn.Type.TypeParams = &ast.FieldList{List: []*ast.Field{{Names: names[1:], Type: ast.NewIdent("any")}}}
		}
		fn.Type.Params.List = append(fn.Recv.List, fn.Type.Params.List...)
		fn.Recv, fn.Name.Name = nil, fn.Name.Name+"·"+strconv.Itoa(i)
	}
}

// Variables returns the types of the variables that the draft's top-level statements define.
func (d *Draft) Variables() map[string]types.Type {
	variables := map[string]types.Type{}
	var visit func(block *ast.BlockStmt)
	visit = func(block *ast.BlockStmt) {
		for _, stmt := range block.List {
			if nested, ok := stmt.(*ast.BlockStmt); ok && !nested.Lbrace.IsValid() {
				visit(nested)
			}
			for _, id := range definedBy(stmt) {
				if obj := d.Info.Defs[id]; obj != nil {
					variables[id.Name] = obj.Type()
				}
			}
		}
	}
	visit(d.body())
	return variables
}

// body holds the statements. Even a broken file begins with draftPrefix's function.
func (d *Draft) body() *ast.BlockStmt { return d.parts[statementPart].Decls[0].(*ast.FuncDecl).Body }

// declaredIn returns the names that a file declares, which hide the session's.
func declaredIn(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
			names[fn.Name.Name] = true
		}
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names[spec.Name.Name] = true
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names[id.Name] = true
				}
			}
		}
	}
	return names
}

// Object returns what a name means in the session, as an object, or nil.
func (s *Scope) Object(name string) types.Object {
	variable, object, path := s.Lookup(name)
	switch {
	case variable != nil:
		return types.NewVar(s.names[name].pos, types.NewPackage(Path, "main"), name, variable.Type)
	case path != "":
		if pkg, err := s.library.Import(path); err == nil {
			return types.NewPkgName(token.NoPos, Hooks, name, pkg)
		}
	}
	return object
}

// Origin returns the text of the cell that declares obj, and the offset of its
// name there. The object may be the draft's own.
func (s *Scope) Origin(obj types.Object, d *Draft) (text string, offset int, ok bool) {
	if obj.Pkg() == nil || obj.Pkg().Path() != Path || !obj.Pos().IsValid() {
		return "", 0, false
	}
	for _, defined := range d.Info.Defs {
		if defined == obj {
			return d.text, d.Offset(obj.Pos()), true
		}
	}
	file := s.fset.File(obj.Pos())
	in, ok := s.sources[file]
	if !ok {
		return "", 0, false
	}
	offset = file.Offset(obj.Pos()) - in.prefix
	return in.source.Text, offset, offset >= 0 && offset <= len(in.source.Text)
}
