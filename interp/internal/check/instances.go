package check

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// instances holds the uses of generic functions and methods, by title and by key.
//
// go/ssa makes an instance only where code names it, and no later cell checks a
// closure or a running statement again. So the package of a generic function
// names all of its earlier instances, in a function that nothing calls.
type instances map[string]map[string]instance

type instance struct {
	receiver  types.Type // nil for a function
	arguments []types.Type
}

func (all instances) add(name, key string, use instance) {
	if all[name] == nil {
		all[name] = map[string]instance{}
	}
	all[name][key] = use
}

// earlierInstances returns that function, or nothing.
func (p *plan) earlierInstances(sp speller) []ast.Decl {
	var named []ast.Expr
	for _, d := range p.decls {
		if f := d.function(); f == nil || f.Type.TypeParams == nil || d.health == unusable || p.withoutInstances {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(p.instances[d.title()])) {
			use, spelled := p.instances[d.title()][key], &ast.IndexListExpr{X: ast.NewIdent(d.name)}
			if use.receiver != nil {
				spelled.X = &ast.SelectorExpr{X: &ast.ParenExpr{X: sp.spell(use.receiver)}, Sel: ast.NewIdent(d.name)}
			}
			for _, argument := range use.arguments {
				spelled.Indices = append(spelled.Indices, sp.spell(argument))
			}
			named = append(named, spelled)
		}
	}
	if named == nil {
		return nil
	}
	body := &ast.BlockStmt{List: []ast.Stmt{callStmt(ShowFunc, named...)}}
	return []ast.Decl{&ast.FuncDecl{Name: ast.NewIdent("·instances"), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: body}}
}

// dropInstances gives the earlier instances up if some no longer compile, and reports whether it did.
func (p *plan) dropInstances(c *checked) bool {
	if p.withoutInstances || !slices.ContainsFunc(c.errs, func(e types.Error) bool { return !e.Pos.IsValid() }) {
		return false
	}
	p.withoutInstances = true
	return true
}

// instancesIn finds the instances that a cell names outside generic code, which names its own again.
func (p *plan) instancesIn(c *Cell) instances {
	found := instances{}
	for _, d := range c.File.Decls {
		if f, ok := d.(*ast.FuncDecl); len(c.Info.Instances) == 0 || ok && isGeneric(f, c.Info) {
			continue
		}
		for n := range ast.Preorder(d) {
			id, _ := n.(*ast.Ident)
			fn, ok := c.Info.Uses[id].(*types.Func)
			use := instance{arguments: slices.Collect(c.Info.Instances[id].TypeArgs.Types())}
			if !ok || use.arguments == nil || fn.Pkg().Path() != Path {
				continue
			}
			title, key := fn.Name(), ""
			if receiver := fn.Signature().Recv(); receiver != nil {
				use.receiver, title, key = receiver.Type(), MethodTitle(receiver.Type(), title), p.Key(receiver.Type())
			}
			for _, argument := range use.arguments {
				key += "," + p.Key(argument)
			}
			found.add(title, key, use)
		}
	}
	return found
}

func isGeneric(f *ast.FuncDecl, info *types.Info) bool {
	fn, ok := info.Defs[f.Name].(*types.Func)
	return ok && fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}
