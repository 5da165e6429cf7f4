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

// onlyCounts reports whether a call is to a library's function whose result only counts what it wrote or scanned.
func (p *plan) onlyCounts(call *ast.CallExpr, info *types.Info) bool {
	fn, ok := typeutil.Callee(info, call).(*types.Func)
	if !ok || fn.Pkg() == nil || !slices.Contains(p.builtIn, fn.Pkg().Path()) {
		return false
	}
	results := fn.Signature().Results()
	if results.Len() != 2 || !endsInError(results) || !slices.Contains([]string{"int", "int64"}, results.At(0).Type().String()) {
		return false
	}
	return slices.ContainsFunc([]string{"Print", "Fprint", "Write", "Scan", "Fscan", "Sscan"}, func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) })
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
	// target takes the error, if anything does, and passed is what may run while it holds it.
	target *ast.Ident
	passed []ast.Node
	// variable is set if some paths do read the error.
	variable types.Object
	number   int // of the variable
}

func (p *plan) unreadErrors(c *checked) (list []unread) {
	numbers, escaping := map[types.Object]int{}, p.escapingVariables(c)
	for _, block := range blocksOf(c.body) {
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
			paths := paths{info: c.info, variable: obj, seen: map[*cfg.Block]bool{}}
			paths.follow(block, i+1)
			u := unread{call: call.Lparen, target: target, passed: paths.passed}
			if paths.read {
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

func blocksOf(body *ast.BlockStmt) []*cfg.Block {
	return cfg.New(body, func(*ast.CallExpr) bool { return true }).Blocks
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

// requireReads tells the cell of the errors to check, leaving out those that a function is called to look at.
func (p *plan) requireReads(cell *Cell, list []unread) {
	cell.MustSucceed, cell.MustBeRead = map[token.Pos]bool{}, map[token.Pos]int{}
	for _, u := range list {
		obj, _ := cell.Info.Uses[u.target].(*types.Var)
		if v := cell.Variables[obj]; v == nil || !v.Shared || !p.callsReader(cell, append(u.passed, p.postponed()...), v) {
			cell.MustSucceed[u.call], cell.MustBeRead[u.call] = u.variable == nil, u.number
		}
	}
}

// postponed returns the statements' calls that run at some later time.
func (p *plan) postponed() (calls []ast.Node) {
	for _, stmt := range p.statements {
		switch stmt.(type) {
		case *ast.DeferStmt, *ast.GoStmt:
			calls = append(calls, stmt)
		}
	}
	return calls
}

// callsReader reports whether some nodes lead to a function that reads a variable before it assigns to it.
func (p *plan) callsReader(cell *Cell, nodes []ast.Node, v *Variable) bool {
	own := maps.Clone(p.declared)
	for _, given := range slices.Concat(cell.closures...) {
		own[given.variable.Name] = p.declared[given.body]
	}
	function := func(name string) *decl { return cmp.Or(own[Tidy(name)], own[name], p.function(Tidy(name))) }
	named := nameSet{}
	for _, node := range nodes {
		maps.Copy(named, references(node, cell.Package, cell.Info))
	}
	for name := range reachable(named, func(name string) nameSet { return cmp.Or(function(name), new(decl)).references }) {
		if d := function(name); d != nil && d.errorsRead[v] {
			return true
		}
	}
	return false
}

// errorsRead returns the session's errors that a function can read before it assigns to them.
func errorsRead(d *decl, c *Cell) map[*Variable]bool {
	read := map[*Variable]bool{}
	if f := d.function(); f != nil && f.Body != nil {
		for obj := range errorsIn(f.Body, c.Info) {
			if v := c.Variables[obj]; v != nil {
				read[v] = readsFirst(f.Body, obj, c.Info)
			}
		}
	}
	return read
}

// errorsIn returns the variables of type error that a function's body uses from outside.
func errorsIn(body *ast.BlockStmt, info *types.Info) map[*types.Var]bool {
	found := map[*types.Var]bool{}
	for n := range ast.Preorder(body) {
		id, _ := n.(*ast.Ident)
		if v, ok := info.Uses[id].(*types.Var); ok && endsInError(v.Type()) && (v.Pos() < body.Pos() || v.Pos() > body.End()) {
			found[v] = true
		}
	}
	return found
}

// readsFirst reports whether a function can read a variable before it assigns to it.
func readsFirst(body *ast.BlockStmt, variable types.Object, info *types.Info) bool {
	p := paths{info: info, variable: variable, seen: map[*cfg.Block]bool{}}
	p.follow(blocksOf(body)[0], 0)
	return p.read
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

// escapingVariables returns those that a pointer, or a closure without a name, could read at any time.
func (p *plan) escapingVariables(c *checked) map[types.Object]bool {
	escaping, named := map[types.Object]bool{}, map[ast.Expr]bool{}
	for _, stmt := range p.statements {
		for _, literal := range declaredClosures(stmt) {
			named[*literal] = true
		}
	}
	for n := range ast.Preorder(c.body) {
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND {
			id, _ := ast.Unparen(address.X).(*ast.Ident)
			escaping[c.info.Uses[id]] = true
		}
	}
	for literal := range outermost[*ast.FuncLit](c.body) {
		for v := range errorsIn(literal.Body, c.info) {
			escaping[v] = escaping[v] || !named[literal] && readsFirst(literal.Body, v, c.info)
		}
	}
	return escaping
}

// paths finds out what can become of a variable's value.
type paths struct {
	info     *types.Info
	variable types.Object
	seen     map[*cfg.Block]bool
	// Whether some path reads it, and whether some path overwrites it or ends first.
	read, missed bool
	passed       []ast.Node
}

func (p *paths) follow(block *cfg.Block, from int) {
	for _, node := range block.Nodes[from:] {
		p.passed = append(p.passed, node)
		read, overwritten := p.effectOf(node)
		if read {
			p.read = true
			return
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

func (p *paths) effectOf(node ast.Node) (read, overwritten bool) {
	targets, _ := assignment(node)
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			read = read || readsFirst(n.Body, p.variable, p.info)
			return false
		case *ast.Ident:
			if p.info.ObjectOf(n) == p.variable {
				isTarget := slices.Contains(targets, ast.Expr(n))
				read, overwritten = read || !isTarget, overwritten || isTarget
			}
		}
		return true
	})
	return read, overwritten
}
