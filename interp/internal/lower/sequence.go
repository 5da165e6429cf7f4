package lower

import (
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

func asInt(v reflect.Value) int {
	if v.CanUint() {
		return int(v.Uint())
	}
	return int(v.Int())
}

// within reports whether an expression is a constant from 0 to limit.
func within(e expr, limit int) bool {
	return e.shape == constant && 0 <= asInt(e.constant) && asInt(e.constant) <= limit
}

const anyLength = 1 << 40

// index is x[i] for a string, an array or a slice.
func (b *builder) index(x, i expr) expr {
	elem, limit := reflect.TypeFor[byte](), anyLength
	if x.typ.Kind() != reflect.String {
		elem = x.typ.Elem()
	}
	isArray := x.typ.Kind() == reflect.Array
	if isArray {
		limit = x.typ.Len() - 1
	} else {
		x = b.peekable(x)
		x.via = ""
	}
	if !within(i, limit) {
		i = b.peekable(b.unconstant(i))
	}
	e := derive(elem, primary, "%v[%v]", base(x), bare(i))
	if x.peek != nil {
		e.peek = func(f form.Frame) reflect.Value { return x.peek(f).Index(asInt(i.peek(f))) }
	}
	if isArray && i.shape == constant {
		return e
	}
	e.faults = append(e.faults, b.pos)
	e.bounds = append(e.bounds, func(f form.Frame) {
		n := limit + 1
		if !isArray {
			n = x.peek(f).Len()
		}
		if at := i.peek(f); at.CanUint() {
			rt.CheckIndex(at.Uint(), n)
		} else {
			rt.CheckIndex(asInt(at), n)
		}
	})
	return e
}

func (b *builder) elementAddress(v *ssa.IndexAddr) expr {
	if isSingleAppended(v.X) {
		return b.operand(v.X)
	}
	array := arrayOf(v.X)
	if array == nil {
		return addressOf(b.index(b.unconstant(b.use(v.X)), b.use(v.Index)))
	}
	if size := int(b.pointeeOf(v).Size()); size > bulky {
		first, i, n := b.checkedPointer(b.use(v.X)), b.hold(b.convert(b.use(v.Index), intType)), int(array.Len())
		b.when(compare(b.convert(i, uintType), ">=", b.number(n, uintType)), func() {
			b.runtime("CheckIndex", rt.CheckIndex[int], i, b.integer(n))
		})
		return b.offset(first, derive(intType, operation, "%v * %v", i, b.integer(size)))
	}
	x, i := b.place(v.X), b.use(v.Index)
	element := b.index(x, i)
	if x.via != "" {
		// yaegi cannot take the address of an element through a pointer to its array.
		element.address = "P(&" + x.via + "[:]" + element.text[len(x.via):] + ")"
	}
	return addressOf(element)
}

func (b *builder) slice(v *ssa.Slice) expr {
	if isSingleAppended(v.X) {
		return tuple(b.operand(v.X), expr{}) // for append to take apart
	}
	if alloc, ok := v.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" {
		return b.makeSlice(b.typeOf(v), b.use(v.High), b.integer(int(arrayOf(alloc).Len())))
	}
	var x expr
	limit := anyLength
	if array := arrayOf(v.X); array != nil {
		x, limit = base(b.place(v.X)), int(array.Len())
	} else {
		x = b.peekable(b.unconstant(b.use(v.X)))
	}

	operands, format, least := []expr{x}, []string{"", "", ""}, 0
	var bounds [3]*expr
	for i, bound := range []ssa.Value{v.Low, v.High, v.Max} {
		if bound == nil {
			continue
		}
		e := b.use(bound)
		if within(e, limit) && asInt(e.constant) >= least {
			least = asInt(e.constant)
		} else {
			e = b.hold(e)
		}
		operands, format[i], bounds[i] = append(operands, e), "%v", &e
	}
	if v.Max == nil {
		format = format[:2]
	}
	result := x.typ
	if x.typ.Kind() == reflect.Array {
		result = reflect.SliceOf(x.typ.Elem())
	}
	e := derive(result, primary, "%v["+strings.Join(format, ":")+"]", operands...)
	if len(operands) > 1 {
		e.faults = append(e.faults, b.pos)
		e.bounds = append(e.bounds, func(f form.Frame) { checkSlice(f, x, bounds) })
	}
	return b.hold(e)
}

