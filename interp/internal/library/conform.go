package library

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// conform gives a package's structs the fields that they were compiled with. Even
// a patch release of Go may change the private ones, and a cell that defines a
// type from a struct takes its layout from the checker.
func (l *Library) conform(pkg *types.Package) {
	for _, s := range l.compiled[pkg.Path()].symbols {
		name, _ := pkg.Scope().Lookup(s.Name).(*types.TypeName)
		if name == nil {
			continue
		}
		named, _ := types.Unalias(name.Type()).(*types.Named)
		compiled := reflect.TypeOf(s.Value).Elem()
		if named != nil && named.TypeArgs().Len() == 0 && compiled.Kind() == reflect.Struct && !sameFields(named.Underlying(), compiled) {
			named.SetUnderlying(l.compiledFields(named, compiled))
		}
	}
}

// compiledFields keeps each field that is as described, and hides the others.
func (l *Library) compiledFields(named *types.Named, compiled reflect.Type) *types.Struct {
	var described, fields []*types.Var
	var tags []string
	if s, ok := named.Underlying().(*types.Struct); ok {
		described = slices.Collect(s.Fields())
	}
	pkg := named.Obj().Pkg()
	for f := range compiled.Fields() {
		tags = append(tags, string(f.Tag))
		i := slices.IndexFunc(described, func(v *types.Var) bool { return v.Name() == f.Name && sameType(v.Type(), f.Type) })
		if i >= 0 {
			fields = append(fields, described[i])
			continue
		}
		if f.IsExported() {
			f.Name = "_" + f.Name
		}
		fields = append(fields, types.NewField(token.NoPos, pkg, f.Name, l.standIn(pkg, f.Type), false))
	}
	return types.NewStruct(fields, tags)
}

// standIn makes a type of which the checker knows only the size, and whose compiled form is t.
func (l *Library) standIn(pkg *types.Package, t reflect.Type) types.Type {
	unit := map[int]types.BasicKind{1: types.Uint8, 2: types.Uint16, 4: types.Uint32, 8: types.Uint64}[t.Align()]
	fields := []*types.Var{types.NewField(token.NoPos, pkg, "words", types.NewArray(types.Typ[unit], int64(t.Size())/int64(t.Align())), false)}
	if !t.Comparable() {
		incomparable := types.NewArray(types.NewSlice(types.Typ[unit]), 0)
		fields = slices.Insert(fields, 0, types.NewField(token.NoPos, pkg, "_", incomparable, false))
	}
	name := types.NewTypeName(token.NoPos, pkg, "field"+strconv.Itoa(len(l.standIns)), nil)
	l.standIns[name] = t
	return types.NewNamed(name, types.NewStruct(fields, nil), nil)
}

func sameFields(described types.Type, compiled reflect.Type) bool {
	s, ok := described.(*types.Struct)
	if !ok || compiled.Kind() != reflect.Struct || s.NumFields() != compiled.NumField() {
		return false
	}
	for i := range s.NumFields() {
		if f := compiled.Field(i); f.Name != s.Field(i).Name() || !sameType(s.Field(i).Type(), f.Type) {
			return false
		}
	}
	return true
}

// sameType goes by a named type's name, since its layout always comes from its compiled form.
func sameType(described types.Type, compiled reflect.Type) bool {
	kind := compiled.Kind()
	switch t := types.Unalias(described).(type) {
	case *types.Named:
		name, _, _ := strings.Cut(compiled.Name(), "[")
		return name == t.Obj().Name() && (t.Obj().Pkg() == nil || compiled.PkgPath() == t.Obj().Pkg().Path())
	case *types.Basic:
		return types.Typ[t.Kind()].String() == kind.String()
	case *types.Pointer:
		return kind == reflect.Pointer && sameType(t.Elem(), compiled.Elem())
	case *types.Slice:
		return kind == reflect.Slice && sameType(t.Elem(), compiled.Elem())
	case *types.Chan:
		return kind == reflect.Chan && sameType(t.Elem(), compiled.Elem())
	case *types.Array:
		return kind == reflect.Array && t.Len() == int64(compiled.Len()) && sameType(t.Elem(), compiled.Elem())
	case *types.Map:
		return kind == reflect.Map && sameType(t.Key(), compiled.Key()) && sameType(t.Elem(), compiled.Elem())
	case *types.Signature:
		return kind == reflect.Func
	case *types.Interface:
		return kind == reflect.Interface && t.NumMethods() == compiled.NumMethod()
	}
	return sameFields(types.Unalias(described), compiled)
}
