package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strconv"
)

// closure is the giving of a lifted function literal to a variable.
type closure struct {
	variable *Variable
	body     string // the function's name
}

// declaredClosures yields the function literals that a top-level statement gives to variables, as in f := func….
func declaredClosures(stmt ast.Stmt) iter.Seq2[*ast.Ident, *ast.Expr] {
	nodes := []ast.Node{stmt}
	if d, ok := stmt.(*ast.DeclStmt); ok {
		for _, spec := range d.Decl.(*ast.GenDecl).Specs {
			nodes = append(nodes, spec)
		}
	}
	return func(yield func(*ast.Ident, *ast.Expr) bool) {
		for _, node := range nodes {
			targets, values := assignment(node)
			for i := range values {
				target, named := targets[i].(*ast.Ident)
				if _, isLiteral := values[i].(*ast.FuncLit); named && isLiteral && !yield(target, &values[i]) {
					return
				}
			}
		}
	}
}

// liftClosures lets the closure in a top-level f := func… follow redefinitions.
// Its body moves to a function that can be checked again, and the closure calls that.
func (p *plan) liftClosures(stmt ast.Stmt, first *checked, storage map[*types.Var]*Variable) (lifted []closure) {
	for target, value := range declaredClosures(stmt) {
		obj, _ := first.info.ObjectOf(target).(*types.Var)
		literal, owner := (*value).(*ast.FuncLit), storage[obj]
		if body, remade := p.forwarders[literal]; remade {
			lifted = append(lifted, closure{owner, body})
			continue
		}
		if owner == nil || !canLift(literal, owner, first) {
			continue
		}
		name := &ast.Ident{NamePos: literal.Pos(), Name: owner.Name + "·f" + strconv.Itoa(p.nextID())}
		d := newDecl(name, &ast.FuncDecl{Name: name, Type: literal.Type, Body: literal.Body}, p.source)
		d.closureOf, d.captures = owner.Name, map[*ast.Ident]*Variable{}
		for n := range ast.Preorder(literal) {
			id, _ := n.(*ast.Ident)
			// One that holds a function goes by its name, as a function does.
			if obj, _ := first.info.Uses[id].(*types.Var); storage[obj] != nil && (!holdsFunction(storage[obj]) || id.Name != storage[obj].Name) {
				d.captures[id], d.mentions[storage[obj].Name] = storage[obj], true
			}
		}
		p.add(d)
		*value = p.forwarder(d)
		lifted = append(lifted, closure{owner, name.Name})
	}
	return lifted
}

// canLift reports whether a literal has something to follow, and would mean the same as a function.
func canLift(literal *ast.FuncLit, owner *Variable, first *checked) (usesSession bool) {
	recovers := false
	ast.PreorderStack(literal.Body, nil, func(n ast.Node, _ []ast.Node) bool {
		id, _ := n.(*ast.Ident)
		recovers = recovers || first.info.Uses[id] == types.Universe.Lookup("recover")
		_, nested := n.(*ast.FuncLit)
		return !nested
	})
	for n := range ast.Preorder(literal) {
		id, _ := n.(*ast.Ident)
		obj := first.info.Uses[id]
		if _, isVar := obj.(*types.Var); obj != nil && !isVar && id.Name == owner.Name && isTopLevel(obj, id.Name, first.pkg) {
			return false // it wraps the function whose name it takes
		}
		_, isPackage := obj.(*types.PkgName)
		if obj != nil && !isPackage && obj.Pkg() != nil && obj.Pkg().Path() == Path {
			usesSession = usesSession || obj.Pos() < literal.Pos() || obj.Pos() > literal.End()
		}
	}
	return usesSession && !recovers
}

