package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

var errorType = types.Universe.Lookup("error").Type()

func endsInError(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		t = tuple.At(tuple.Len() - 1).Type()
	}
	return t != nil && types.Identical(t, errorType)
}

// isPrint reports whether a call's result is only a count of the bytes that it wrote.
func isPrint(call *ast.CallExpr, info *types.Info) bool {
	fn, ok := typeutil.Callee(info, call).(*types.Func)
	if !ok || fn.Signature().Results().Len() != 2 || !endsInError(fn.Signature().Results()) {
		return false
	}
	return slices.ContainsFunc([]string{"Print", "Fprint", "Write"}, func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) })
}

// canFail reports whether an expression is a call whose error means that it failed.
func canFail(e ast.Expr, info *types.Info) (*ast.CallExpr, bool) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !endsInError(info.TypeOf(call)) || !info.Types[call.Fun].IsValue() {
		return nil, false
	}
	fn, ok := typeutil.Callee(info, call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return call, true
	}
	onlyBuilds := fn.Pkg().Path() == "errors" || fn.Pkg().Path() == "context" ||
		slices.Contains([]string{"Errorf", "Unwrap", "NewSyscallError"}, fn.Name())
	return call, !onlyBuilds
}

// unreadErrors finds the calls in the statements whose error nothing there
// looks at. Each comes with the top-level variable that takes it, or "".
func (p *plan) unreadErrors(c *checked) map[token.Pos]string {
	unread := map[token.Pos]string{}
	topLevel := map[types.Object]bool{}
	for _, stmt := range p.statements {
		for _, id := range definedBy(stmt) {
			topLevel[c.info.ObjectOf(id)] = true
		}
	}
	escaping := escapingVariables(c)
	for _, block := range cfg.New(c.body, func(*ast.CallExpr) bool { return true }).Blocks {
		for i, node := range block.Nodes {
			if stmt, ok := node.(*ast.ExprStmt); ok {
				if call, ok := canFail(stmt.X, c.info); ok {
					unread[call.Lparen] = ""
				}
			}
			targets, values := assignment(node)
			if len(values) != 1 {
				continue
			}
			call, fallible := canFail(values[0], c.info)
			id, named := targets[len(targets)-1].(*ast.Ident)
			if !fallible || !named || id.Name == "_" || len(targets) == 1 && id.Name != "err" {
				continue
			}
			obj := c.info.ObjectOf(id)
			if escaping[obj] || isRead(c.info, obj, block, i+1, map[*cfg.Block]bool{}) {
				continue
			}
			unread[call.Lparen] = ""
			if topLevel[obj] || obj.Parent() == c.pkg.Scope() {
				unread[call.Lparen] = id.Name
			}
		}
	}
	return unread
}

// stillUnread leaves out the errors that a function can look at.
func (p *plan) stillUnread(unread map[token.Pos]string) map[token.Pos]bool {
	calls := map[token.Pos]bool{}
	for pos, name := range unread {
		reads := func(d *decl) bool { return d.uses[name].variable != nil }
		calls[pos] = !slices.ContainsFunc(p.decls, reads)
		for d := range p.users[name] {
			calls[pos] = calls[pos] && !reads(d)
		}
	}
	return calls
}

func assignment(node ast.Node) (targets, values []ast.Expr) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		if node.Tok == token.ASSIGN || node.Tok == token.DEFINE {
			return node.Lhs, node.Rhs
		}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			targets = append(targets, name)
		}
		return targets, node.Values
	}
	return nil, nil
}

// escapingVariables returns those that a closure or a pointer could read at any time.
func escapingVariables(c *checked) map[types.Object]bool {
	escaping := map[types.Object]bool{}
	ast.Inspect(c.body, func(n ast.Node) bool {
		_, closure := n.(*ast.FuncLit)
		if unary, ok := n.(*ast.UnaryExpr); !closure && (!ok || unary.Op != token.AND) {
			return true
		}
		for inner := range ast.Preorder(n) {
			if id, ok := inner.(*ast.Ident); ok {
				escaping[c.info.Uses[id]] = true
			}
		}
		return false
	})
	return escaping
}

// isRead reports whether some path from a node reads a variable before overwriting it.
func isRead(info *types.Info, variable types.Object, block *cfg.Block, from int, seen map[*cfg.Block]bool) bool {
	for _, node := range block.Nodes[from:] {
		targets, _ := assignment(node)
		overwritten := false
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok && info.ObjectOf(id) == variable {
				if !slices.Contains(targets, ast.Expr(id)) {
					return true
				}
				overwritten = true
			}
		}
		if overwritten {
			return false
		}
	}
	return slices.ContainsFunc(block.Succs, func(next *cfg.Block) bool {
		visit := !seen[next]
		seen[next] = true
		return visit && isRead(info, variable, next, 0, seen)
	})
}
