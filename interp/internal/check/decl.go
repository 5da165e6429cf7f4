package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/interp/internal/hint"
)

// decl is a function, method or type, kept so that it can be checked again.
type decl struct {
	name     string
	receiver string // the type's name, for a method
	node     ast.Decl
	source   *Source
	mentions map[string]bool
	methods  []*decl // of a type
	// For the body of a closure: the name of its variable, and the variables that it was made with.
	closureOf string
	captures  map[*ast.Ident]*Variable

	// The outcome of the latest check:
	uses       map[string]use
	references nameSet
	errorsRead map[*Variable]bool // before it assigns to them
	localTypes map[*ast.TypeSpec]*types.TypeName
	health     health
	problem    string
}

// use is what a name in a declaration turned out to mean.
type use struct {
	variable       *Variable
	isType, isFunc bool
}

type health int

const (
	sound      health = iota
	brokenBody        // calling it is an error
	unusable          // naming it is an error
)

func (d *decl) withMethods() []*decl { return append([]*decl{d}, d.methods...) }

func (d *decl) function() *ast.FuncDecl {
	f, _ := d.node.(*ast.FuncDecl)
	return f
}

func (d *decl) title() string {
	if d.receiver != "" {
		return d.receiver + "." + d.name
	}
	return d.name
}

// again returns a copy to check afresh, leaving d as it is should the cell fail.
func (d *decl) again() *decl {
	fresh := *d
	fresh.methods, fresh.health, fresh.problem = nil, sound, ""
	return &fresh
}

func newDecl(name *ast.Ident, node ast.Decl, src *Source) *decl {
	d := &decl{name: name.Name, node: node, source: src, mentions: identifiers(map[string]bool{}, node)}
	if f := d.function(); f != nil && f.Recv.NumFields() > 0 {
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				d.receiver = id.Name
				break
			}
		}
	}
	return d
}

// syntax returns the declaration as a pass should see it, or nil.
func (d *decl) syntax(withBody bool) ast.Decl {
	f := d.function()
	switch {
	case d.health == unusable:
		return nil
	case f == nil || f.Body == nil || withBody && d.health == sound:
		return d.node
	}
	message := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(d.problem)}
	stub := *f
	stub.Body = &ast.BlockStmt{List: []ast.Stmt{callStmt(BrokenFunc, message), &ast.ForStmt{Body: new(ast.BlockStmt)}}}
	return &stub
}

func callStmt(name string, args ...ast.Expr) ast.Stmt {
	return &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent(name), Args: args}}
}

// declare sorts the cell's own declarations, and gathers the earlier ones that they affect.
func (p *plan) declare(decls []ast.Decl) {
	for _, node := range decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			p.decls = append(p.decls, newDecl(node.Name, node, p.source))
		case *ast.GenDecl:
			if node.Tok != token.TYPE {
				p.values = append(p.values, node)
			}
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					if name, ok := spec.Type.(*ast.Ident); ok {
						// go/types expects a bare name here to be declared in the same package.
						spec.Type = &ast.ParenExpr{Lparen: name.Pos(), X: name, Rparen: name.End() - 1}
					}
					one := &ast.GenDecl{TokPos: spec.Pos(), Tok: token.TYPE, Specs: []ast.Spec{spec}}
					p.decls = append(p.decls, newDecl(spec.Name, one, p.source))
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						p.declared[name.Name] = nil
					}
				}
			}
		}
	}
	own := slices.Clone(p.decls)
	for _, d := range own {
		p.declared[d.title()] = d
	}
	changed := slices.Sorted(maps.Keys(p.declared))
	for _, title := range changed {
		p.own[title] = true
	}
	for _, d := range own {
		if d.receiver != "" {
			p.recheckName(d.receiver)
			p.recheckUsers(d.name, func(*decl) bool { return true })
		} else if d.function() == nil {
			p.adoptMethods(d)
		}
	}
	for _, name := range changed {
		p.changed(name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		p.recheckUsers(name, func(d *decl) bool { return d.health != sound })
	}
}

