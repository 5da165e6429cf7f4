package check

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// ID returns the identity of a named type that no compiled package declares, or
// zero. Checking a declaration again makes a new object with the same identity.
func (s *Scope) ID(name *types.TypeName) int {
	pkg := name.Pkg()
	if pkg == nil || pkg.Path() != Path && name.Parent() == pkg.Scope() {
		return 0
	}
	if s.ids[name] == 0 {
		s.ids[name] = s.nextID()
	}
	return s.ids[name]
}

// Key returns a string that is equal for two types exactly when they are
// identical, whichever cells they were checked in.
func (s *Scope) Key(t types.Type) string {
	var b strings.Builder
	s.writeKey(&b, t)
	return b.String()
}

func (s *Scope) writeKey(b *strings.Builder, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		b.WriteString(types.Typ[t.Kind()].Name())
		return
	case *types.TypeParam:
		fmt.Fprint(b, "param", t.Index())
		return
	case *types.Named:
		if id := s.ID(t.Obj()); id != 0 {
			fmt.Fprintf(b, "%s#%d", t.Obj().Name(), id)
		} else {
			b.WriteString(types.TypeString(t.Origin(), nil))
		}
	case *types.Pointer:
		b.WriteString("*")
	case *types.Slice:
		b.WriteString("[]")
	case *types.Map:
		b.WriteString("map")
	case *types.Array:
		fmt.Fprintf(b, "[%d]", t.Len())
	case *types.Chan:
		fmt.Fprint(b, "chan", t.Dir())
	case *types.Signature:
		fmt.Fprint(b, "func", t.Params().Len(), t.Variadic())
	case *types.Struct:
		b.WriteString("struct")
		for i := range t.NumFields() {
			fmt.Fprintf(b, " %s %t %q", t.Field(i).Id(), t.Field(i).Embedded(), t.Tag(i))
		}
	case *types.Interface:
		b.WriteString("interface")
		for m := range t.Methods() {
			b.WriteString(" " + m.Id())
		}
		if !t.IsMethodSet() {
			b.WriteString(types.TypeString(t, nil))
		}
	default:
		b.WriteString(t.String())
	}
	b.WriteByte('(')
	for _, part := range Parts(t) {
		s.writeKey(b, part)
		b.WriteByte(',')
	}
	b.WriteByte(')')
}

// Parts returns the types that t is written with. For a named type, these are its type arguments.
func Parts(t types.Type) (parts []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, arg)
		}
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Signature:
		return append(Parts(t.Params()), Parts(t.Results())...)
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Interface:
		for m := range t.Methods() {
			parts = append(parts, m.Type())
		}
	}
	return parts
}

// definitionKey is equal for two declarations of a type that values can pass between.
func (s *Scope) definitionKey(name *types.TypeName) string {
	named, ok := name.Type().(*types.Named)
	if !ok {
		return ""
	}
	key := s.Key(named.Underlying())
	for p := range named.TypeParams().TypeParams() {
		key += ";" + s.Key(p.Constraint())
	}
	return key
}

// Current returns the newest form of a named type, which has its newest methods.
func (s *Scope) Current(t *types.Named) *types.Named {
	latest := s.latest[s.ID(t.Obj())]
	if latest == nil || latest == t.Obj() {
		return t
	}
	if t.TypeArgs().Len() == 0 {
		return latest.Type().(*types.Named)
	}
	instance, _ := types.Instantiate(nil, latest.Type(), Parts(t), false) // fails only when validating
	return instance.(*types.Named)
}

// Newest returns a type in the form that has its newest methods.
func (s *Scope) Newest(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return s.Current(t)
	case *types.Pointer:
		return types.NewPointer(s.Newest(t.Elem()))
	case *types.Struct:
		fields, tags := slices.Collect(t.Fields()), make([]string, t.NumFields())
		for i, f := range fields {
			if tags[i] = t.Tag(i); f.Embedded() {
				fields[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), s.Newest(f.Type()), true)
			}
		}
		return types.NewStruct(fields, tags)
	}
	return t
}

// TakesMethodsFrom reports whether some named types, given by identity, decide the methods of t.
func (s *Scope) TakesMethodsFrom(t types.Type, names map[int]*types.TypeName) bool {
	switch t := types.Unalias(elemOrSelf(t)).(type) {
	case *types.Named:
		return names[s.ID(t.Obj())] != nil // it is checked again along with what it embeds
	case *types.Struct:
		for f := range t.Fields() {
			if f.Embedded() && s.TakesMethodsFrom(f.Type(), names) {
				return true
			}
		}
	}
	return false
}
