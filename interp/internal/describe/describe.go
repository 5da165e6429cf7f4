// Package describe gives the session's types their descriptors at run time: the
// names, fields and methods that interfaces and reflection need.
package describe

import (
	"go/types"
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// Source supplies what descriptors are made from.
type Source interface {
	// Compiled returns the descriptor of a compiled package's type.
	Compiled(*types.Named) (reflect.Type, bool)
	// Method returns the slot of a concrete method, and sees that it gets defined.
	Method(*types.Selection) *form.Slot
}

// Table holds the descriptors of one session.
type Table struct {
	// Replaced is set once some type has had more than one descriptor. Lowered code reads it.
	Replaced bool

	scope  *check.Scope
	eraser *erase.Eraser
	source Source

	declared   map[string]*declared
	undefined  []func()
	types      map[string]*reference
	tabs       map[[2]string]*Tab
	stubs      map[*form.Slot]abi.Stub
	methodSets map[int]string // of each named type, when it was last declared
}

type declared struct {
	typ        types.Type
	descriptor reflect.Type
}

type reference struct {
	typ types.Type
	ref *rt.Type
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
		declared: map[string]*declared{}, types: map[string]*reference{}, tabs: map[[2]string]*Tab{},
		stubs: map[*form.Slot]abi.Stub{}, methodSets: map[int]string{},
	}
}

// Type returns a reference to a type's descriptor that follows its replacements.
func (t *Table) Type(typ types.Type) *rt.Type {
	key := t.scope.Key(typ)
	if t.types[key] == nil {
		t.types[key] = &reference{typ, rt.TypeOf(t.Descriptor(typ))}
	}
	return t.types[key].ref
}

// unimplemented is a word that no interface holds.
var unimplemented = unsafe.Pointer(new(byte))

// Tab returns the first word for a pair of types, which follows their replacements.
func (t *Table) Tab(iface, concrete types.Type) *Tab {
	key := [2]string{t.scope.Key(iface), t.scope.Key(concrete)}
	if t.tabs[key] == nil {
		t.tabs[key] = &Tab{iface: iface, concrete: concrete}
		t.fill(t.tabs[key])
	}
	return t.tabs[key]
}

func (t *Table) fill(tab *Tab) {
	word := abi.Tab(t.Type(tab.iface).Get(), t.Type(tab.concrete).Get())
	if word == nil {
		word = unimplemented
	}
	abi.Poke(&tab.Word, word)
	if iface := tab.iface.Underlying().(*types.Interface); tab.Methods == nil && !iface.Empty() && t.Mutable(tab.concrete) {
		set := types.NewMethodSet(tab.concrete)
		for m := range iface.Methods() {
			if sel := set.Lookup(m.Pkg(), m.Name()); sel != nil {
				tab.Methods = append(tab.Methods, t.source.Method(sel))
			}
		}
	}
}

// Mutable reports whether a type's descriptor can ever be replaced.
func (t *Table) Mutable(typ types.Type) bool {
	return t.reaches(typ, func(int) bool { return true }, map[int]bool{})
}

// Descriptor returns a type's descriptor as it is now.
func (t *Table) Descriptor(typ types.Type) reflect.Type {
	descriptor := t.describe(typ)
	for len(t.undefined) > 0 {
		define := t.undefined[0]
		t.undefined = t.undefined[1:]
		define()
	}
	return descriptor
}

func (t *Table) describe(typ types.Type) reflect.Type {
	switch typ := types.Unalias(typ).(type) {
	case *types.Basic:
		return erase.Basic(typ)
	case *types.Named:
		if compiled, ok := t.source.Compiled(typ); ok {
			return compiled
		}
		return t.declare(t.scope.Current(typ))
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
