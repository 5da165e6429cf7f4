package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// item is a top-level statement, a variable of a var declaration, or an init function.
type item struct {
	stmt    ast.Stmt
	movable bool    // the cell's only declaration of its variables, by var
	isInit  bool    // stands where the first statement does
	needs   []*item // the items that declare the variables which it uses
	done    bool
}

// orderInitialisation gives var declarations and init functions Go's order. A
// variable waits for those that its value depends on, and one that a function
// uses is ready before that function is called. Other statements keep their order.
func (p *plan) orderInitialisation(inits []*ast.FuncDecl) {
	if len(inits) == 0 && !p.mayReferAhead() {
		return
	}
	items := p.items(inits, true)
	c := p.passAsFile(items)
	if slices.ContainsFunc(c.errs, func(e types.Error) bool { return strings.Contains(e.Msg, "initialization cycle") }) {
		items = p.items(inits, false) // var a, b = b, a reads both old values
	}
	p.findNeeds(items, c)

	last := len(p.statements) - 1
	endsInVar := last >= 0 && len(definedBy(p.statements[last])) > 0
	if p.statements = schedule(items); endsInVar {
		p.statements = append(p.statements, &ast.EmptyStmt{Implicit: true}) // so that nothing is shown
	}
}

// mayReferAhead is a quick test for a var declaration that something before it could use.
func (p *plan) mayReferAhead() bool {
	mentioned := nameSet{}
	for _, d := range p.decls {
		maps.Copy(mentioned, d.mentions)
	}
	for _, stmt := range p.statements {
		d, isVar := stmt.(*ast.DeclStmt)
		if !isVar {
			identifiers(mentioned, stmt)
			continue
		}
		for _, spec := range d.Decl.(*ast.GenDecl).Specs {
			spec := spec.(*ast.ValueSpec)
			identifiers(mentioned, spec.Values...)
			for _, id := range spec.Names {
				if old := p.names[id.Name].variableOrNil(); mentioned[id.Name] || old != nil && old.Shared || len(p.users[id.Name]) > 0 {
					return true
				}
			}
		}
	}
	return false
}

func (p *plan) items(inits []*ast.FuncDecl, splitLists bool) (items []*item) {
	declarations := map[string]int{}
	for _, stmt := range p.statements {
		for _, id := range definedBy(stmt) {
			declarations[id.Name]++
		}
	}
	isOnly := func(stmt ast.Stmt) bool {
		return !slices.ContainsFunc(definedBy(stmt), func(id *ast.Ident) bool {
			return declarations[id.Name] > 1 || p.own[id.Name]
		})
	}
	for _, stmt := range p.statements {
		d, isVar := stmt.(*ast.DeclStmt)
		if !isVar || !isOnly(stmt) {
			items = append(items, &item{stmt: stmt})
			continue
		}
		for _, spec := range valueSpecs(d.Decl, splitLists) {
			one := &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}
			items = append(items, &item{stmt: &ast.DeclStmt{Decl: one}, movable: true})
		}
	}
	at := slices.IndexFunc(items, func(it *item) bool { _, isVar := it.stmt.(*ast.DeclStmt); return !isVar })
	if at < 0 {
		at = len(items)
	}
	for i, f := range inits {
		call := &ast.CallExpr{Fun: &ast.FuncLit{Type: f.Type, Body: f.Body}, Lparen: f.Name.Pos(), Rparen: f.Body.Rbrace}
		items = slices.Insert(items, at+i, &item{stmt: &ast.ExprStmt{X: call}, isInit: true})
	}
	return items
}

func valueSpecs(d ast.Decl, splitLists bool) (specs []*ast.ValueSpec) {
	for _, spec := range d.(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		if !splitLists || len(spec.Names) != len(spec.Values) {
			specs = append(specs, spec)
			continue
		}
		for i := range spec.Names {
			specs = append(specs, &ast.ValueSpec{Names: spec.Names[i : i+1], Type: spec.Type, Values: spec.Values[i : i+1]})
		}
	}
	return specs
}

