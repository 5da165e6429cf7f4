package check

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// instances holds the type arguments that generic functions have been given, by function and by key.
//
// go/ssa makes an instance only where code names it, and no later cell checks a
// closure or a running statement again. So the package of a generic function
// names all of its earlier instances, in a function that nothing calls.
type instances map[string]map[string][]types.Type

func (all instances) add(name, key string, arguments []types.Type) {
	if all[name] == nil {
		all[name] = map[string][]types.Type{}
	}
	all[name][key] = arguments
}

// earlierInstances returns that function, or nothing.
func (p *plan) earlierInstances(sp speller) []ast.Decl {
	var named []ast.Expr
	for _, d := range p.decls {
		if f := d.function(); f == nil || f.Recv != nil || f.Type.TypeParams == nil || d.health == unusable || p.withoutInstances {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(p.instances[d.name])) {
			instance := &ast.IndexListExpr{X: ast.NewIdent(d.name)}
			for _, argument := range p.instances[d.name][key] {
				instance.Indices = append(instance.Indices, sp.spell(argument))
			}
			named = append(named, instance)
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
			if arguments := slices.Collect(c.Info.Instances[id].TypeArgs.Types()); ok && arguments != nil && c.Package.Scope().Lookup(id.Name) == fn {
				key := ""
				for _, argument := range arguments {
					key += p.Key(argument) + ","
				}
				found.add(id.Name, key, arguments)
			}
		}
	}
	return found
}

func isGeneric(f *ast.FuncDecl, info *types.Info) bool {
	fn, ok := info.Defs[f.Name].(*types.Func)
	return ok && fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}
