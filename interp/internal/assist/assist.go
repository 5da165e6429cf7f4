// Package assist answers an editor's questions about a cell that is still being
// typed. It works from types alone, and never runs the user's code.
package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/check"
)

// Library is the compiled packages.
type Library interface {
	types.Importer
	Paths() []string
	Doc(types.Object) string
}

// Assistant answers for one session.
type Assistant struct {
	Scope   *check.Scope
	Library Library
}

// maxSize is the largest cell that gets help: answers must come between keystrokes.
const maxSize = 256 << 10

// site is an identifier in a checked draft.
type site struct {
	*check.Draft
	// path is the identifier, and then the nodes around it. It may be empty.
	path []ast.Node
}

// locate checks a cell, and finds the identifier code[start:end] in it.
func (a *Assistant) locate(code string, start, end int) site {
	draft := repair(code, start, end)
	a.Scope.CheckDraft(draft)
	return site{draft, draft.PathTo(start)}
}

// around returns the node that lies so many levels outside the identifier, or nil.
func (s site) around(levels int) ast.Node {
	if levels < len(s.path) {
		return s.path[levels]
	}
	return nil
}

// operand returns x, if the identifier is the name in x.name.
func (s site) operand() ast.Expr {
	if selector, ok := s.around(1).(*ast.SelectorExpr); ok && selector.Sel == s.path[0] {
		return selector.X
	}
	return nil
}

// packageOf returns the package that an expression names, or nil. A name that
// means nothing is taken for a package that is yet to be imported.
func (a *Assistant) packageOf(s site, x ast.Expr) *types.Package {
	id, ok := x.(*ast.Ident)
	if !ok {
		return nil
	}
	switch obj := s.Info.ObjectOf(id).(type) {
	case *types.PkgName:
		return obj.Imported()
	case nil:
		best := ""
		for _, p := range a.Library.Paths() {
			if path.Base(p) == id.Name && (best == "" || len(p) <= len(best)) {
				best = p
			}
		}
		pkg, _ := a.Library.Import(best) // nil if there is none
		return pkg
	}
	return nil
}

// Spell writes a type as a cell would.
func Spell(t types.Type) string { return check.Tidy(types.TypeString(t, qualify)) }

func qualify(pkg *types.Package) string {
	if pkg.Path() == check.Path || pkg == check.Hooks {
		return ""
	}
	return pkg.Name()
}

// visible reports whether a cell can name a field, method or package member.
func visible(obj types.Object) bool {
	own := obj.Pkg() == nil || qualify(obj.Pkg()) == ""
	return (own || obj.Exported()) && token.IsIdentifier(obj.Name()) && obj.Name() != "_" && !strings.Contains(obj.Name(), placeholder)
}

// pointee looks through one pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// fields returns the visible fields that t, or what it points to, declares itself.
func fields(t types.Type) (list []types.Object) {
	if s, ok := pointee(t).Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if visible(field) {
				list = append(list, field)
			}
		}
	}
	return list
}

// members returns all that can follow a value of type t and a dot.
func members(t types.Type, addressable bool) (list []types.Object) {
	names := map[string]*types.Package{}
	seen := map[types.Type]bool{}
	var addFields func(t types.Type)
	addFields = func(t types.Type) {
		s, ok := pointee(t).Underlying().(*types.Struct)
		if !ok || seen[s] || len(seen) > 100 { // a generic type can embed endless instances
			return
		}
		seen[s] = true
		for field := range s.Fields() {
			names[field.Name()] = field.Pkg()
			if field.Embedded() {
				addFields(field.Type())
			}
		}
	}
	addFields(t)
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names[method.Obj().Name()] = method.Obj().Pkg()
		}
	}
	for name, pkg := range names {
		// The language decides between names that collide.
		if obj, _, _ := types.LookupFieldOrMethod(t, addressable, pkg, name); obj != nil && visible(obj) {
			list = append(list, obj)
		}
	}
	return list
}
