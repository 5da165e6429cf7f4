package library

import (
	"go/parser"
	"go/token"
	"go/types"

	"github.com/eigenbook/eigenbook/interp/internal/library/extract"
)

// Doc returns the doc comment of a library's object, of an imported package's
// name, or of a predeclared name. It is empty if there is none.
func (l *Library) Doc(obj types.Object) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if name, ok := obj.(*types.PkgName); ok {
		return l.docs(name.Imported().Path())[""]
	}
	if obj.Pkg() == nil {
		return l.docs(builtin)[obj.Name()]
	}
	if l.owner(obj) == nil {
		return ""
	}
	key, ok := docKey(obj)
	if !ok {
		return ""
	}
	return l.docs(obj.Pkg().Path())[key]
}

func (l *Library) docs(path string) map[string]string {
	c := l.compiled[path]
	if c == nil {
		return nil
	}
	if c.docs == nil && c.outside != nil {
		c.docs = extract.Docs(parse(token.NewFileSet(), c.outside, parser.ParseComments), token.IsExported)
	}
	if c.docs == nil {
		if a, err := l.archive(path); err == nil {
			c.docs, _ = a.Docs() // help without comments is still help
		}
	}
	return c.docs
}

// docKey is Name for a package-level object, and Type.Member for the others.
func docKey(obj types.Object) (string, bool) {
	scope := obj.Pkg().Scope()
	if scope.Lookup(obj.Name()) == obj {
		return obj.Name(), true
	}
	switch member := obj.(type) {
	case *types.Func:
		obj = member.Origin()
	case *types.Var:
		obj = member.Origin()
	}
	for _, name := range scope.Names() {
		if t, ok := scope.Lookup(name).(*types.TypeName); ok && !t.IsAlias() && hasMember(t, obj) {
			return name + "." + obj.Name(), true
		}
	}
	return "", false
}

// hasMember reports whether t itself declares the field or method.
func hasMember(t *types.TypeName, member types.Object) bool {
	if iface, ok := t.Type().Underlying().(*types.Interface); ok {
		for method := range iface.ExplicitMethods() {
			if method == member {
				return true
			}
		}
		return false
	}
	found, path, _ := types.LookupFieldOrMethod(t.Type(), true, member.Pkg(), member.Name())
	if method, ok := found.(*types.Func); ok {
		found = method.Origin()
	}
	return found == member && len(path) == 1
}
