package portable

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// transfer lists the words that a call copies from one frame to another.
type transfer struct{ scalars, pointers []move }

type move struct{ to, from int }

func (t *transfer) add(to, from int, typ reflect.Type) {
	for i, isPointer := range pointersOf(typ) {
		if m := (move{to + i*word, from + i*word}); isPointer {
			t.pointers = append(t.pointers, m)
		} else {
			t.scalars = append(t.scalars, m)
		}
	}
}

func (t *transfer) copy(to, from *frame) {
	for _, m := range t.scalars {
		*(*int)(unsafe.Add(unsafe.Pointer(to), m.to)) = *(*int)(unsafe.Add(unsafe.Pointer(from), m.from))
	}
	for _, m := range t.pointers {
		*(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(to), m.to)) = *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(from), m.from))
	}
}

func (t *translator) call(s *form.Call) {
	var at slots
	for _, v := range s.Results {
		at.results = append(at.results, t.vars[v.Index])
	}
	for _, arg := range s.Args {
		at.args = append(at.args, t.operand(arg))
	}
	switch callee := s.Func.(type) {
	case *form.HostFunc:
		t.callHost(callee, s.Signature, at)
	case *form.SlotFunc:
		slot, call := callee.Slot, compiledCall(s.Signature, at)
		in := instr{op: opCallSlot, detail: &detail{slot: slot, do: func(f *frame) { call(f, slot.Code) }}}
		if !t.inline(slot, at, func() { t.callRoutine(in, s.Signature, at) }) {
			t.callRoutine(in, s.Signature, at)
		}
	default:
		value, call := t.operand(callee), compiledCall(s.Signature, at)
		do := func(f *frame) { call(f, rt.NotNil(*f.pointer(value))) }
		t.callRoutine(instr{op: opCallValue, a: value, detail: &detail{do: do}}, s.Signature, at)
	}
}

// callRoutine emits a call that stays in the machine if it leads to a routine.
func (t *translator) callRoutine(in instr, signature reflect.Type, at slots) {
	const mostBytes = 4096 // that are worth listing word by word
	var bytes uintptr
	for _, typ := range slices.AppendSeq(slices.Collect(signature.Ins()), signature.Outs()) {
		bytes += typ.Size()
	}
	if bytes > mostBytes {
		t.host(in.do)
		return
	}
	callee := slotsOf(signature)
	for i, from := range at.args {
		in.args.add(callee.args[i], from, signature.In(i))
	}
	for i, to := range at.results {
		in.results.add(to, callee.results[i], signature.Out(i))
	}
	if len(in.results.scalars) == 1 && in.results.pointers == nil {
		in.d = in.results.scalars[0].to
	}
	t.emit(in)
}

func passing(signature reflect.Type, args, results []int) (in, out abi.Passing, inRegisters bool) {
	in, argsFit := abi.PassingOf(slices.Collect(signature.Ins()), args)
	out, resultsFit := abi.PassingOf(slices.Collect(signature.Outs()), results)
	return in, out, argsFit && resultsFit
}

// compiledCall returns a call of any function value, by Go's own convention.
func compiledCall(signature reflect.Type, at slots) func(f *frame, fn unsafe.Pointer) {
	if in, out, ok := passing(signature, at.args, at.results); ok {
		return func(f *frame, fn unsafe.Pointer) { abi.Call(fn, in, out, unsafe.Pointer(f)) }
	}
	return func(f *frame, fn unsafe.Pointer) {
		args := make([]reflect.Value, len(at.args))
		for i, offset := range at.args {
			args[i] = f.value(offset, signature.In(i))
		}
		for i, result := range abi.Reinterpret(signature, fn).Call(args) {
			f.value(at.results[i], signature.Out(i)).Set(result)
		}
	}
}

// callHost has a quicker way for the signatures that loops use most.
func (t *translator) callHost(callee *form.HostFunc, signature reflect.Type, at slots) {
	var in [4]int
	var out [1]int
	copy(in[:], at.args)
	copy(out[:], at.results)
	a, b, c, d, r := in[0], in[1], in[2], in[3], out[0]
	switch callee.Name {
	case "math.Sqrt":
		t.emit(instr{op: opSqrt, a: r, b: a})
		return
	case "math.Abs":
		t.emit(instr{op: opAnd, a: r, b: a, c: t.number(math.MaxInt64)})
		return
	}
	switch fn := abi.Reinterpret(signature, callee.Pointer).Interface().(type) {
	case func(float64) float64:
		t.host(func(f *frame) { *f.float(r) = fn(*f.float(a)) })
	case func(float64, float64) float64:
		t.host(func(f *frame) { *f.float(r) = fn(*f.float(a), *f.float(b)) })
	case func(unsafe.Pointer) float64:
		t.host(func(f *frame) { *f.float(r) = fn(*f.pointer(a)) })
	case func(unsafe.Pointer, int, int) float64:
		t.host(func(f *frame) { *f.float(r) = fn(*f.pointer(a), *f.int(b), *f.int(c)) })
	case func(unsafe.Pointer, int, int, float64):
		t.host(func(f *frame) { fn(*f.pointer(a), *f.int(b), *f.int(c), *f.float(d)) })
	case func(string, string) bool:
		t.host(func(f *frame) { *f.bool(r) = fn(*f.string(a), *f.string(b)) })
	case func(int) string:
		t.host(func(f *frame) { *f.string(r) = fn(*f.int(a)) })
	case func(unsafe.Pointer, unsafe.Pointer) (unsafe.Pointer, bool):
		ok := at.results[1]
		t.host(func(f *frame) { *f.pointer(r), *f.bool(ok) = fn(*f.pointer(a), *f.pointer(b)) })
	default:
		call := compiledCall(signature, at)
		t.host(func(f *frame) { call(f, callee.Pointer) })
	}
}
