package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file follows the compiler where go/ssa evaluates in another order.

// span is the extent of a statement, or of the expression that heads one.
type span struct{ start, end token.Pos }

// statementsOfCalls maps the opening parenthesis of each call in a function to its statement.
func statementsOfCalls(fn *ssa.Function) map[token.Pos]span {
	spans := map[token.Pos]span{}
	if fn.Syntax() == nil {
		return spans
	}
	ast.PreorderStack(fn.Syntax(), nil, func(n ast.Node, stack []ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			whole := n
			for _, outer := range slices.Backward(stack) {
				switch outer.(type) {
				case ast.Expr, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
					if outer.Pos().IsValid() && outer.End() > whole.Pos() {
						whole = outer
					}
					continue
				}
				break
			}
			spans[call.Lparen] = span{whole.Pos(), whole.End()}
		}
		_, literal := n.(*ast.FuncLit)
		return !literal || n == fn.Syntax()
	})
	return spans
}

// followsCall reports whether a waiting value is evaluated after the call being
// lowered. The language leaves that open, and the compiler makes all of a
// statement's calls first: x + f() sees what f did to x.
func (b *builder) followsCall(v ssa.Value) bool {
	e, in := b.values[v], b.statement
	outside := func(pos token.Pos) bool { return pos < in.start || pos >= in.end }
	if slices.ContainsFunc(e.loads, outside) || slices.ContainsFunc(e.faults, outside) || e.reads && e.loads == nil {
		return false
	}
	// It copies a whole variable for an interface at once, though.
	_, boxed := (*v.Referrers())[0].(*ssa.MakeInterface)
	switch v.Type().Underlying().(type) {
	case *types.Struct, *types.Array:
		return !boxed
	}
	return true
}

// countArrayRanges turns a range over the indices of an array into one over its
// length. Go does not evaluate the array, but go/ssa does.
func countArrayRanges(file *ast.File, info *types.Info) {
	for n := range ast.Preorder(file) {
		loop, ok := n.(*ast.RangeStmt)
		if !ok || loop.Value != nil && !isBlank(loop.Value) {
			continue
		}
		array, ok := info.TypeOf(loop.X).Underlying().(*types.Array)
		if ok && !callsOrReceives(loop.X, info) {
			length, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, fmt.Sprintf("int(%d)", array.Len()))
			info.Types[ast.Unparen(loop.X)] = length
		}
	}
}

func callsOrReceives(e ast.Expr, info *types.Info) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() && info.Types[call].Value == nil {
			return true
		}
		if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
			return true
		}
	}
	return false
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}
