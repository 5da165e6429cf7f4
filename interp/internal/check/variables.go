package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

func unlabeled(stmt ast.Stmt) ast.Stmt {
	for {
		labeled, ok := stmt.(*ast.LabeledStmt)
		if !ok {
			return stmt
		}
		stmt = labeled.Stmt
	}
}

// definedBy returns the names that a top-level statement gives to variables.
func definedBy(stmt ast.Stmt) (names []*ast.Ident) {
	switch stmt := unlabeled(stmt).(type) {
	case *ast.AssignStmt:
		for _, lhs := range stmt.Lhs {
			if id, ok := lhs.(*ast.Ident); ok && stmt.Tok == token.DEFINE {
				names = append(names, id)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				names = append(names, spec.Names...)
			}
		}
	}
	return slices.DeleteFunc(names, func(id *ast.Ident) bool { return id.Name == "_" })
}

// redeclaredVariable refuses a constant, type or function that follows a variable
// of the same name. It is in scope from the top of the cell, so the variable would hide it.
func (p *plan) redeclaredVariable() error {
	defined := map[string]Place{}
	for _, stmt := range slices.Backward(p.statements) {
		for _, id := range definedBy(stmt) {
			if _, clashes := p.declared[id.Name]; clashes {
				defined[id.Name], _ = p.Locate(id.Pos())
			}
		}
	}
	var names []*ast.Ident
	for _, d := range p.values {
		names = append(names, definedBy(&ast.DeclStmt{Decl: d})...)
	}
	for _, d := range p.decls {
		if d.source == p.source && d.receiver == "" {
			names = append(names, &ast.Ident{NamePos: d.node.Pos(), Name: d.name})
		}
	}
	for _, id := range names {
		if variable, clashes := defined[id.Name]; clashes {
			if place, _ := p.Locate(id.Pos()); place.Line > variable.Line {
				return p.Refuse(id.Pos(), id.Name+" redeclared in this cell")
			}
		}
	}
	return nil
}

// nest opens a block wherever a statement redeclares a variable, so that the
// new one hides the old. A := that Go itself accepts keeps Go's meaning.
func nest(statements []ast.Stmt, redeclaring map[ast.Stmt]bool) []ast.Stmt {
	outer := new(ast.BlockStmt)
	block, inBlock := outer, map[string]bool{}
	for _, stmt := range statements {
		names, old := definedBy(stmt), 0
		for _, id := range names {
			if inBlock[id.Name] {
				old++
			}
		}
		_, isVar := unlabeled(stmt).(*ast.DeclStmt)
		if old > 0 && (isVar || old == len(names) || redeclaring[stmt]) {
			inner := new(ast.BlockStmt)
			block.List = append(block.List, inner)
			block, inBlock = inner, map[string]bool{}
		}
		for _, id := range names {
			inBlock[id.Name] = true
		}
		block.List = append(block.List, stmt)
	}
	return outer.List
}

// redeclare marks each := of several names that fails as Go reads it, to be
// tried with all of its variables new. It reports whether there was one.
func (p *plan) redeclare(errs []types.Error, redeclaring map[ast.Stmt]bool) (found bool) {
	for _, stmt := range p.statements {
		fails := func(e types.Error) bool { return stmt.Pos() <= e.Pos && e.Pos < stmt.End() }
		if !redeclaring[stmt] && len(definedBy(stmt)) > 1 && slices.ContainsFunc(errs, fails) {
			redeclaring[stmt], found = true, true
		}
	}
	return found
}

// hoistVariables makes the statements' variables the session's, and returns
// statements that assign to them where the old ones declared them.
func (p *plan) hoistVariables(first *checked, cell *Cell) (body []ast.Stmt) {
	storage, last := first.variables, map[string]*Variable{}
	introduced := make([][]*Variable, len(p.statements))
	for i, stmt := range p.statements {
		for _, id := range definedBy(stmt) {
			obj, ok := first.info.Defs[id].(*types.Var)
			if !ok {
				continue
			}
			old := last[id.Name]
			if old == nil && p.imports[id.Name] == nil {
				old = p.names[id.Name].variableOrNil()
			}
			v := p.variableFor(id.Name, obj.Type(), old)
			if v != old {
				v.wraps = refersTo(stmt, id.Name, first)
			}
			cell.positions[v] = id.Pos()
			storage[obj], last[id.Name], introduced[i] = v, v, append(introduced[i], v)
		}
	}
	p.rename(first, storage, last)

	for i, stmt := range p.statements {
		if i == len(p.statements)-1 {
			stmt = p.show(stmt, first.info)
		}
		closures := p.liftClosures(stmt, first, storage)
		body = append(body, asAssignment(stmt))
		if introduced[i] != nil || closures != nil {
			body = append(body, callStmt(DefinedFunc, intLiteral(len(cell.Steps))))
			cell.Steps, cell.closures = append(cell.Steps, introduced[i]), append(cell.closures, closures)
		}
	}
	return body
}

// refersTo reports whether a statement uses what a name meant before it.
func refersTo(stmt ast.Stmt, name string, c *checked) bool {
	for n := range ast.Preorder(stmt) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			if obj := c.info.Uses[id]; obj != nil && (obj.Pos() < stmt.Pos() || obj.Pos() > stmt.End()) {
				return true
			}
		}
	}
	return false
}

