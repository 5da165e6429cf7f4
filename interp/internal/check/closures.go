package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// liftClosure lets the closure in a top-level f := func… see a constant that is
// redefined later. A constant is compiled into the code, so the body moves to a
// function that can be checked again, and the closure calls that.
func (p *plan) liftClosure(stmt ast.Stmt, first *checked, storage map[*types.Var]*Variable) {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 {
		return
	}
	target, named := assign.Lhs[0].(*ast.Ident)
	literal, ok := assign.Rhs[0].(*ast.FuncLit)
	if !named || !ok || !usesConstant(literal, first.info) || identifiers(map[string]bool{}, literal)["recover"] {
		return
	}
	// A closure keeps the variables that it was made with.
	pinned := map[string]*Variable{}
	for n := range ast.Preorder(literal) {
		id, _ := n.(*ast.Ident)
		if obj, _ := first.info.Uses[id].(*types.Var); storage[obj] != nil {
			id.Name = storage[obj].generatedName()
			pinned[id.Name] = storage[obj]
		}
	}
	owner := Tidy(target.Name)
	name := &ast.Ident{NamePos: literal.Pos(), Name: owner + "·f" + strconv.Itoa(p.nextID())}
	d := newDecl(name, &ast.FuncDecl{Name: name, Type: literal.Type, Body: literal.Body}, p.source)
	d.pinned, d.closureOf = pinned, owner
	p.add(d)
	assign.Rhs[0] = forwarder(name.Name, literal.Type)
}

func usesConstant(literal *ast.FuncLit, info *types.Info) bool {
	for n := range ast.Preorder(literal) {
		id, _ := n.(*ast.Ident)
		if c, ok := info.Uses[id].(*types.Const); ok && c.Pkg() != nil && c.Pkg().Path() == Path && c.Parent() == c.Pkg().Scope() {
			return true
		}
	}
	return false
}

// forwarder returns a function literal that calls the named function.
func forwarder(name string, signature *ast.FuncType) *ast.FuncLit {
	call := &ast.CallExpr{Fun: ast.NewIdent(name)}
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
	return &ast.FuncLit{Type: &ast.FuncType{Params: params, Results: results}, Body: &ast.BlockStmt{List: []ast.Stmt{body}}}
}