// passAsFile checks the cell with its movable variables at package level. It
// only resolves names, so it leaves the plan as it was.
func (p *plan) passAsFile(items []*item) *checked {
	trial := *p
	trial.values, trial.declared, trial.identities = slices.Clone(p.values), maps.Clone(p.declared), maps.Clone(p.identities)
	var body []ast.Stmt
	for _, it := range items {
		if !it.movable {
			body = append(body, it.stmt)
			continue
		}
		trial.values = append(trial.values, it.stmt.(*ast.DeclStmt).Decl)
		for _, id := range definedBy(it.stmt) {
			trial.declared[id.Name] = nil
		}
	}
	return trial.attempt(nest(body, nil), true)
}

func (p *plan) findNeeds(items []*item, c *checked) {
	first, known := map[string]*item{}, map[string]nameSet{}
	for _, it := range slices.Backward(items) {
		for _, id := range definedBy(it.stmt) {
			first[id.Name] = it
		}
	}
	referencesOf := func(name string) nameSet {
		if _, ok := known[name]; !ok {
			if d := p.declared[name]; d != nil && (p.own[name] || first[name] == nil) {
				known[name] = references(d.node, c.pkg, c.info)
			} else if first[name] == nil {
				known[name] = p.referencesOf(name)
			}
		}
		return known[name]
	}
	passed := map[*item]bool{}
	for _, it := range items {
		direct, used := references(it.stmt, c.pkg, c.info), nameSet{}
		for name := range direct {
			maps.Copy(used, reachable(referencesOf(name), referencesOf))
		}
		// A statement that names a variable before its declaration means the old one.
		if _, isVar := it.stmt.(*ast.DeclStmt); isVar || it.isInit {
			maps.Copy(used, direct)
		}
		for name := range used {
			if need := first[name]; need != nil && need != it && (need.movable || it.isInit || passed[need]) {
				it.needs = append(it.needs, need)
			}
		}
		passed[it] = true
	}
}

// schedule returns the items' statements in the order in which they run.
func schedule(items []*item) (statements []ast.Stmt) {
	place := map[*item]int{}
	for i, it := range items {
		place[it] = i
	}
	run := func(it *item) { it.done, statements = true, append(statements, it.stmt) }
	// initialise runs some variables, each time the earliest that is ready.
	initialise := func(group []*item) {
		slices.SortFunc(group, func(a, b *item) int { return place[a] - place[b] })
		for len(group) > 0 {
			next := max(0, slices.IndexFunc(group, (*item).isReady)) // in a cycle, the first reads old values
			run(group[next])
			copy(group[1:], group[:next])
			group = group[1:]
		}
	}
	var inits []*item
	for i := 0; i < len(items); {
		end := i
		for end < len(items) && items[end].movable {
			end++
		}
		switch it := items[i]; {
		case it.movable:
			initialise(withNeeds(items[i:end], nil))
		case it.isInit:
			inits = append(inits, it)
		default:
			initialise(withNeeds(nil, it.needs))
			run(it)
		}
		// An init function also waits for the := variables that it uses.
		for i = max(end, i+1); len(inits) > 0 && (i == len(items) || !inits[0].waits(map[*item]bool{})); inits = inits[1:] {
			initialise(withNeeds(nil, inits[0].needs))
			run(inits[0])
		}
	}
	return statements
}

func (it *item) isReady() bool {
	return !slices.ContainsFunc(it.needs, func(need *item) bool { return !need.done })
}

// waits reports whether an item depends on a statement that has yet to run.
func (it *item) waits(known map[*item]bool) bool {
	if _, ok := known[it]; !ok {
		known[it] = false // for a cycle
		known[it] = slices.ContainsFunc(it.needs, func(need *item) bool { return !need.done && (!need.movable || need.waits(known)) })
	}
	return known[it]
}

// withNeeds returns the variables that have yet to run, of some that are due and
// some that are needed. It adds what they need, and leaves out what has to wait.
func withNeeds(due, needed []*item) (group []*item) {
	seen, waiting := map[*item]bool{}, map[*item]bool{}
	for i, work := 0, slices.Concat(due, needed); i < len(work); i++ {
		if it := work[i]; !seen[it] && !it.done && it.movable && (i < len(due) || !it.waits(waiting)) {
			seen[it], group, work = true, append(group, it), append(work, it.needs...)
		}
	}
	return group
}