// rename gives each variable and package in the statements a name that means
// the same at package level. The last variable of a name keeps that name, so
// that the cell's functions see it, unless the name is needed for something else.
func (p *plan) rename(first *checked, storage map[*types.Var]*Variable, last map[string]*Variable) {
	var idents []*ast.Ident
	taken := map[string]bool{}
	for n := range ast.Preorder(first.body) {
		if id, ok := n.(*ast.Ident); ok {
			idents = append(idents, id)
			obj := first.info.Uses[id]
			if v, _ := obj.(*types.Var); obj != nil && storage[v] == nil &&
				(obj.Parent() == types.Universe || first.pkg.Scope().Lookup(id.Name) == obj) {
				taken[id.Name] = true
			}
		}
	}
	for name, v := range last {
		if _, declared := p.declared[name]; declared || p.functionsNeed(name, v) {
			taken[name] = true
		}
	}
	for _, id := range idents {
		switch obj := first.info.ObjectOf(id).(type) {
		case *types.PkgName:
			id.Name = p.alias(obj)
		case *types.Var:
			v := storage[obj]
			if v == nil {
				continue
			}
			if newest := last[v.Name]; newest != nil && (newest != v || taken[v.Name]) {
				id.Name = v.generatedName()
			}
			p.variables[id.Name] = v
		}
	}
}

// functionsNeed reports whether the functions being checked use a name as the
// type, package or function that a new variable is about to hide.
func (p *plan) functionsNeed(name string, v *Variable) bool {
	b := p.meaning(name)
	if b == nil {
		b = &binding{object: types.Universe.Lookup(name)}
	}
	_, isType := b.object.(*types.TypeName)
	_, callable := v.Type.Underlying().(*types.Signature)
	isName := func(e ast.Expr) bool { id, ok := e.(*ast.Ident); return ok && id.Name == name }
	for _, d := range p.decls {
		if !d.mentions[name] {
			continue
		}
		if isType {
			return true
		}
		for n := range ast.Preorder(d.node) {
			if call, ok := n.(*ast.CallExpr); ok && isName(call.Fun) && b.object != nil && !callable {
				return true
			}
			if sel, ok := n.(*ast.SelectorExpr); ok && isName(sel.X) && b.path != "" {
				if member, _, _ := types.LookupFieldOrMethod(v.Type, true, nil, sel.Sel.Name); member == nil {
					return true
				}
			}
		}
	}
	return false
}

// asAssignment turns a declaration of variables into an assignment to them.
func asAssignment(stmt ast.Stmt) ast.Stmt {
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		stmt.Stmt = asAssignment(stmt.Stmt)
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE {
			stmt.Tok = token.ASSIGN
		}
	case *ast.DeclStmt:
		block := new(ast.BlockStmt)
		for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				block.List = append(block.List, assignSpec(spec))
			}
		}
		return block
	}
	return stmt
}

func assignSpec(spec *ast.ValueSpec) ast.Stmt {
	assign := &ast.AssignStmt{TokPos: spec.Pos(), Tok: token.ASSIGN, Rhs: spec.Values}
	for _, name := range spec.Names {
		assign.Lhs = append(assign.Lhs, name)
		if len(spec.Values) == 0 {
			assign.Rhs = append(assign.Rhs, ast.NewIdent("·zero"))
		}
	}
	if spec.Type == nil {
		return assign
	}
	// The typed declaration stays, since it says what a blank name's value converts to.
	typed := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("·zero")}, Type: spec.Type}
	if len(spec.Values) > 0 {
		typed.Names, typed.Values, assign.Rhs = nil, spec.Values, nil
		for i := range spec.Names {
			temporary := "·v" + strconv.Itoa(i)
			typed.Names, assign.Rhs = append(typed.Names, ast.NewIdent(temporary)), append(assign.Rhs, ast.NewIdent(temporary))
		}
	}
	return &ast.BlockStmt{List: []ast.Stmt{&ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{typed}}}, assign}}
}

// isShown reports whether an error only says that the last expression is not used.
func (p *plan) isShown(e types.Error) bool {
	if len(p.statements) == 0 || !strings.HasSuffix(e.Msg, " is not used") {
		return false
	}
	last, ok := p.statements[len(p.statements)-1].(*ast.ExprStmt)
	return ok && (e.Pos == last.Pos() || e.Pos == ast.Unparen(last.X).Pos() || isOperatorOf(last.X, e.Pos))
}

func isOperatorOf(e ast.Expr, pos token.Pos) bool {
	binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && binary.OpPos == pos
}

// show makes the last statement show its value, if it has one worth showing.
func (p *plan) show(stmt ast.Stmt, info *types.Info) ast.Stmt {
	last, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return stmt
	}
	tv := info.Types[last.X]
	call, _ := ast.Unparen(last.X).(*ast.CallExpr)
	if tv.IsVoid() || call != nil && p.onlyCounts(call, info) {
		return stmt
	}
	if tv.Value != nil && tv.Value.Kind() == constant.Int {
		// It may be too large for any type.
		if _, fits := constant.Int64Val(tv.Value); !fits && tv.Type == types.Typ[types.UntypedInt] {
			return callStmt(ShowFunc, &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(tv.Value.ExactString())})
		}
	}
	hook := ShowFunc
	if endsInError(tv.Type) {
		hook = ShowResultFunc
	}
	return &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent(hook), Lparen: last.Pos(), Args: []ast.Expr{last.X}}}
}
