// Package describe gives the session's types their descriptors at run time: the
// names, fields and methods that interfaces and reflection need.
package describe

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Source supplies what descriptors are made from.
type Source interface {
	// Compiled returns the descriptor of a compiled package's type.
	Compiled(*types.Named) (reflect.Type, bool)
	// Method returns the slot of a concrete method, and sees that it gets defined.
	Method(*types.Selection) *form.Slot
	// Failing returns a function value that fails the cell.
	Failing(signature reflect.Type, message string) unsafe.Pointer
}

// Table holds the descriptors of one session.
type Table struct {
	scope  *check.Scope
	eraser *erase.Eraser
	source Source

	declared  map[string]*declared
	undefined []func()
	types     map[string]reflect.Type
	tabs      map[[2]string]*Tab
	stubs     map[entry]abi.Stub
	// Changed since the last Publish:
	changed []*declared
}

// declared is a type whose descriptor is ours. It keeps it for good, whatever becomes of its methods.
type declared struct {
	*abi.Declared
	typ            types.Type
	value, pointer []abi.Method
}

// Tab is the first word of an interface that holds some concrete type.
type Tab struct {
	Word    unsafe.Pointer
	Methods []*form.Slot // that the interface can call

	iface, concrete types.Type
}

// New returns an empty table.
func New(scope *check.Scope, eraser *erase.Eraser, source Source) *Table {
	return &Table{
		scope: scope, eraser: eraser, source: source,
		declared: map[string]*declared{}, types: map[string]reflect.Type{}, tabs: map[[2]string]*Tab{},
		stubs: map[entry]abi.Stub{},
	}
}

// unimplemented is a word that no interface holds.
var unimplemented = unsafe.Pointer(new(byte))

// Tab returns the first word for a pair of types.
func (t *Table) Tab(iface, concrete types.Type) *Tab {
	key := [2]string{t.scope.Key(iface), t.scope.Key(concrete)}
	if t.tabs[key] == nil {
		t.tabs[key] = &Tab{iface: iface, concrete: concrete}
		t.fill(t.tabs[key])
	}
	return t.tabs[key]
}

func (t *Table) link(tab *Tab) {
	abi.Poke(&tab.Word, cmp.Or(abi.Tab(t.Type(tab.iface), t.Type(tab.concrete)), unimplemented))
}

func (t *Table) fill(tab *Tab) {
	t.link(tab)
	if iface := tab.iface.Underlying().(*types.Interface); !iface.Empty() && t.fromCells(tab.concrete) {
		set := types.NewMethodSet(t.scope.Newest(tab.concrete))
		for m := range iface.Methods() {
			if sel := set.Lookup(m.Pkg(), m.Name()); sel != nil {
				tab.Methods = append(tab.Methods, t.source.Method(sel))
			}
		}
	}
}

// fromCells reports whether a type is written with one that a cell declares.
func (t *Table) fromCells(typ types.Type) bool {
	named, ok := types.Unalias(typ).(*types.Named)
	return ok && t.scope.ID(named.Obj()) != 0 || slices.ContainsFunc(check.Parts(typ), t.fromCells)
}

// Type returns a type's descriptor.
func (t *Table) Type(typ types.Type) reflect.Type {
	key := t.scope.Key(typ)
	if t.types[key] == nil {
		t.types[key] = t.describe(typ)
		t.finish()
	}
	return t.types[key]
}

// finish defines the types that have been declared.
func (t *Table) finish() {
	for len(t.undefined) > 0 {
		define := t.undefined[0]
		t.undefined = t.undefined[1:]
		define()
	}
}

func (t *Table) describe(typ types.Type) reflect.Type {
	switch typ := types.Unalias(typ).(type) {
	case *types.Basic:
		return erase.Basic(typ)
	case *types.Named:
		if compiled, ok := t.source.Compiled(typ); ok {
			return compiled
		}
		return t.declare(typ)
	case *types.Pointer:
		return reflect.PointerTo(t.describe(typ.Elem()))
	case *types.Slice:
		return reflect.SliceOf(t.describe(typ.Elem()))
	case *types.Array:
		return reflect.ArrayOf(int(typ.Len()), t.describe(typ.Elem()))
	case *types.Map:
		return reflect.MapOf(t.describe(typ.Key()), t.describe(typ.Elem()))
	case *types.Chan:
		dirs := map[types.ChanDir]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}
		return reflect.ChanOf(dirs[typ.Dir()], t.describe(typ.Elem()))
	case *types.Signature:
		return reflect.FuncOf(t.describeAll(typ.Params()), t.describeAll(typ.Results()), typ.Variadic())
	case *types.Interface:
		if typ.NumMethods() == 0 {
			return reflect.TypeFor[any]()
		}
	case *types.Struct:
		if !embeds(typ) {
			return reflect.StructOf(t.fields(typ))
		}
	}
	return t.declare(types.Unalias(typ))
}

func (t *Table) describeAll(tuple *types.Tuple) (list []reflect.Type) {
	for v := range tuple.Variables() {
		list = append(list, t.describe(v.Type()))
	}
	return list
}

func embeds(s *types.Struct) bool {
	for f := range s.Fields() {
		if f.Embedded() {
			return true
		}
	}
	return false
}

func (t *Table) fields(s *types.Struct) []reflect.StructField {
	fields := make([]reflect.StructField, s.NumFields())
	for i := range fields {
		f := s.Field(i)
		fields[i] = reflect.StructField{Name: f.Name(), Type: t.describe(f.Type()), Tag: reflect.StructTag(s.Tag(i)), Anonymous: f.Embedded()}
		if !f.Exported() {
			fields[i].PkgPath = f.Pkg().Path()
		}
	}
	return fields
}