// checkSlice panics as a slice expression does.
func checkSlice(f form.Frame, x expr, bounds [3]*expr) {
	var length, capacity int
	switch x.typ.Kind() {
	case reflect.Array:
		length, capacity = x.typ.Len(), x.typ.Len()
	case reflect.String:
		length, capacity = x.peek(f).Len(), x.peek(f).Len()
	default:
		length, capacity = x.peek(f).Len(), x.peek(f).Cap()
	}
	at := [3]int{0, length, capacity}
	for i, bound := range bounds {
		if bound != nil {
			at[i] = asInt(bound.peek(f))
		}
	}
	switch nothing := make([]struct{}, length, capacity); {
	case bounds[2] != nil:
		_ = nothing[at[0]:at[1]:at[2]]
	case x.typ.Kind() == reflect.Slice:
		_ = nothing[at[0]:at[1]]
	default: // the message speaks of a length
		_ = (*(*string)(unsafe.Pointer(&nothing)))[at[0]:at[1]]
	}
}

func (b *builder) makeSlice(t reflect.Type, n, capacity expr) expr {
	size := int(t.Elem().Size())
	large := rt.LargeAllocation / max(size, 1)
	if !within(capacity, large) || !within(n, asInt(capacity.constant)) {
		same := n.text == capacity.text
		n = b.hold(b.convert(n, intType))
		if same {
			capacity = n
		} else {
			capacity = b.hold(b.convert(capacity, intType))
		}
		check := func() { b.runtime("CheckMake", b.machine.CheckMake, n, capacity, b.integer(size)) }
		b.when(compare(b.convert(capacity, uintType), ">", b.number(large, uintType)), check)
		if !same {
			b.when(compare(b.convert(n, uintType), ">", b.convert(capacity, uintType)), check)
		}
	}
	return b.hold(derive(t, primary, "make("+b.typeName(t)+", %v, %v)", n, capacity))
}

// checkGrowth asks for memory before a long sequence grows to a new length.
func (b *builder) checkGrowth(sequence, newLength expr, elemSize int) {
	b.when(compare(length(sequence), ">", b.integer(rt.LargeAllocation/max(elemSize, 1))), func() {
		ask := func() { b.runtime("CheckGrowth", b.machine.CheckGrowth, newLength, b.integer(elemSize)) }
		if sequence.typ.Kind() == reflect.String {
			ask()
		} else {
			b.when(compare(b.convert(newLength, uintType), ">", b.convert(derive(intType, primary, "cap(%v)", sequence), uintType)), ask)
		}
	})
}

func (b *builder) appendTo(first, rest ssa.Value) expr {
	s := b.hold(b.use(first))
	var added, count expr
	format := "append(%v, %v...)"
	if single := b.values[rest].parts; single != nil {
		added, count, format = b.view(load(*single[0].pointee), s.typ.Elem()), b.integer(1), "append(%v, %v)"
	} else {
		if added = b.use(rest); added.typ.Kind() == reflect.Slice {
			added = b.view(added, s.typ)
		}
		added = b.hold(added)
		count = length(added)
	}
	b.checkGrowth(s, derive(intType, operation, "%v + %v", length(s), count), int(s.typ.Elem().Size()))
	result := b.newVar(s.typ)
	b.store(result, derive(s.typ, primary, format, s, bare(added)))
	return result
}

func (b *builder) arrayPointer(v *ssa.SliceToArrayPointer) expr {
	s, n := b.hold(b.use(v.X)), b.integer(int(arrayOf(v).Len()))
	b.when(compare(length(s), "<", n), func() { b.runtime("PanicArrayLength", rt.PanicArrayLength, length(s), n) })
	return b.view(s, erase.Pointer)
}
