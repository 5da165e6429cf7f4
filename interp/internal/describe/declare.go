package describe

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// declare makes a descriptor that package reflect cannot. Its definition waits
// until the types in progress exist.
func (t *Table) declare(typ types.Type) reflect.Type {
	key := t.scope.Key(typ)
	if d := t.declared[key]; d != nil {
		return d.Type()
	}
	outline := abi.Outline{
		String: t.typeString(typ), Kind: kindOf(typ), Layout: t.eraser.Type(typ),
		Comparable: types.Comparable(typ), Regular: t.regular(typ),
	}
	if named, ok := typ.(*types.Named); ok {
		outline.PkgPath = named.Obj().Pkg().Path()
	}
	if sig, ok := typ.Underlying().(*types.Signature); ok {
		outline.Params = len(check.Parts(sig))
	}
	d := &declared{Declared: abi.Declare(outline), typ: typ}
	t.declared[key] = d
	t.undefined = append(t.undefined, func() {
		t.define(d.Declared, typ.Underlying())
		d.value, d.pointer = t.methodSets(d)
		d.SetMethods(d.value, d.pointer)
	})
	return d.Type()
}

// methodSets describes the methods that a type and its pointer type have now.
func (t *Table) methodSets(d *declared) (value, pointer []abi.Method) {
	typ := t.scope.Newest(d.typ)
	pointerSet := methodSet(types.NewPointer(typ))
	return t.methods(methodSet(typ), pointerSet, abi.IsDirect(d.Type())), t.methods(pointerSet, pointerSet, true)
}

func (t *Table) define(d *abi.Declared, underlying types.Type) {
	switch u := underlying.(type) {
	case *types.Struct:
		d.DefineStruct(t.fields(u))
	case *types.Interface:
		var methods []abi.Method
		for m := range u.Methods() {
			methods = append(methods, t.method(m, m.Signature()))
		}
		d.DefineInterface(methods)
	default:
		d.Define(t.describe(u))
	}
}

func kindOf(typ types.Type) reflect.Kind {
	switch u := typ.Underlying().(type) {
	case *types.Basic:
		return erase.Basic(u).Kind()
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	case *types.Interface:
		return reflect.Interface
	}
	return reflect.Struct
}

// regular reports whether values of a type are equal exactly when their bytes are.
func (t *Table) regular(typ types.Type) bool {
	switch u := typ.Underlying().(type) {
	case *types.Basic:
		return abi.IsRegular(erase.Basic(u))
	case *types.Pointer, *types.Chan:
		return true
	case *types.Array:
		return t.regular(u.Elem())
	case *types.Struct:
		var filled uintptr
		for f := range u.Fields() {
			if f.Name() == "_" || !t.regular(f.Type()) {
				return false
			}
			filled += t.eraser.Type(f.Type()).Size()
		}
		return filled == t.eraser.Type(typ).Size()
	}
	return false
}

// methodSet returns a concrete type's methods in the runtime's order.
func methodSet(typ types.Type) []*types.Selection {
	if types.IsInterface(typ) {
		return nil
	}
	// Neither an interface nor reflection can reach a generic method.
	generic := func(sel *types.Selection) bool { return sel.Obj().(*types.Func).Signature().TypeParams().Len() > 0 }
	plain := slices.DeleteFunc(slices.Collect(types.NewMethodSet(typ).Methods()), generic)
	return slices.SortedFunc(slices.Values(plain), func(x, y *types.Selection) int {
		a, b := x.Obj(), y.Obj()
		if a.Exported() != b.Exported() {
			return map[bool]int{true: -1, false: 1}[a.Exported()]
		}
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Id(), b.Id()))
	})
}

func (t *Table) method(m types.Object, sig *types.Signature) abi.Method {
	method := abi.Method{Name: m.Name(), Signature: t.describe(sig)}
	if !m.Exported() {
		method.PkgPath = m.Pkg().Path()
	}
	return method
}

// methods describes a method set. An interface passes a pointer to its value, unless the value is direct.
func (t *Table) methods(set, pointerSet []*types.Selection, direct bool) []abi.Method {
	methods := make([]abi.Method, len(set))
	for i, sel := range set {
		viaInterface := sel
		if !direct {
			viaInterface = pointerSet[slices.IndexFunc(pointerSet, func(p *types.Selection) bool { return p.Obj().Id() == sel.Obj().Id() })]
		}
		methods[i] = t.method(sel.Obj(), sel.Type().(*types.Signature))
		methods[i].Direct, methods[i].ViaInterface = t.stub(entry{t.source.Method(sel), false}), t.stub(entry{t.source.Method(viaInterface), !direct})
	}
	return methods
}

// entry is a way into a method.
type entry struct {
	slot *form.Slot
	// boxed is the way for an interface's copy of a value, which a method that takes a pointer must never get.
	boxed bool
}

func (t *Table) stub(e entry) abi.Stub {
	stub, ok := t.stubs[e]
	if !ok {
		var err error
		if stub, err = abi.NewStub(&e.slot.Code); err != nil {
			panic(err)
		}
		t.stubs[e] = stub
	}
	stub.Redirect(&e.slot.Code)
	return stub
}

// typeString spells a type as reflection does.
func (t *Table) typeString(typ types.Type) string {
	var members []string
	switch typ := typ.(type) {
	case *types.Named:
		return typ.Obj().Pkg().Name() + "." + typ.Obj().Name() + t.typeArguments(typ)
	case *types.Interface:
		for m := range typ.Methods() {
			members = append(members, m.Id()+strings.TrimPrefix(t.describe(m.Type()).String(), "func"))
		}
		return "interface { " + strings.Join(members, "; ") + " }"
	}
	for _, f := range t.fields(typ.(*types.Struct)) {
		member := f.Type.String()
		if !f.Anonymous {
			member = f.Name + " " + member
		}
		if f.Tag != "" {
			member += " " + strconv.Quote(string(f.Tag))
		}
		members = append(members, member)
	}
	return "struct { " + strings.Join(members, "; ") + " }"
}

// typeArguments spells them as the compiler does, with each package's whole path.
func (t *Table) typeArguments(typ *types.Named) string {
	var args, fullNames []string
	for _, arg := range check.Parts(typ) {
		args = append(args, t.describe(arg).String())
	}
	if args == nil {
		return ""
	}
	for work := check.Parts(typ); len(work) > 0; work = work[1:] {
		named, ok := types.Unalias(work[0]).(*types.Named)
		if !ok {
			work = append(work, check.Parts(work[0])...)
		} else if pkg := named.Obj().Pkg(); pkg != nil {
			// An instance's own arguments have their paths already.
			short := t.describe(named).String()
			fullNames = append(fullNames, short, pkg.Path()+strings.TrimPrefix(short, pkg.Name()))
		}
	}
	return "[" + strings.NewReplacer(fullNames...).Replace(strings.Join(args, ",")) + "]"
}
