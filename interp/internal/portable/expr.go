package portable

import (
	"fmt"
	"go/token"
	"math"
	"reflect"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

var (
	intType     = reflect.TypeFor[int]()
	floatType   = reflect.TypeFor[float64]()
	pointerType = reflect.TypeFor[unsafe.Pointer]()
)

func isInteger(t reflect.Type) bool  { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }
func isUnsigned(t reflect.Type) bool { return t.Kind() < reflect.Int || t.Kind() > reflect.Int64 }

// bitsOf returns the word for a constant of up to one.
func bitsOf(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Float32:
		return uint64(math.Float32bits(float32(v.Float())))
	case v.Kind() == reflect.Float64:
		return math.Float64bits(v.Float())
	case v.Kind() == reflect.Bool && v.Bool():
		return 1
	}
	return 0
}

func (t *translator) number(bits uint64) int { return t.constant(constant{bits: bits}, intType) }

func (t *translator) known(p unsafe.Pointer) int {
	return t.constant(constant{pointer: p}, pointerType)
}

func (t *translator) constant(c constant, typ reflect.Type) int {
	if t.constants[c] == 0 {
		t.constants[c] = t.layout.add(typ)
	}
	return t.constants[c]
}

func (t *translator) literal(v reflect.Value) int {
	switch typ := v.Type(); {
	case v.Kind() == reflect.String:
		if t.strings[v.String()] == 0 {
			t.strings[v.String()] = t.layout.add(typ)
		}
		return t.strings[v.String()]
	case v.CanComplex():
		boxed := reflect.New(typ)
		boxed.Elem().Set(v)
		to := t.temporary(typ)
		t.load(to, pointedBy(t.known(boxed.UnsafePointer())), typ)
		return to
	case typ.Size() <= word:
		return t.number(bitsOf(v))
	default:
		if t.zeros[typ] == 0 {
			t.zeros[typ] = t.layout.add(typ)
		}
		return t.zeros[typ]
	}
}

// operand returns the offset of an expression's value, which the caller must not change.
func (t *translator) operand(e form.Expr) int {
	switch e := e.(type) {
	case *form.Const:
		return t.literal(e.Value)
	case *form.Address:
		return t.known(e.Pointer)
	case *form.HostFunc:
		return t.known(e.Pointer)
	case form.Var, *form.Deref, *form.Field, *form.Index:
		return t.fetch(t.place(e), e.Type())
	case *form.Len:
		if p, ok := t.lengthOf(e); ok {
			return t.fetch(p, intType)
		}
	case *form.Convert:
		if from := e.X.Type(); isInteger(from) && isInteger(e.T) {
			if e.T.Size() <= from.Size() {
				return t.operand(e.X)
			}
			return t.wide(e.X)
		}
	}
	to := t.temporary(e.Type())
	t.compute(to, e)
	return to
}

func (t *translator) fetch(p place, typ reflect.Type) int {
	if p.way == inFrame {
		return p.e
	}
	to := t.temporary(typ)
	t.load(to, p, typ)
	return to
}

// lengthOf returns the word that holds a length or a capacity, except a map's.
func (t *translator) lengthOf(e *form.Len) (place, bool) {
	if e.X.Type().Kind() == reflect.Map {
		return place{}, false
	}
	p := t.place(e.X)
	if p.e += word; e.Cap {
		p.e += word
	}
	return p, true
}

// wide is operand for an integer that must fill its word.
func (t *translator) wide(e form.Expr) int {
	typ := e.Type()
	if _, isConstant := e.(*form.Const); isConstant || typ.Size() == word {
		return t.operand(e)
	}
	to := t.temporary(intType)
	t.widen(to, t.place(e), typ)
	return to
}

func (t *translator) widen(to int, p place, typ reflect.Type) {
	switch spare := 64 - 8*int(typ.Size()); {
	case !isUnsigned(typ):
		t.emit(instr{op: opSigned, a: to, b: t.fetch(p, typ), d: spare})
	case p.way == inFrame:
		t.emit(instr{op: opAnd, a: to, b: p.e, c: t.number(math.MaxUint64 >> spare)})
	default:
		t.load(to, p, typ) // which clears the upper bits
	}
}

