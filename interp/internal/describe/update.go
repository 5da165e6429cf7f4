package describe

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// Update brings the descriptors up to date with the types that a cell has
// declared. It reports whether it replaced any.
func (t *Table) Update(names map[int]*types.TypeName) (replaced bool) {
	again, changed := map[int]bool{}, map[int]bool{}
	for id, name := range names {
		old, known := t.methodSets[id]
		t.methodSets[id] = t.methodSetKey(name.Type().(*types.Named))
		if known {
			again[id], changed[id] = true, old != t.methodSets[id]
		}
	}
	if len(again) == 0 {
		return false
	}
	for _, key := range slices.Sorted(maps.Keys(t.declared)) {
		typ := t.declared[key].typ
		if t.reaches(typ, func(id int) bool { return changed[id] }, map[int]bool{}) {
			delete(t.declared, key)
			replaced = true
		} else if named, ok := typ.(*types.Named); ok && again[t.scope.ID(named.Obj())] {
			// The methods of a generic type's instances take their new bodies.
			current := t.scope.Current(named)
			for _, sel := range append(methodSet(current), methodSet(types.NewPointer(current))...) {
				t.source.Method(sel)
			}
		}
	}
	if replaced {
		abi.Poke(&t.Replaced, true)
		for _, r := range t.types {
			r.ref.Set(t.Descriptor(r.typ))
		}
		for _, tab := range t.tabs {
			t.fill(tab)
		}
	}
	return replaced
}

func (t *Table) methodSetKey(named *types.Named) string {
	var methods []string
	for m := range named.Methods() {
		_, byPointer := m.Signature().Recv().Type().(*types.Pointer)
		methods = append(methods, m.Name()+t.scope.Key(m.Type())+map[bool]string{true: "*"}[byPointer])
	}
	slices.Sort(methods)
	return strings.Join(methods, ";")
}

// reaches reports whether a type's descriptor leads to one of the session's named types that is wanted.
func (t *Table) reaches(typ types.Type, wanted func(id int) bool, seen map[int]bool) bool {
	parts := check.Parts(typ)
	if named, ok := types.Unalias(typ).(*types.Named); ok {
		if id := t.scope.ID(named.Obj()); id != 0 && !seen[id] {
			if seen[id] = true; wanted(id) {
				return true
			}
			parts = append(parts, named.Underlying())
			for m := range named.Methods() {
				parts = append(parts, m.Type())
			}
		}
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return t.reaches(part, wanted, seen) })
}

// Migrate gives the newest descriptors to the interface values that can be
// reached from a variable, so that they gain the methods added since.
func (t *Table) Migrate(variables []*check.Variable) {
	m := migration{}
	for _, v := range variables {
		if t.reachesInterface(v.Type, map[string]bool{}) {
			m.visit(t.Descriptor(v.Type), v.Address)
		}
	}
}

func (t *Table) reachesInterface(typ types.Type, seen map[string]bool) bool {
	key := t.scope.Key(typ)
	if seen[key] {
		return false
	}
	seen[key] = true
	return types.IsInterface(typ) ||
		slices.ContainsFunc(check.Parts(typ.Underlying()), func(part types.Type) bool { return t.reachesInterface(part, seen) })
}

type visited struct {
	typ     reflect.Type
	address unsafe.Pointer
}

type migration map[visited]bool

func (m migration) follow(typ reflect.Type, p unsafe.Pointer) {
	if p != nil && !m[visited{typ, p}] {
		m[visited{typ, p}] = true
		m.visit(typ, p)
	}
}

func (m migration) visit(typ reflect.Type, p unsafe.Pointer) {
	// A compiled package's private state may be in use by its own goroutines.
	private := typ.Kind() == reflect.Struct && typ.PkgPath() != "" && typ.PkgPath() != check.Path && !strings.HasPrefix(typ.PkgPath(), "container/")
	if private || !abi.HasPointers(typ) {
		return
	}
	switch v := reflect.NewAt(typ, p).Elem(); typ.Kind() {
	case reflect.Interface:
		m.visitInterface(typ, (*abi.Interface)(p))
	case reflect.Pointer:
		m.follow(typ.Elem(), v.UnsafePointer())
	case reflect.Struct:
		for f := range typ.Fields() {
			m.visit(f.Type, unsafe.Add(p, f.Offset))
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && abi.HasPointers(typ.Elem()); i++ {
			m.follow(typ.Elem(), v.Index(i).Addr().UnsafePointer())
		}
	case reflect.Map:
		m.visitMap(v)
	}
}

func (m migration) visitInterface(static reflect.Type, value *abi.Interface) {
	if value.Tab == nil {
		return
	}
	dynamic := rt.Latest(abi.DynamicType(static, value.Tab))
	if tab := abi.Tab(static, dynamic); tab != nil && tab != value.Tab {
		value.Tab = tab
	}
	if abi.IsDirect(dynamic) {
		m.visit(dynamic, unsafe.Pointer(&value.Data))
	} else {
		m.follow(dynamic, value.Data)
	}
}

func (m migration) visitMap(table reflect.Value) {
	at := visited{table.Type(), table.UnsafePointer()}
	if m[at] {
		return
	}
	m[at] = true
	var entries [][2]reflect.Value
	for it := table.MapRange(); it.Next(); {
		entry := [2]reflect.Value{reflect.New(table.Type().Key()).Elem(), reflect.New(table.Type().Elem()).Elem()}
		entry[0].SetIterKey(it)
		entry[1].SetIterValue(it)
		for _, v := range entry {
			m.visit(v.Type(), v.Addr().UnsafePointer())
		}
		entries = append(entries, entry)
	}
	table.Clear() // a key's hash depends on its descriptor
	for _, entry := range entries {
		table.SetMapIndex(entry[0], entry[1])
	}
}
