package check

import (
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"
)

// nameSet holds top-level names, and methods as T.M.
type nameSet map[string]bool

// references returns what a node refers to at the top level, as Go counts it for
// the order of initialisation. A name that could not be resolved counts too.
func references(node ast.Node, pkg *types.Package, info *types.Info) nameSet {
	names, members := nameSet{}, map[*ast.Ident]bool{}
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			members[n.Sel] = true
			if method, ok := info.Uses[n.Sel].(*types.Func); ok && method.Signature().Recv() != nil && method.Pkg() != nil && method.Pkg().Path() == Path {
				names[MethodTitle(method.Signature().Recv().Type(), method.Name())] = true
			}
		case *ast.Ident:
			_, defines := info.Defs[n]
			if obj := info.Uses[n]; !members[n] && (obj == nil && !defines || obj != nil && isTopLevel(obj, n.Name, pkg)) {
				names[n.Name] = true
			}
		}
	}
	return names
}

func isTopLevel(obj types.Object, name string, pkg *types.Package) bool {
	_, isPackage := obj.(*types.PkgName)
	return isPackage || obj.Parent() == types.Universe || pkg.Scope().Lookup(name) == obj
}

// reachable returns some names, and all that they lead to.
func reachable(from nameSet, referencesOf func(name string) nameSet) nameSet {
	seen := nameSet{}
	var visit func(nameSet)
	visit = func(names nameSet) {
		for name := range names {
			if !seen[name] {
				seen[name] = true
				visit(referencesOf(name))
			}
		}
	}
	visit(from)
	return seen
}

// referencesOf returns what the session's function, method or closure of some name refers to.
func (s *Scope) referencesOf(name string) nameSet {
	d := s.function(name)
	if d == nil {
		return nil
	}
	names := nameSet{}
	maps.Copy(names, d.references)
	for _, v := range d.captures {
		names[v.Name] = true
	}
	return names
}

// function returns the declaration of a function, of a method named T.M, or of the closure that a variable was given.
func (s *Scope) function(name string) *decl {
	owner, _, isMethod := strings.Cut(name, ".")
	b := s.names[owner]
	if b.variableOrNil() != nil {
		b = s.names[s.lifted[owner]]
	}
	if b == nil || b.decl == nil {
		return nil
	}
	if i := slices.IndexFunc(b.decl.methods, func(m *decl) bool { return m.title() == name }); i >= 0 {
		return b.decl.methods[i]
	} else if isMethod {
		return nil
	}
	return b.decl
}

// outermost yields the nodes of one kind that no other of that kind contains.
func outermost[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			found, ok := n.(N)
			more = more && (!ok || yield(found))
			return more && !ok
		})
	}
}
