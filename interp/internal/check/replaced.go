package check

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Rebinding is a name that has come to stand for other code. What was compiled
// against the old code, and cannot be checked again, must not go on calling it.
type Rebinding struct {
	Name string
	// Variable is set if the name stood for a variable that holds a function.
	Variable *Variable
	// Forgotten says that the name is a generated one, and that its code is left to those who hold it.
	Forgotten bool
}

// Replaced words the failure of a call to code that has been replaced.
func Replaced(name string) string {
	return Tidy(name) + " has been redefined in a way that this call cannot follow: run the cell that made the closure or value again"
}

// MethodTitle names a method as one of a type's.
func MethodTitle(receiver types.Type, method string) string {
	if named, ok := types.Unalias(elemOrSelf(receiver)).(*types.Named); ok {
		return named.Obj().Name() + "." + method
	}
	return method
}

func holdsFunction(v *Variable) bool {
	if v == nil {
		return false
	}
	_, isFunc := v.Type.Underlying().(*types.Signature)
	return isFunc
}

// rebinding describes what it means for older code that a name gets a new binding.
func (s *Scope) rebinding(name string, b *binding) []Rebinding {
	old := s.names[name].variableOrNil()
	switch {
	case b.path != "", b.variable != nil && (!holdsFunction(b.variable) || b.variable.wraps):
		return nil // no code takes the place of the old
	case holdsFunction(old) && old != b.variable:
		return []Rebinding{{Name: name, Variable: old}}
	}
	return []Rebinding{{Name: name}}
}

// Text returns the source of the function that a name stands for.
func (s *Scope) Text(name string) string {
	b := s.names[name]
	if b == nil || b.decl == nil {
		return ""
	}
	file := s.fset.File(b.decl.node.Pos())
	prefix := s.sources[file].prefix
	return b.decl.source.Text[file.Offset(b.decl.node.Pos())-prefix : file.Offset(b.decl.node.End())-prefix]
}

// StillMeans reports whether code compiled from a function, whose source was text, is still right for its callers.
// That of an unedited function is, for the methods of a type that has been replaced.
func (s *Scope) StillMeans(fn *types.Func, text string) bool {
	_, now, _ := s.Lookup(fn.Name())
	return now == fn || s.servesOldType[fn.Name()] && s.Text(fn.Name()) == text
}

// noteReplacedTypes records the functions that the methods of the types which a cell replaces can call.
func (s *Scope) noteReplacedTypes(c *Cell) {
	for name := range c.bindings {
		old := s.names[name]
		if old == nil || old.decl == nil {
			continue
		}
		if t, isType := old.object.(*types.TypeName); isType && c.Types[s.ID(t)] == nil {
			for _, method := range old.decl.methods {
				for callee := range reachable(method.references, s.referencesOf) {
					s.servesOldType[callee] = true
				}
			}
		}
	}
}

// promotedMethods finds where function literals use a method that comes from an embedded field.
// Each is listed by its name and, if it is called, by the call's opening parenthesis.
func promotedMethods(c *Cell) map[token.Pos]*types.Selection {
	found := map[token.Pos]*types.Selection{}
	note := func(pos token.Pos, e ast.Expr) {
		selector, _ := ast.Unparen(e).(*ast.SelectorExpr)
		if sel := c.Info.Selections[selector]; sel != nil && sel.Kind() != types.FieldVal && len(sel.Index()) > 1 {
			found[pos] = sel
		}
	}
	for literal := range outermost[*ast.FuncLit](c.File) {
		for n := range ast.Preorder(literal) {
			switch n := n.(type) {
			case *ast.CallExpr:
				note(n.Lparen, n.Fun)
			case *ast.SelectorExpr:
				note(n.Sel.Pos(), n)
			}
		}
	}
	return found
}

// keepLocalTypes lets the types inside a function that is checked again keep their identities, if they are unchanged.
func (p *plan) keepLocalTypes(d *decl, c *Cell) {
	before := d.localTypes
	d.localTypes = map[*ast.TypeSpec]*types.TypeName{}
	for n := range ast.Preorder(d.node) {
		spec, ok := n.(*ast.TypeSpec)
		if !ok || spec.Assign.IsValid() {
			continue
		}
		now, ok := c.Info.Defs[spec.Name].(*types.TypeName)
		if !ok {
			continue
		}
		if old := before[spec]; old != nil {
			if p.ids[now] = p.ID(old); p.definitionKey(old) != p.definitionKey(now) {
				p.ids[now] = p.nextID()
			}
		}
		d.localTypes[spec], c.Types[p.ID(now)] = now, now
	}
}
