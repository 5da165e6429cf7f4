package portable

import (
	"reflect"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// place is where a value lies. Its last check has not been made yet, so that one
// instruction can make that and use the value.
type place struct {
	way way
	// instr has the operands of the way's instructions. In the frame, e is the offset.
	instr
	// fail raises the panic of a failed check.
	fail func(*frame)
}

// way is a way of reaching a place.
type way int

const (
	inFrame way = iota
	behindPointer
	inSlice
	inArray
	inRows
)

// shape is how a value is moved.
type shape int

const (
	irregular shape = iota // by the host
	byte1
	byte2
	byte4
	scalar
	pointer
	text
	iface
	slice
	words
	shapes
)

// The instructions for each way, where there is one.
var (
	loads = [...][shapes]opcode{
		inFrame:       {byte1: opMove, byte2: opMove, byte4: opMove, scalar: opMove, pointer: opMovePointer, text: opMoveString, iface: opMoveWords, slice: opMoveSlice, words: opMoveWords},
		behindPointer: {byte1: opLoad1, byte2: opLoad2, byte4: opLoad4, scalar: opLoad, pointer: opLoadPointer, text: opLoadString, iface: opLoadWords, slice: opLoadSlice, words: opLoadWords},
		inSlice:       {byte1: opLoadElement1, scalar: opLoadElement, pointer: opLoadElementPointer, text: opLoadElementString, iface: opLoadElementInterface, slice: opLoadElementSlice},
		inArray:       {scalar: opLoadInArray},
		inRows:        {scalar: opLoadCell},
	}
	stores = [...][shapes]opcode{
		behindPointer: {byte1: opStore1, byte2: opStore2, byte4: opStore4, scalar: opStore, pointer: opStorePointer, text: opStoreWords, iface: opStoreWords, slice: opStoreSlice, words: opStoreWords},
		inSlice:       {byte1: opStoreElement1, scalar: opStoreElement},
		inArray:       {scalar: opStoreInArray},
		inRows:        {scalar: opStoreCell},
	}
	addresses = [...]opcode{behindPointer: opAddress, inSlice: opElement, inArray: opInArray, inRows: opCell}
)

func shapeOf(t reflect.Type) shape {
	const mostWords = 16
	switch size := t.Size(); {
	case size == 1:
		return byte1
	case size == 2:
		return byte2
	case size == 4:
		return byte4
	case size == word && abi.HasPointers(t):
		return pointer
	case size == word:
		return scalar
	case t.Kind() == reflect.String:
		return text
	case t == erase.Interface:
		return iface
	case t.Kind() == reflect.Slice:
		return slice
	case size%word == 0 && size <= mostWords*word:
		return words
	}
	return irregular
}

func frameAt(offset int) place { return place{way: inFrame, instr: instr{e: offset}} }

func panicNil(*frame) { rt.PanicNil() }

func pointedBy(offset int) place {
	return place{way: behindPointer, instr: instr{b: offset}, fail: panicNil}
}

// place finds a place. Any other expression is evaluated into the frame.
func (t *translator) place(e form.Expr) place {
	switch e := e.(type) {
	case form.Var:
		return frameAt(t.vars[e.Index])
	case *form.Deref:
		if address, ok := e.Pointer.(*form.AddressOf); ok {
			return t.place(address.Place)
		}
		return pointedBy(t.operand(e.Pointer))
	case *form.Field:
		p := t.place(e.X)
		if p.way == inRows {
			p = t.viaPointer(p)
		}
		p.e += e.Offset()
		return p
	case *form.Index:
		if e.X.Type().Kind() == reflect.Array {
			return t.arrayElement(e)
		}
		return t.sliceElement(e)
	}
	return frameAt(t.operand(e))
}

// viaPointer returns a place as one behind a pointer.
func (t *translator) viaPointer(p place) place {
	switch p.way {
	case inFrame:
		p.way, p.b = behindPointer, selfOffset
	case inSlice, inArray, inRows:
		to := t.temporary(pointerType)
		t.address(to, p)
		return pointedBy(to)
	}
	return p
}

func (t *translator) address(to int, p place) {
	if p.way == inFrame {
		p = t.viaPointer(p)
	}
	p.op, p.a = addresses[p.way], to
	t.checked(p.instr, p.fail)
}

// pointerTo returns the offset of a pointer to a place.
func (t *translator) pointerTo(p place) int {
	to := t.temporary(pointerType)
	t.address(to, p)
	return to
}

// index evaluates an index, and returns how to panic if it is outside a length.
func (t *translator) index(e form.Expr) (offset int, check func(f *frame, length int)) {
	offset = t.wide(e)
	if isUnsigned(e.Type()) {
		return offset, func(f *frame, length int) { rt.CheckIndex(uint64(*f.uint(offset)), length) }
	}
	return offset, func(f *frame, length int) { rt.CheckIndex(*f.int(offset), length) }
}

func (t *translator) arrayElement(e *form.Index) place {
	p, size, length := t.place(e.X), int(e.Type().Size()), e.X.Type().Len()
	if c, ok := e.At.(*form.Const); ok && p.way != inRows {
		p.e += int(bitsOf(c.Value)) * size
		return p
	}
	p = t.viaPointer(p)
	at, check := t.index(e.At)
	base := p.b
	return place{inArray, instr{b: base, c: at, d: size, e: p.e, n: length}, func(f *frame) {
		if *f.pointer(base) == nil {
			rt.PanicNil()
		}
		check(f, length)
	}}
}

func (t *translator) sliceElement(e *form.Index) place {
	size := int(e.Type().Size())
	if row, ok := e.X.(*form.Index); ok && size == word && row.X.Type().Kind() == reflect.Slice && !canPanic(e.At) {
		rows := t.operand(row.X)
		i, checkRow := t.index(row.At)
		j, checkColumn := t.index(e.At)
		return place{inRows, instr{b: rows, c: i, d: j}, func(f *frame) {
			checkRow(f, f.slice(rows).Len)
			checkColumn(f, f.row(f.pc).Len)
		}}
	}
	x := t.operand(e.X)
	at, check := t.index(e.At)
	return place{inSlice, instr{b: x, c: at, d: size}, func(f *frame) { check(f, *f.int(x + word)) }}
}

func canPanic(e form.Expr) bool { return form.SiteOf(&form.If{Cond: e}).Pos.IsValid() }

// access emits a load or a store of the value at an offset of the frame.
func (t *translator) access(op opcode, offset int, p place, typ reflect.Type) {
	p.op, p.a = op, offset
	if p.way == inFrame {
		p.b = p.e
	}
	if op == opMoveWords || op == opLoadWords || op == opStoreWords {
		p.n, p.d = wordsOf(typ), 0
		for i, isPointer := range pointersOf(typ) {
			if isPointer {
				p.d |= 1 << i
			}
		}
	}
	t.checked(p.instr, p.fail)
}

// load copies a value to whole words of the frame.
func (t *translator) load(to int, from place, typ reflect.Type) {
	switch s := shapeOf(typ); {
	case from.way == inFrame && from.e == to:
	case s == irregular:
		t.moveIrregular(frameAt(to), from, typ)
	default:
		if loads[from.way][s] == opHost {
			from = t.viaPointer(from)
		}
		t.access(loads[from.way][s], to, from, typ)
	}
}

func (t *translator) store(to place, from int, typ reflect.Type) {
	s := shapeOf(typ)
	if s == irregular {
		t.moveIrregular(to, frameAt(from), typ)
		return
	}
	if stores[to.way][s] == opHost {
		to = t.viaPointer(to)
	}
	t.access(stores[to.way][s], from, to, typ)
}

func (t *translator) moveIrregular(to, from place, typ reflect.Type) {
	source, target, layout := t.pointerTo(from), t.pointerTo(to), abi.LayoutOf(typ)
	t.host(func(f *frame) { layout.Move(*f.pointer(target), *f.pointer(source)) })
}

// isInFrame reports whether a place is a fixed part of the frame.
func isInFrame(e form.Expr) bool {
	switch e := e.(type) {
	case form.Var:
		return true
	case *form.Field:
		return isInFrame(e.X)
	case *form.Index:
		_, fixed := e.At.(*form.Const)
		return fixed && e.X.Type().Kind() == reflect.Array && isInFrame(e.X)
	}
	return false
}

func (t *translator) assign(to, from form.Expr) {
	typ := to.Type()
	_, whole := to.(form.Var)
	c, isConstant := from.(*form.Const)
	switch {
	case shapeOf(typ) == irregular && isConstant && c.Value.IsZero():
		target, layout := t.pointerTo(t.place(to)), abi.LayoutOf(typ)
		t.host(func(f *frame) { layout.Clear(abi.Slice{Data: *f.pointer(target), Len: 1}) })
	case whole || typ.Size()%word == 0 && isInFrame(to):
		t.evaluate(t.place(to).e, from)
	case shapeOf(typ) == irregular: // and perhaps too large for a copy in the frame
		source := pointedBy(t.pointerTo(t.place(from)))
		t.moveIrregular(t.place(to), source, typ)
	default:
		value := t.operand(from)
		t.store(t.place(to), value, typ)
	}
}
