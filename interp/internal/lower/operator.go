package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func (b *builder) binary(v *ssa.BinOp) expr {
	if v.Op == token.EQL || v.Op == token.NEQ {
		return b.equality(v)
	}
	x, y := b.use(v.X), b.use(v.Y)
	if y.isConstant() {
		x = b.unconstant(x)
	}
	dividesInteger := false
	switch v.Op {
	case token.QUO, token.REM:
		if y.isConstant() && y.constant().IsZero() {
			y = b.hold(y)
		}
		dividesInteger = !y.isConstant() && y.typ.Kind() <= reflect.Uintptr
	case token.SHL, token.SHR:
		y = b.shiftCount(y)
	case token.ADD:
		if x.typ.Kind() == reflect.String && !x.isConstant() && !y.isConstant() {
			// Only joining two variables can double a string at each step.
			x, y = b.hold(x), b.hold(y)
			b.checkGrowth(y, operate(length(x), token.ADD, length(y)), 1)
		}
	}
	e := operate(x, v.Op, y)
	if dividesInteger {
		e.node.(*form.Binary).Pos = b.fault(&e)
	}
	return e
}

// shiftCount checks that a count is not negative.
func (b *builder) shiftCount(count expr) expr {
	if within(count, 255) {
		return count
	}
	count = b.hold(count)
	if count.typ.Kind() <= reflect.Int64 {
		b.when(operate(count, token.LSS, zero(count.typ)), func() { b.panics("PanicShift", rt.PanicShift) })
	}
	return count
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func (b *builder) equality(v *ssa.BinOp) expr {
	left, right, op := v.X, v.Y, v.Op
	if isNil(left) {
		left, right = right, left
	}
	t := left.Type()
	x := b.unconstant(b.use(left))
	var same expr
	switch {
	case x.typ.Kind() == reflect.Slice:
		return operate(x, op, zero(x.typ))
	case types.IsInterface(t) && isNil(right):
		return operate(field(x, 0), op, null())
	case types.IsInterface(t):
		other := b.asInterface(b.use(right), right.Type(), t)
		same = b.runtime("InterfacesEqual "+b.scope.Key(t), rt.InterfacesEqual(b.types.Type(t)), x, other)[0]
	case !comparesErased(t):
		same = b.runtime("ValuesEqual "+b.scope.Key(t), rt.ValuesEqual(b.types.Type(t)), b.lend(x), b.lend(b.use(right)))[0]
	default:
		return operate(x, op, b.view(b.use(right), x.typ))
	}
	if v.Op == token.NEQ {
		return not(same)
	}
	return same
}

// comparesErased reports whether == means the same for a type and its erasure.
func comparesErased(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return false
	case *types.Struct:
		for f := range u.Fields() {
			if f.Name() == "_" {
				return false
			}
		}
	case *types.Array:
	default:
		return true
	}
	return !slices.ContainsFunc(check.Parts(t.Underlying()), func(part types.Type) bool { return !comparesErased(part) })
}