// evaluate puts an expression's value in whole words of the frame, which it may also read.
func (t *translator) evaluate(to int, e form.Expr) {
	switch e := e.(type) {
	case *form.Const, *form.Address, *form.HostFunc, form.Var, *form.Deref, *form.Field, *form.Index:
		t.load(to, t.place(e), e.Type())
		return
	case *form.Len:
		if p, ok := t.lengthOf(e); ok {
			t.load(to, p, intType)
			return
		}
	case *form.Convert:
		if from := e.X.Type(); isInteger(from) && isInteger(e.T) {
			if e.T.Size() <= from.Size() {
				t.evaluate(to, e.X)
			} else {
				t.widen(to, t.place(e.X), from)
			}
			return
		}
	}
	t.compute(to, e)
}

// compute is evaluate for a value that lies nowhere yet.
func (t *translator) compute(to int, e form.Expr) {
	switch e := e.(type) {
	case *form.SlotFunc:
		t.load(to, pointedBy(t.known(unsafe.Pointer(&e.Slot.Code))), pointerType)
	case *form.AddressOf:
		t.address(to, t.place(e.Place))
	case *form.Unary:
		t.unary(to, e)
	case *form.Binary:
		if e.Compares() {
			t.truth(to, e)
		} else {
			t.binary(to, e)
		}
	case *form.Convert:
		t.convert(to, e)
	case *form.Len:
		table := t.operand(e.X)
		t.host(func(f *frame) { *f.int(to) = len(*(*map[int]int)(f.at(table))) })
	case *form.New:
		layout := abi.LayoutOf(e.T)
		t.host(func(f *frame) { *f.pointer(to) = layout.New() })
	case *form.Make:
		elem, length, capacity := abi.LayoutOf(e.T.Elem()), t.wide(e.Len), t.wide(e.Cap)
		t.host(func(f *frame) { *f.slice(to) = elem.Make(*f.int(length), *f.int(capacity)) })
	case *form.Slice:
		t.slice(to, e)
	case *form.Append:
		t.append(to, e)
	case *form.Copy:
		elem, target, source := abi.LayoutOf(e.To.Type().Elem()), t.operand(e.To), t.operand(e.From)
		t.host(func(f *frame) { *f.int(to) = elem.Copy(*f.slice(target), f.sequence(source)) })
	default:
		panic(fmt.Sprintf("portable: unknown expression %T", e))
	}
}

func (t *translator) unary(to int, e *form.Unary) {
	switch x, typ := t.operand(e.X), e.Type(); {
	case e.Op == token.NOT:
		t.emit(instr{op: opXor, a: to, b: x, c: t.number(1)})
	case e.Op == token.XOR:
		t.emit(instr{op: opXor, a: to, b: x, c: t.number(math.MaxUint64)})
	case isInteger(typ):
		t.emit(instr{op: opSub, a: to, b: t.number(0), c: x})
	case typ.Kind() == reflect.Complex64:
		t.emit(instr{op: opXor, a: to, b: x, c: t.number(1<<63 | 1<<31)})
	case typ.Kind() == reflect.Complex128:
		t.host(func(f *frame) { *(*complex128)(f.at(to)) = -*(*complex128)(f.at(x)) })
	default:
		t.emit(instr{op: opXor, a: to, b: x, c: t.number(1 << (8*typ.Size() - 1))})
	}
}

var (
	// wrapping holds the operations whose low bits do not depend on the high ones.
	wrapping = map[token.Token]opcode{
		token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul, token.AND: opAnd, token.OR: opOr, token.XOR: opXor, token.AND_NOT: opAndNot,
	}
	signed   = map[token.Token]opcode{token.QUO: opQuo, token.REM: opRem, token.SHR: opShr}
	unsigned = map[token.Token]opcode{token.QUO: opQuoUnsigned, token.REM: opRemUnsigned, token.SHR: opShrUnsigned}
	floating = map[token.Token]opcode{token.ADD: opAddFloat, token.SUB: opSubFloat, token.MUL: opMulFloat, token.QUO: opQuoFloat}
)

