package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func (b *builder) pairKey(from, to types.Type) string {
	return b.scope.Key(from) + " " + b.scope.Key(to)
}

// tab reads the first word of an interface that holds a concrete type.
func (b *builder) tab(iface, concrete types.Type) expr {
	tab := b.types.Tab(iface, concrete)
	word := &form.Address{Key: "tab " + b.pairKey(iface, concrete), Pointer: unsafe.Pointer(&tab.Word), Methods: tab.Methods}
	return derive(&form.Deref{Pointer: word, T: erase.Pointer})
}

func (b *builder) makeInterface(v *ssa.MakeInterface) expr {
	concrete := types.Default(v.X.Type())
	x, tab := b.use(v.X), b.tab(v.Type(), concrete)
	var data expr
	switch {
	case abi.IsDirect(x.typ):
		data = b.view(x, erase.Pointer)
	case x.isConstant():
		boxed := reflect.New(x.typ)
		boxed.Elem().Set(x.constant())
		data = hostPointer(fmt.Sprintf("boxed %v %#v", x.typ, x.constant()), boxed.UnsafePointer())
	default:
		data = b.box(x)
	}
	return b.interfaceOf(tab, data)
}

func (b *builder) interfaceOf(tab, data expr) expr {
	result := b.newVar(erase.Interface)
	b.compute(field(result, 1), data)
	b.compute(field(result, 0), tab)
	return result
}

func (b *builder) changeType(to, from ssa.Value) expr {
	if types.IsInterface(to.Type()) {
		return b.asInterface(b.use(from), from.Type(), to.Type())
	}
	return b.view(b.use(from), b.typeOf(to))
}

// asInterface converts between interfaces. Each has its own method tables, even for the same methods.
func (b *builder) asInterface(x expr, from, to types.Type) expr {
	isEmpty := func(t types.Type) bool { return t.Underlying().(*types.Interface).NumMethods() == 0 }
	if x.isConstant() || isEmpty(from) && isEmpty(to) || b.scope.Key(from) == b.scope.Key(to) {
		return x
	}
	x = b.hold(x)
	tab := b.runtime("Widener "+b.pairKey(from, to), rt.Widener(b.types.Type(from), b.types.Type(to)), field(x, 0))[0]
	return b.interfaceOf(tab, field(x, 1))
}

func (b *builder) typeAssert(v *ssa.TypeAssert) expr {
	static, asserted := v.X.Type(), v.AssertedType
	x, ok := b.hold(b.use(v.X)), b.newVar(boolType)
	result := b.newVar(b.eraser.Type(asserted))
	var extract func()
	if types.IsInterface(asserted) {
		tab := b.runtime("Converter "+b.pairKey(static, asserted), rt.Converter(b.types.Type(static), b.types.Type(asserted)), field(x, 0))[0]
		b.compute(ok, operate(tab, token.NEQ, null()))
		extract = func() { b.compute(result, b.interfaceOf(tab, field(x, 1))) }
	} else {
		b.holds(ok, x, static, asserted)
		extract = func() { b.compute(result, b.unbox(field(x, 1), result.typ)) }
	}
	if v.CommaOk {
		b.compute(result, zero(result.typ))
		b.when(ok, extract)
		return tuple(result, ok)
	}
	b.when(not(ok), func() {
		if v.Pos().IsValid() || !types.Identical(static, asserted) {
			b.panics("PanicAssertion "+b.pairKey(static, asserted), rt.PanicAssertion(b.types.Type(static), b.types.Type(asserted)), field(x, 0))
		} else { // the check of a method value's receiver
			b.panics("PanicNil", rt.PanicNil)
		}
	})
	extract()
	return result
}

// holds sets ok to whether an interface holds a concrete type.
func (b *builder) holds(ok, x expr, static, concrete types.Type) {
	b.compute(ok, operate(field(x, 0), token.EQL, b.tab(static, concrete)))
	thorough := func() {
		test := rt.Holds(b.types.Type(static), b.types.Type(concrete))
		b.compute(ok, b.runtime("Holds "+b.pairKey(static, concrete), test, field(x, 0))[0])
	}
	if literal, unnamed := types.Unalias(static).(*types.Interface); unnamed && literal.NumMethods() > 0 {
		b.when(not(ok), thorough) // compiled code has its own descriptor of such an interface
	}
}

func (b *builder) unbox(data expr, t reflect.Type) expr {
	if abi.IsDirect(t) {
		return b.view(data, t)
	}
	return b.loadAt(data, t)
}
