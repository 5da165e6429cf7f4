package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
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

// unread is a call whose error the statements may never look at.
type unread struct {
	call token.Pos
	// name is that of the top-level variable that takes the error, or "".
	name string
	// variable is set if some paths do read the error.
	variable types.Object
	number   int // of the variable
}

func (p *plan) unreadErrors(c *checked) (list []unread) {
	topLevel, numbers := map[types.Object]bool{}, map[types.Object]int{}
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
					list = append(list, unread{call: call.Lparen})
				}
			}
			call, target := assignedError(node, c.info)
			obj := c.info.ObjectOf(target)
			if call == nil || escaping[obj] {
				continue
			}
			u, paths := unread{call: call.Lparen}, paths{info: c.info, variable: obj, seen: map[*cfg.Block]bool{}}
			if topLevel[obj] || obj.Parent() == c.pkg.Scope() {
				u.name = target.Name
			}
			if paths.follow(block, i+1); paths.read {
				if !paths.missed || !types.Identical(obj.Type(), errorType) {
					continue
				}
				numbers[obj] = cmp.Or(numbers[obj], len(list)+1)
				u.variable, u.number = obj, numbers[obj]
			}
			list = append(list, u)
		}
	}
	return list
}

// assignedError returns the call of a statement that puts its error in err, or in the last of several variables.
func assignedError(node ast.Node, info *types.Info) (*ast.CallExpr, *ast.Ident) {
	targets, values := assignment(node)
	if len(values) != 1 {
		return nil, nil
	}
	call, fallible := canFail(values[0], info)
	id, named := targets[len(targets)-1].(*ast.Ident)
	if !fallible || !named || id.Name == "_" || len(targets) == 1 && id.Name != "err" {
		return nil, nil
	}
	return call, id
}

// noteReads passes each read of a variable whose error may be missed through ReadFunc.
func noteReads(body []ast.Stmt, list []unread, info *types.Info) {
	numbers := map[types.Object]int{}
	for _, u := range list {
		if u.variable != nil {
			numbers[u.variable] = u.number
		}
	}
	astutil.Apply(&ast.BlockStmt{List: body}, func(c *astutil.Cursor) bool {
		id, _ := c.Node().(*ast.Ident)
		_, inRange := c.Parent().(*ast.RangeStmt)
		if number := numbers[info.Uses[id]]; number > 0 && c.Name() != "Lhs" && !inRange {
			c.Replace(&ast.CallExpr{Fun: &ast.Ident{NamePos: id.Pos(), Name: ReadFunc}, Args: []ast.Expr{intLiteral(number), id}, Rparen: id.End()})
			return false
		}
		return len(numbers) > 0
	}, nil)
}

// requireReads tells the cell of the errors to check, leaving out those that a function can look at.
func (p *plan) requireReads(cell *Cell, list []unread) {
	cell.MustSucceed, cell.MustBeRead = map[token.Pos]bool{}, map[token.Pos]int{}
	for _, u := range list {
		reads := func(d *decl) bool { return d.uses[u.name].variable != nil }
		if !slices.ContainsFunc(slices.AppendSeq(slices.Clip(p.decls), maps.Keys(p.users[u.name])), reads) {
			cell.MustSucceed[u.call], cell.MustBeRead[u.call] = u.variable == nil, u.number
		}
	}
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

// paths finds out what can become of a variable's value.
type paths struct {
	info     *types.Info
	variable types.Object
	seen     map[*cfg.Block]bool
	// Whether some path reads it, and whether some path overwrites it or ends first.
	read, missed bool
}

func (p *paths) follow(block *cfg.Block, from int) {
	for _, node := range block.Nodes[from:] {
		targets, _ := assignment(node)
		overwritten := false
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok && p.info.ObjectOf(id) == p.variable {
				if !slices.Contains(targets, ast.Expr(id)) {
					p.read = true
					return
				}
				overwritten = true
			}
		}
		if overwritten {
			p.missed = true
			return
		}
	}
	p.missed = p.missed || len(block.Succs) == 0
	for _, next := range block.Succs {
		if !p.seen[next] {
			p.seen[next] = true
			p.follow(next, 0)
		}
	}
}
