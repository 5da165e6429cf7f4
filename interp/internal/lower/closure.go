package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// A closure captures one pointer, which is the same in every tier. It points to
// a struct of the captured values, unless they are just one pointer.

func environment(captured []expr) (layout reflect.Type, direct bool) {
	var fields []reflect.Type
	for _, value := range captured {
		fields = append(fields, value.typ)
	}
	return erase.Struct(fields...), len(fields) == 1 && fields[0] == erase.Pointer
}

// closure makes a function value from a function and the values that it captures.
func (b *builder) closure(fn *form.Func, captured []expr) expr {
	env := null()
	if layout, direct := environment(captured); direct {
		env = captured[0]
	} else if len(captured) > 0 {
		env = b.allocate(layout)
		for i, value := range captured {
			b.compute(field(b.placeAt(env, layout), i), value)
		}
	}
	value := b.newVar(erase.Pointer)
	value.nonNil = true
	b.add(&form.Close{To: value.variable(), Func: fn, Env: env.node})
	return value
}

// unpack begins a closure by giving its free values those that it captured.
func (b *builder) unpack(env expr, free []ssa.Value) {
	var captured []expr
	for _, v := range free {
		captured = append(captured, expr{typ: b.typeOf(v)})
	}
	layout, direct := environment(captured)
	for i, v := range free {
		value := env
		if !direct {
			value = b.hold(field(b.loadAt(env, layout), i))
		}
		// A function literal captures the addresses of variables, but a method value its receiver.
		variable, ok := v.(*ssa.FreeVar)
		value.nonNil = ok && variable.Parent().Parent() != nil && !b.out.Wrapper
		b.values[v] = value
	}
}

// thunk evaluates the operands of a go or defer statement, and returns a func() that makes the call.
func (b *builder) thunk(c *ssa.CallCommon, name string) expr {
	var free []ssa.Value
	var captured []expr
	for _, v := range append([]ssa.Value{c.Value}, c.Args...) {
		switch v.(type) {
		case *ssa.Const, *ssa.Global, *ssa.Function, *ssa.Builtin:
		default:
			free, captured = append(free, v), append(captured, b.simple(b.use(v)))
		}
	}
	if c.IsInvoke() {
		b.checkedPointer(field(b.hold(b.use(c.Value)), 0))
	}
	inner := b.newBuilder(&form.Func{Name: name, Wrapper: true, Closure: true, Params: 1})
	inner.pos = b.pos
	inner.unpack(inner.newVar(erase.Pointer), free)
	inner.call(c)
	inner.emit(&form.Return{})
	inner.out.Blocks = []*form.Block{{Body: inner.body}}
	return b.closure(inner.out, captured)
}