// adoptMethods gives a type the methods that its last declaration had. Those
// that stood in the cell of an edited declaration have been deleted by the user.
func (p *plan) adoptMethods(d *decl) {
	old := p.names[d.name]
	if old == nil || old.decl == nil || old.decl.function() != nil {
		return
	}
	edited := d.source == p.source
	if name, isType := old.object.(*types.TypeName); isType && !name.IsAlias() {
		p.identities[d.name] = p.ID(name)
	}
	for _, m := range old.decl.methods {
		if _, replaced := p.declared[m.title()]; replaced {
			continue
		}
		if edited && (m.source == old.decl.source || p.program) {
			p.recheckUsers(m.name, func(*decl) bool { return true })
		} else {
			p.add(m.again())
			if m.function().Type.TypeParams != nil { // only its callers can make its instances
				p.recheckUsers(m.name, func(*decl) bool { return true })
			}
		}
	}
}

func (p *plan) add(d *decl) {
	p.decls = append(p.decls, d)
	p.declared[d.title()] = d
	p.pinCaptures(d)
}

func (p *plan) changed(name string) {
	p.recheckUsers(name, func(d *decl) bool {
		_, uses := d.uses[name]
		return uses || d.health != sound || d.closureOf != ""
	})
}

func (p *plan) recheckUsers(name string, affected func(*decl) bool) {
	var users []*decl
	for d := range p.users[name] {
		if affected(d) {
			users = append(users, d)
		}
	}
	slices.SortFunc(users, func(a, b *decl) int { return cmp.Compare(a.node.Pos(), b.node.Pos()) })
	for _, d := range users {
		p.recheckName(cmp.Or(d.receiver, d.name))
		// Callers need a second look only if what they see of the function can change.
		if f := d.function(); f != nil && !p.propagated[d] &&
			(f.Type.TypeParams != nil || d.health == unusable || identifiers(map[string]bool{}, f.Type)[name]) {
			p.propagated[d] = true
			p.recheckUsers(d.name, func(*decl) bool { return true })
		}
	}
}

// recheckName adds an earlier function, or an earlier type with its methods.
func (p *plan) recheckName(name string) {
	old := p.names[name]
	if _, done := p.declared[name]; done || old == nil || old.decl == nil || p.imports[name] != nil {
		return
	}
	d := old.decl.again()
	p.add(d)
	if d.function() == nil {
		p.adoptMethods(d)
		p.changed(name)
	}
}

// excuse marks the earlier declarations that have errors as broken, so that
// they do not fail this cell. It reports whether there were any.
func (p *plan) excuse(c *checked) (found bool) {
	errs := c.errs
	for _, d := range p.decls {
		if d.source == p.source || d.health == unusable {
			continue
		}
		i := slices.IndexFunc(errs, func(e types.Error) bool { return d.node.Pos() <= e.Pos && e.Pos <= d.node.End() })
		if i < 0 {
			continue
		}
		found, d.health = true, unusable
		if f := d.function(); f != nil && f.Body != nil && errs[i].Pos > f.Body.Pos() {
			d.health = brokenBody
		}
		at, _ := p.Locate(errs[i].Pos)
		message := Tidy(errs[i].Msg)
		d.problem = Tidy(d.title()) + " no longer compiles: " +
			at.Cell + ":" + strconv.Itoa(at.Line) + ":" + strconv.Itoa(at.Column) + ": " + hint.Join(message, p.explainOldTypes(c, message))
	}
	return found
}

// separateTypes gives a new identity to each type whose definition has changed,
// and reports whether there was one.
func (p *plan) separateTypes(pkg *types.Package) (found bool) {
	for name, id := range p.identities {
		old := p.latest[id]
		now, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if old != nil && (!ok || p.definitionKey(old) != p.definitionKey(now)) {
			p.identities[name], found = p.nextID(), true
		}
	}
	return found
}
