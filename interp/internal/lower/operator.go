package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func (b *builder) binary(v *ssa.BinOp) expr {
	if v.Op == token.EQL || v.Op == token.NEQ {
		return b.equality(v)
	}
	x, y := b.use(v.X), b.use(v.Y)
	if y.shape == constant {
		x = b.unconstant(x)
	}
	dividesInteger := false
	switch v.Op {
	case token.QUO, token.REM:
		if y.shape == constant && y.constant.IsZero() {
			y = b.hold(y)
		}
		dividesInteger = y.shape != constant && y.typ.Kind() <= reflect.Uintptr
	case token.SHL, token.SHR:
		y = b.shiftCount(y)
	case token.ADD:
		if x.typ.Kind() == reflect.String && x.shape != constant && y.shape != constant {
			// Only joining two variables can double a string at each step.
			x, y = b.hold(x), b.hold(y)
			b.checkGrowth(y, derive(intType, operation, "%v + %v", length(x), length(y)), 1)
		}
	}
	op := v.Op.String()
	if v.Op == token.REM {
		op = "%%"
	}
	e := derive(b.typeOf(v), operation, "%v "+op+" %v", x, y)
	if dividesInteger {
		e.faults = append(e.faults, b.pos)
	}
	return e
}

// shiftCount checks a count, which yaegi would take as unsigned, and would give the other operand's type.
func (b *builder) shiftCount(count expr) expr {
	if count.shape == constant && (count.constant.CanUint() && count.constant.Uint() < 256 ||
		count.constant.CanInt() && uint64(count.constant.Int()) < 256) {
		return count
	}
	count = b.hold(count)
	if count.typ.Kind() <= reflect.Int64 {
		b.when(compare(count, "<", b.zero(count.typ)), func() { b.runtime("PanicShift", rt.PanicShift) })
	}
	return count
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func (b *builder) equality(v *ssa.BinOp) expr {
	left, right, op := v.X, v.Y, v.Op.String()
	if isNil(left) {
		left, right = right, left
	}
	t := left.Type()
	x := b.unconstant(b.use(left))
	var same expr
	switch {
	case x.typ.Kind() == reflect.Slice:
		return derive(boolType, operation, "%v "+op+" nil", x)
	case types.IsInterface(t) && isNil(right):
		return compare(field(x, 0), op, b.null())
	case types.IsInterface(t):
		other := b.asInterface(b.use(right), right.Type(), t)
		same = b.runtime("InterfacesEqual "+b.scope.Key(t), rt.InterfacesEqual(b.types.Type(t)), x, other)[0]
	case !comparesErased(t):
		same = b.runtime("ValuesEqual "+b.scope.Key(t), rt.ValuesEqual(b.types.Type(t)), b.box(x), b.box(b.use(right)))[0]
	default:
		y := b.view(b.use(right), x.typ)
		if x.typ.Kind() == reflect.Bool { // yaegi would give both operands one branch
			x, y = b.hold(x), b.simple(y)
		}
		return compare(x, op, y)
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
