package portable

import (
	"cmp"
	"go/token"
	"reflect"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// test is the pair of jumps for a comparison that holds, and for one that does not.
type test struct{ holds, fails opcode }

// branch jumps if a condition has some value.
func (t *translator) branch(e form.Expr, when bool, to label) {
	in, tests := instr{}, test{opIfTrue, opUnlessTrue}
	switch e := e.(type) {
	case *form.Unary:
		t.branch(e.X, !when, to)
		return
	case *form.Binary:
		in, tests = t.comparison(e)
	default:
		if flag, ok := e.(*form.Deref); ok && !when {
			if address, ok := flag.Pointer.(*form.Address); ok {
				t.jump(instr{op: opUnlessFlag, a: t.operand(address)}, to)
				return
			}
		}
		in.a = t.operand(e)
	}
	if in.op = tests.fails; when {
		in.op = tests.holds
	}
	t.jump(in, to)
}

// truth evaluates a comparison into a bool.
func (t *translator) truth(to int, e *form.Binary) {
	in, tests := t.comparison(e)
	if tests.holds == opIfLess {
		t.emit(instr{op: opLess, a: to, b: in.a, c: in.b})
		return
	}
	holds, end := t.newLabel(), t.newLabel()
	in.op = tests.holds
	t.jump(in, holds)
	t.emit(instr{op: opMove, a: to, b: t.number(0)})
	t.jump(instr{op: opJump}, end)
	t.bind(holds)
	t.emit(instr{op: opMove, a: to, b: t.number(1)})
	t.bind(end)
}

// comparison evaluates the operands of a comparison, and returns the jumps on them.
func (t *translator) comparison(e *form.Binary) (instr, test) {
	typ := e.X.Type()
	x, y, bits := 0, 0, -1
	equal, less := test{opIfEqual, opIfUnequal}, test{opIfLess, opUnlessLess}
	switch kind := typ.Kind(); {
	case kind == reflect.Float64, kind == reflect.Float32:
		x, y = t.asFloat(e.X), t.asFloat(e.Y)
		equal, less = test{opIfEqualFloat, opUnlessEqualFloat}, test{opIfLessFloat, opUnlessLessFloat}
	case kind == reflect.Slice: // with nil
		x, y = t.operand(e.X), t.number(0)
	case kind == reflect.Int32 || (e.Op == token.EQL || e.Op == token.NEQ) && (kind == reflect.Bool || kind == reflect.UnsafePointer || isInteger(typ)):
		x, y, bits, less = t.operand(e.X), t.operand(e.Y), int(^uint(0)>>(64-8*typ.Size())), test{opIfLess4, opUnlessLess4}
	case isInteger(typ):
		if x, y = t.wide(e.X), t.wide(e.Y); isUnsigned(typ) {
			less = test{opIfBelow, opUnlessBelow}
		}
	default:
		x, y = t.difference(e), t.number(0)
	}

	if e.Op == token.GTR || e.Op == token.GEQ {
		x, y = y, x
	}
	switch {
	case e.Op == token.EQL:
		return instr{a: x, b: y, d: bits}, equal
	case e.Op == token.NEQ:
		return instr{a: x, b: y, d: bits}, test{equal.fails, equal.holds}
	case e.Op == token.LSS, e.Op == token.GTR:
		return instr{a: x, b: y}, less
	case less.holds == opIfLessFloat: // a NaN is not at most anything
		return instr{a: x, b: y}, test{opIfAtMostFloat, opUnlessAtMostFloat}
	}
	return instr{a: y, b: x}, test{less.fails, less.holds}
}

func (t *translator) asFloat(e form.Expr) int {
	if e.Type() != floatType {
		e = &form.Convert{X: e, T: floatType}
	}
	return t.operand(e)
}

// difference has the host compare two values. The result compares with zero as they do with each other.
func (t *translator) difference(e *form.Binary) int {
	typ, x, y, to := e.X.Type(), t.operand(e.X), t.operand(e.Y), t.temporary(intType)
	if e.Op != token.EQL && e.Op != token.NEQ {
		t.host(func(f *frame) { *f.int(to) = cmp.Compare(*f.string(x), *f.string(y)) })
		return to
	}
	t.host(func(f *frame) {
		if *f.int(to) = 1; abi.Equal(typ, f.at(x), f.at(y)) {
			*f.int(to) = 0
		}
	})
	return to
}