func (t *translator) binary(to int, e *form.Binary) {
	switch typ := e.Type(); {
	case !isInteger(typ) || wrapping[e.Op] != opHost:
		t.arithmetic(to, t.operand(e.X), e.Op, t.operand(e.Y), typ)
	case e.Op == token.SHL:
		t.emit(instr{op: opShl, a: to, b: t.operand(e.X), c: t.wide(e.Y)})
	default:
		in := instr{op: signed[e.Op], a: to, b: t.wide(e.X), c: t.wide(e.Y)}
		if isUnsigned(typ) {
			in.op = unsigned[e.Op]
		}
		t.checked(in, func(f *frame) { *f.int(to) /= *f.int(in.c) }) // by zero
	}
}

// arithmetic emits an operation for which the upper bits of small operands do not matter.
func (t *translator) arithmetic(to, x int, op token.Token, y int, typ reflect.Type) {
	switch typ.Kind() {
	case reflect.Float64:
		t.emit(instr{op: floating[op], a: to, b: x, c: y})
	case reflect.Float32:
		t.host(arithmetic[float32](to, x, op, y))
	case reflect.Complex64:
		t.host(arithmetic[complex64](to, x, op, y))
	case reflect.Complex128:
		t.host(arithmetic[complex128](to, x, op, y))
	case reflect.String:
		t.host(func(f *frame) { *f.string(to) = *f.string(x) + *f.string(y) })
	default:
		t.emit(instr{op: wrapping[op], a: to, b: x, c: y})
	}
}

func arithmetic[T float32 | complex64 | complex128](to, x int, op token.Token, y int) func(*frame) {
	switch op {
	case token.ADD:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) + *(*T)(f.at(y)) }
	case token.SUB:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) - *(*T)(f.at(y)) }
	case token.MUL:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) * *(*T)(f.at(y)) }
	}
	return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) / *(*T)(f.at(y)) }
}

// convert is for any conversion but one between integers.
func (t *translator) convert(to int, e *form.Convert) {
	switch from := e.X.Type(); {
	case from == pointerType:
		t.emit(instr{op: opMove, a: to, b: t.operand(e.X)})
	case e.T == pointerType:
		t.emit(instr{op: opMovePointer, a: to, b: t.operand(e.X)})
	case e.T == floatType && isInteger(from) && (from.Size() < word || !isUnsigned(from)):
		t.emit(instr{op: opToFloat, a: to, b: t.wide(e.X)})
	case e.T == intType && from == floatType:
		t.emit(instr{op: opToInt, a: to, b: t.operand(e.X)})
	case e.T.Kind() == reflect.String && isInteger(from):
		x := t.wide(e.X)
		t.host(func(f *frame) { *f.string(to) = string(rune(min(*f.uint(x), math.MaxInt32))) })
	default:
		x, convert := t.operand(e.X), rt.Conversion(from, e.T)
		if convert == nil {
			convert = conversions[[2]reflect.Type{from, e.T}]
		}
		t.host(func(f *frame) { convert(f.at(to), f.at(x)) })
	}
}

// conversions holds those that are not between real numbers.
var conversions = map[[2]reflect.Type]func(to, from unsafe.Pointer){}

func addConversion[F, T any](convert func(F) T) {
	conversions[[2]reflect.Type{reflect.TypeFor[F](), reflect.TypeFor[T]()}] = func(to, from unsafe.Pointer) { *(*T)(to) = convert(*(*F)(from)) }
}

func init() {
	addConversion(func(s string) []byte { return []byte(s) })
	addConversion(func(s string) []rune { return []rune(s) })
	addConversion(func(s []byte) string { return string(s) })
	addConversion(func(s []rune) string { return string(s) })
	addConversion(func(z complex64) complex128 { return complex128(z) })
	addConversion(func(z complex128) complex64 { return complex64(z) })
}
