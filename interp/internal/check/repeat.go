package check

import (
	"go/ast"
	"go/token"
	"go/types"
)

// repeated returns the statements inside the loops of a timed cell, where their
// variables are local:
//
//	for ·n := ·batch(); ·n > 0; ·n = ·batch() {
//		for range ·n { statements }
//	}
func (p *plan) repeated(first *checked) []ast.Stmt {
	if len(p.statements) > 0 {
		p.keepValue(p.statements[len(p.statements)-1], first)
	}
	count := func() ast.Expr { return ast.NewIdent("·n") }
	nextBatch := func(tok token.Token) ast.Stmt {
		return &ast.AssignStmt{Lhs: []ast.Expr{count()}, Tok: tok, Rhs: []ast.Expr{&ast.CallExpr{Fun: ast.NewIdent(BatchFunc)}}}
	}
	return []ast.Stmt{&ast.ForStmt{
		Init: nextBatch(token.DEFINE),
		Cond: &ast.BinaryExpr{X: count(), Op: token.GTR, Y: intLiteral(0)},
		Post: nextBatch(token.ASSIGN),
		Body: &ast.BlockStmt{List: []ast.Stmt{&ast.RangeStmt{X: count(), Body: first.body}}},
	}}
}

// keepValue stores what the last statement computes in a variable of the
// session's, or else the compiler could leave the work out.
func (p *plan) keepValue(last ast.Stmt, first *checked) {
	block := first.body
	for block.List[len(block.List)-1] != last {
		block = block.List[len(block.List)-1].(*ast.BlockStmt) // opened by nest
	}
	var value ast.Expr
	var t types.Type
	if stmt, ok := last.(*ast.ExprStmt); ok {
		value, t = stmt.X, first.info.TypeOf(stmt.X)
		if _, several := t.(*types.Tuple); several || t == nil || endsInError(t) || first.info.Types[value].IsNil() {
			return
		}
		block.List = block.List[: len(block.List)-1 : len(block.List)-1]
	} else if names := definedBy(last); len(names) > 0 {
		value, t = ast.NewIdent(names[0].Name), first.info.TypeOf(names[0])
	} else {
		return
	}
	const sink = "·sink"
	p.variables[sink] = p.variableFor(sink, types.Default(t), nil)
	block.List = append(block.List, &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(sink)}, Tok: token.ASSIGN, Rhs: []ast.Expr{value}})
}
