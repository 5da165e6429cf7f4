package lower

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func asInt(e expr) int {
	if v := e.constant(); v.CanUint() {
		return int(v.Uint())
	}
	return int(e.constant().Int())
}

// within reports whether an expression is a constant from 0 to limit.
func within(e expr, limit int) bool {
	return e.isConstant() && 0 <= asInt(e) && asInt(e) <= limit
}

const anyLength = 1 << 40

// index is x[i] for a string, an array or a slice.
func (b *builder) index(x, i expr) expr {
	isArray, limit := x.typ.Kind() == reflect.Array, anyLength
	if isArray {
		limit = x.typ.Len() - 1
	}
	if !within(i, limit) {
		i = b.unconstant(i)
	}
	node := &form.Index{X: x.node, At: i.node}
	e := derive(node, x, i)
	if !isArray || !i.isConstant() {
		node.Pos = b.fault(&e)
	}
	return e
}

func (b *builder) elementAddress(v *ssa.IndexAddr) expr {
	if isSingleAppended(v.X) {
		return b.operand(v.X)
	}
	if arrayOf(v.X) == nil {
		return addressOf(b.index(b.unconstant(b.use(v.X)), b.use(v.Index)))
	}
	return addressOf(b.index(b.place(v.X), b.use(v.Index)))
}

func (b *builder) slice(v *ssa.Slice) expr {
	if isSingleAppended(v.X) {
		return tuple(b.operand(v.X), expr{}) // for append to take apart
	}
	if alloc, ok := v.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" {
		return b.makeSlice(b.typeOf(v), b.use(v.High), integer(int(arrayOf(alloc).Len())))
	}
	var x expr
	limit := anyLength
	if array := arrayOf(v.X); array != nil {
		x, limit = b.place(v.X), int(array.Len())
	} else {
		x = b.unconstant(b.use(v.X))
	}

	node, operands, least := &form.Slice{X: x.node}, []expr{x}, 0
	for i, bound := range []ssa.Value{v.Low, v.High, v.Max} {
		if bound == nil {
			continue
		}
		e := b.use(bound)
		if within(e, limit) && asInt(e) >= least {
			least = asInt(e)
		} else {
			e = b.hold(e)
		}
		operands, node.Bounds[i] = append(operands, e), e.node
	}
	e := derive(node, operands...)
	if len(operands) > 1 {
		node.Pos = b.fault(&e)
	}
	return b.hold(e)
}

func (b *builder) makeSlice(t reflect.Type, n, room expr) expr {
	size := int(t.Elem().Size())
	large := rt.LargeAllocation / max(size, 1)
	if !within(room, large) || !within(n, asInt(room)) {
		same := n.node == room.node
		n = b.hold(b.convert(n, intType))
		if same {
			room = n
		} else {
			room = b.hold(b.convert(room, intType))
		}
		check := func() { b.runtime("CheckMake", b.machine.CheckMake, n, room, integer(size)) }
		b.when(operate(b.convert(room, uintType), token.GTR, number(large, uintType)), check)
		if !same {
			b.when(operate(b.convert(n, uintType), token.GTR, b.convert(room, uintType)), check)
		}
	}
	return b.hold(derive(&form.Make{T: t, Len: n.node, Cap: room.node}, n, room))
}

// checkGrowth asks for memory before a long sequence grows to a new length.
func (b *builder) checkGrowth(sequence, newLength expr, elemSize int) {
	b.when(operate(length(sequence), token.GTR, integer(rt.LargeAllocation/max(elemSize, 1))), func() {
		ask := func() { b.runtime("CheckGrowth", b.machine.CheckGrowth, newLength, integer(elemSize)) }
		if sequence.typ.Kind() == reflect.String {
			ask()
		} else {
			b.when(operate(b.convert(newLength, uintType), token.GTR, b.convert(capacity(sequence), uintType)), ask)
		}
	})
}

func (b *builder) appendTo(first, rest ssa.Value) expr {
	s := b.hold(b.use(first))
	var added, count expr
	single := b.values[rest].parts
	if single != nil {
		added, count = b.view(load(*single[0].pointee), s.typ.Elem()), integer(1)
	} else {
		if added = b.use(rest); added.typ.Kind() == reflect.Slice {
			added = b.view(added, s.typ)
		}
		added = b.hold(added)
		count = length(added)
	}
	b.checkGrowth(s, operate(length(s), token.ADD, count), int(s.typ.Elem().Size()))
	result := b.newVar(s.typ)
	b.store(result, derive(&form.Append{To: s.node, Added: added.node, Spread: single == nil}, s, added))
	return result
}

func (b *builder) arrayPointer(v *ssa.SliceToArrayPointer) expr {
	s, n := b.hold(b.use(v.X)), integer(int(arrayOf(v).Len()))
	b.when(operate(length(s), token.LSS, n), func() { b.panics("PanicArrayLength", rt.PanicArrayLength, length(s), n) })
	return b.view(s, erase.Pointer)
}
