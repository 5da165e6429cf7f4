package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// speller writes a type from an earlier pass as syntax for a new package, so
// that it refers to the newest objects of the named types within it.
type speller struct {
	*plan
	pkg *types.Package
}

// redeclared returns the name under which the new package declares a type, or "".
func (sp speller) redeclared(t *types.Named) string {
	name := t.Obj().Name()
	if id := sp.identities[name]; id != 0 && id == sp.ID(t.Obj()) && sp.declared[name].health == sound {
		return name
	}
	return ""
}

func (sp speller) outdated(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if latest := sp.latest[sp.ID(named.Obj())]; sp.redeclared(named) != "" || latest != nil && latest != named.Obj() {
			return true
		}
	}
	return slices.ContainsFunc(Parts(t), sp.outdated)
}

func (sp speller) insert(object func(name string) types.Object) ast.Expr {
	name := "·t" + strconv.Itoa(sp.pkg.Scope().Len())
	sp.pkg.Scope().Insert(object(name))
	return ast.NewIdent(name)
}

// verbatim names a type as it is.
func (sp speller) verbatim(t types.Type) ast.Expr {
	return sp.insert(func(name string) types.Object { return types.NewTypeName(token.NoPos, Hooks, name, t) })
}

// untyped names a constant's value.
func (sp speller) untyped(c *types.Const) ast.Expr {
	kind := map[constant.Kind]types.BasicKind{
		constant.Bool: types.UntypedBool, constant.String: types.UntypedString, constant.Int: types.UntypedInt,
		constant.Float: types.UntypedFloat, constant.Complex: types.UntypedComplex,
	}[c.Val().Kind()]
	return sp.insert(func(name string) types.Object {
		return types.NewConst(token.NoPos, Hooks, name, types.Typ[kind], c.Val())
	})
}

func (sp speller) spell(t types.Type) ast.Expr {
	if !sp.outdated(t) {
		return sp.verbatim(t)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return sp.named(t)
	case *types.Pointer:
		return &ast.StarExpr{X: sp.spell(t.Elem())}
	case *types.Slice:
		return &ast.ArrayType{Elt: sp.spell(t.Elem())}
	case *types.Array:
		return &ast.ArrayType{Len: intLiteral(int(t.Len())), Elt: sp.spell(t.Elem())}
	case *types.Map:
		return &ast.MapType{Key: sp.spell(t.Key()), Value: sp.spell(t.Elem())}
	case *types.Chan:
		dir := map[types.ChanDir]ast.ChanDir{types.SendRecv: ast.SEND | ast.RECV, types.SendOnly: ast.SEND, types.RecvOnly: ast.RECV}
		return &ast.ChanType{Dir: dir[t.Dir()], Value: sp.spell(t.Elem())}
	case *types.Signature:
		return &ast.FuncType{Params: sp.tuple(t.Params(), t.Variadic()), Results: sp.tuple(t.Results(), false)}
	case *types.Interface:
		methods := new(ast.FieldList)
		for m := range t.Methods() {
			sig := &ast.FuncType{Params: sp.tuple(m.Signature().Params(), m.Signature().Variadic()), Results: sp.tuple(m.Signature().Results(), false)}
			methods.List = append(methods.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(m.Name())}, Type: sig})
		}
		return &ast.InterfaceType{Methods: methods}
	case *types.Struct:
		return sp.structure(t)
	}
	return sp.verbatim(t)
}

func (sp speller) named(t *types.Named) ast.Expr {
	var base ast.Expr
	if name := sp.redeclared(t); name != "" {
		base = ast.NewIdent(name)
	} else if latest := sp.latest[sp.ID(t.Obj())]; latest != nil {
		base = sp.verbatim(latest.Type())
	} else {
		base = sp.verbatim(t.Origin())
	}
	if t.TypeArgs().Len() == 0 {
		return base
	}
	instance := &ast.IndexListExpr{X: base}
	for arg := range t.TypeArgs().Types() {
		instance.Indices = append(instance.Indices, sp.spell(arg))
	}
	return instance
}

func (sp speller) tuple(t *types.Tuple, variadic bool) *ast.FieldList {
	list := new(ast.FieldList)
	for i, part := range Parts(t) {
		if variadic && i == t.Len()-1 {
			list.List = append(list.List, &ast.Field{Type: &ast.Ellipsis{Elt: sp.spell(part.(*types.Slice).Elem())}})
		} else {
			list.List = append(list.List, &ast.Field{Type: sp.spell(part)})
		}
	}
	return list
}

func (sp speller) structure(t *types.Struct) ast.Expr {
	fields := new(ast.FieldList)
	for i := range t.NumFields() {
		f := t.Field(i)
		field := &ast.Field{Type: sp.spell(f.Type())}
		if t.Tag(i) != "" {
			field.Tag = &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(t.Tag(i))}
		}
		if !f.Embedded() {
			field.Names = []*ast.Ident{ast.NewIdent(f.Name())}
		} else if _, inCell := sp.declared[f.Name()]; !inCell {
			// An embedded field takes its name from the way that its type is written.
			sp.pkg.Scope().Insert(types.NewTypeName(token.NoPos, Hooks, f.Name(), elemOrSelf(f.Type())))
			field.Type = ast.NewIdent(f.Name())
			if elemOrSelf(f.Type()) != f.Type() {
				field.Type = &ast.StarExpr{X: field.Type}
			}
		}
		fields.List = append(fields.List, field)
	}
	return &ast.StructType{Fields: fields}
}

func elemOrSelf(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func intLiteral(n int) ast.Expr { return &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(n)} }