// pinCaptures lets a closure keep the variables that it was made with, until a constant or a function takes the name of one.
func (p *plan) pinCaptures(d *decl) {
	d.captures = maps.Clone(d.captures)
	for id, v := range d.captures {
		if now, declared := p.declared[v.Name]; declared && d.source != p.source && !p.program && (now == nil || now.function() != nil) {
			id.Name = v.Name
			delete(d.captures, id)
		} else {
			id.Name = v.generatedName()
			p.variables[id.Name] = v
		}
	}
}

// remakeClosures declares again each variable whose closure has a redefined type
// in its signature. It reports whether there was one.
func (p *plan) remakeClosures(c *checked) (found bool) {
	for _, d := range p.decls {
		v := p.names[d.closureOf].variableOrNil()
		_, taken := p.declared[d.closureOf]
		body, ok := c.pkg.Scope().Lookup(d.name).(*types.Func)
		if v == nil || v.body != d.name || taken || !ok || p.program || p.timed || slices.Contains(slices.Collect(maps.Values(p.forwarders)), d.name) {
			continue
		}
		if _, plain := v.Type.(*types.Signature); plain && p.Key(v.Type) != p.Key(body.Type()) {
			remake := &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(v.Name)}, Tok: token.DEFINE, Rhs: []ast.Expr{p.forwarder(d)}}
			p.statements, found = slices.Insert(p.statements, 0, ast.Stmt(remake)), true
		}
	}
	return found
}

// noteStores finds the variables that may be given something other than a lifted closure.
func (p *plan) noteStores(c *Cell) {
	c.stored = map[*Variable]bool{}
	note := func(target ast.Expr) {
		id, _ := target.(*ast.Ident)
		if obj, ok := c.Info.Uses[id].(*types.Var); ok && holdsFunction(c.Variables[obj]) {
			c.stored[c.Variables[obj]] = true
		}
	}
	for n := range ast.Preorder(c.File) {
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND {
			note(address.X)
		}
		if assign, ok := n.(*ast.AssignStmt); ok {
			for i, target := range assign.Lhs {
				if literal, _ := assign.Rhs[min(i, len(assign.Rhs)-1)].(*ast.FuncLit); p.forwarders[literal] == "" {
					note(target)
				}
			}
		}
	}
}

// hold records that a variable has been given its closure, and stops following the last of that name.
func (s *Scope) hold(given closure, c *Cell) (forgotten []Rebinding) {
	if name := given.variable.Name; s.lifted[name] != given.body {
		if old := s.lifted[name]; old != "" {
			s.bind(old, new(binding))
			delete(s.names, old)
			forgotten = []Rebinding{{Name: old, Forgotten: true}}
		}
		s.lifted[name] = given.body
	}
	if !c.stored[given.variable] {
		given.variable.body = given.body
	}
	return forgotten
}

// forwarder returns a function literal that calls a lifted body.
func (p *plan) forwarder(d *decl) *ast.FuncLit {
	call, signature := &ast.CallExpr{Fun: ast.NewIdent(d.name)}, d.function().Type
	params, results := new(ast.FieldList), new(ast.FieldList)
	for _, f := range signature.Params.List {
		for range max(1, len(f.Names)) {
			param := "·a" + strconv.Itoa(len(params.List))
			params.List = append(params.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(param)}, Type: f.Type})
			call.Args = append(call.Args, ast.NewIdent(param))
		}
		if _, variadic := f.Type.(*ast.Ellipsis); variadic {
			call.Ellipsis = token.Pos(1)
		}
	}
	var body ast.Stmt = &ast.ExprStmt{X: call}
	if signature.Results.NumFields() > 0 {
		body = &ast.ReturnStmt{Results: []ast.Expr{call}}
		for _, f := range signature.Results.List {
			for range max(1, len(f.Names)) {
				results.List = append(results.List, &ast.Field{Type: f.Type})
			}
		}
	}
	literal := &ast.FuncLit{Type: &ast.FuncType{Params: params, Results: results}, Body: &ast.BlockStmt{List: []ast.Stmt{body}}}
	p.forwarders[literal] = d.name
	return literal
}
