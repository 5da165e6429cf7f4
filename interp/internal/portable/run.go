package portable

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
)

// behind returns the address that opAddress means, or nil.
func (f *frame) behind(pc *instr) unsafe.Pointer {
	if p := *f.pointer(pc.b); p != nil {
		return unsafe.Add(p, pc.e)
	}
	return nil
}

func (f *frame) outside(pc *instr) bool { return *f.uint(pc.c) >= *f.uint(pc.b + word) }

func (f *frame) element(pc *instr) unsafe.Pointer {
	return unsafe.Add(*f.pointer(pc.b), *f.int(pc.c)*pc.d+pc.e)
}

func (f *frame) outsideArray(pc *instr) bool {
	return *f.pointer(pc.b) == nil || *f.uint(pc.c) >= uint(pc.n)
}

func (f *frame) row(pc *instr) *abi.Slice {
	return (*abi.Slice)(unsafe.Add(*f.pointer(pc.b), *f.int(pc.c)*3*word))
}

func (f *frame) cell(pc *instr) unsafe.Pointer { return unsafe.Add(f.row(pc).Data, *f.int(pc.d)*word) }

func moveWords(to, from unsafe.Pointer, pc *instr) {
	for i, pointers := 0, pc.d; i < pc.n; i, pointers = i+1, pointers>>1 {
		if pointers&1 != 0 {
			*(*unsafe.Pointer)(unsafe.Add(to, i*word)) = *(*unsafe.Pointer)(unsafe.Add(from, i*word))
		} else {
			*(*int)(unsafe.Add(to, i*word)) = *(*int)(unsafe.Add(from, i*word))
		}
	}
}

// Run is the machine. It is one function so that f and pc stay in registers.
// They are read again after each call of Go code, or every instruction would save them.
func (a *activation) Run() {
	if *a.sampling && a.top.pc == a.top.start {
		a.poll()
	}
	f, pc := a.top, a.top.pc
	for {
		// Stepping here, and a continue in each case, save every instruction a jump: a fifth of its time.
		// So whatever leads to an instruction leads to the one before it.
		pc = pc.next()
		var p unsafe.Pointer
		switch pc.op {
		case opHost:
			goto host
		case opHostThenUnlessFlag:
			a.top, f.pc = f, pc
			pc.do(f)
			f, pc = a.top, a.top.pc.next()
			fallthrough
		case opUnlessFlag:
			if !*(*bool)(*f.pointer(pc.a)) {
				pc = pc.target()
			}
			continue

		case opMove:
			*f.int(pc.a) = *f.int(pc.b)
			continue
		case opMovePointer:
			*f.pointer(pc.a) = *f.pointer(pc.b)
			continue
		case opMoveString:
			*f.string(pc.a) = *f.string(pc.b)
			continue
		case opMoveSlice:
			*f.slice(pc.a) = *f.slice(pc.b)
			continue
		case opMoveWords:
			moveWords(f.at(pc.a), f.at(pc.b), pc)
			continue

		case opLoad:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = *(*int)(p)
			continue
		case opLoad1:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint8)(p))
			continue
		case opLoad2:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint16)(p))
			continue
		case opLoad4:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint32)(p))
			continue
		case opLoadPointer:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.pointer(pc.a) = *(*unsafe.Pointer)(p)
			continue
		case opLoadString:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.string(pc.a) = *(*string)(p)
			continue
		case opLoadSlice:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.slice(pc.a) = *(*abi.Slice)(p)
			continue
		case opLoadWords:
			if p = f.behind(pc); p == nil {
				goto host
			}
			moveWords(f.at(pc.a), p, pc)
			continue
		case opAddFloatThenStore:
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
			pc = pc.next()
			fallthrough
		case opStore:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*int)(p) = *f.int(pc.a)
			continue
		case opAddThenStore:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			pc = pc.next()
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*int)(p) = *f.int(pc.a)
			continue
		case opStore1:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint8)(p) = *(*uint8)(f.at(pc.a))
			continue
		case opStore2:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint16)(p) = *(*uint16)(f.at(pc.a))
			continue
		case opStore4:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint32)(p) = *(*uint32)(f.at(pc.a))
			continue
		case opStorePointer:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*unsafe.Pointer)(p) = *f.pointer(pc.a)
			continue
		case opStoreSlice:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*abi.Slice)(p) = *f.slice(pc.a)
			continue
		case opStoreWords:
			if p = f.behind(pc); p == nil {
				goto host
			}
			moveWords(p, f.at(pc.a), pc)
			continue
		case opAddress:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.pointer(pc.a) = p
			continue

		case opLoadElement:
			if f.outside(pc) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.element(pc))
			continue
		case opLoadElement1:
			if f.outside(pc) {
				goto host
			}
			*f.int(pc.a) = int(*(*uint8)(f.element(pc)))
			continue
		case opLoadElementPointer:
			if f.outside(pc) {
				goto host
			}
			*f.pointer(pc.a) = *(*unsafe.Pointer)(f.element(pc))
			continue
		case opLoadElementString:
			if f.outside(pc) {
				goto host
			}
			*f.string(pc.a) = *(*string)(f.element(pc))
			continue
		case opLoadElementInterface:
			if f.outside(pc) {
				goto host
			}
			*(*abi.Interface)(f.at(pc.a)) = *(*abi.Interface)(f.element(pc))
			continue
		case opLoadElementSlice:
			if f.outside(pc) {
				goto host
			}
			*f.slice(pc.a) = *(*abi.Slice)(f.element(pc))
			continue
		case opStoreElement:
			if f.outside(pc) {
				goto host
			}
			*(*int)(f.element(pc)) = *f.int(pc.a)
			continue
		case opStoreElement1:
			if f.outside(pc) {
				goto host
			}
			*(*uint8)(f.element(pc)) = *(*uint8)(f.at(pc.a))
			continue
		case opElement:
			if f.outside(pc) {
				goto host
			}
			*f.pointer(pc.a) = f.element(pc)
			continue

		case opLoadInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.element(pc))
			continue
		case opStoreInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*(*int)(f.element(pc)) = *f.int(pc.a)
			continue
		case opInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*f.pointer(pc.a) = f.element(pc)
			continue

		case opLoadCell:
			if f.outside(pc) || *f.uint(pc.d) >= uint(f.row(pc).Len) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.cell(pc))
			continue
		case opStoreCell:
			if f.outside(pc) || *f.uint(pc.d) >= uint(f.row(pc).Len) {
				goto host
			}
			*(*int)(f.cell(pc)) = *f.int(pc.a)
			continue
		case opCell:
			if f.outside(pc) || *f.uint(pc.d) >= uint(f.row(pc).Len) {
				goto host
			}
			*f.pointer(pc.a) = f.cell(pc)
			continue

		case opExtend:
			s := *f.slice(pc.b)
			if s.Len == s.Cap {
				goto host
			}
			*f.slice(pc.a) = abi.Slice{Data: s.Data, Len: s.Len + 1, Cap: s.Cap}
			*f.pointer(pc.c) = unsafe.Add(s.Data, s.Len*pc.d)
			continue
		case opExtendWithWord:
			s := *f.slice(pc.b)
			if s.Len == s.Cap {
				goto host
			}
			*(*int)(unsafe.Add(s.Data, s.Len*word)) = *f.int(pc.c)
			if f.slice(pc.a).Len = s.Len + 1; pc.a != pc.b {
				f.slice(pc.a).Data, f.slice(pc.a).Cap = s.Data, s.Cap
			}
			continue

		case opMulThenAdd:
			*f.int(pc.a) = *f.int(pc.b) * *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opAdd:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			continue
		case opSub:
			*f.int(pc.a) = *f.int(pc.b) - *f.int(pc.c)
			continue
		case opMul:
			*f.int(pc.a) = *f.int(pc.b) * *f.int(pc.c)
			continue
		case opQuo:
			if *f.int(pc.c) == 0 {
				goto host
			}
			*f.int(pc.a) = *f.int(pc.b) / *f.int(pc.c)
			continue
		case opRem:
			if *f.int(pc.c) == 0 {
				goto host
			}
			*f.int(pc.a) = *f.int(pc.b) % *f.int(pc.c)
			continue
		case opQuoUnsigned:
			if *f.uint(pc.c) == 0 {
				goto host
			}
			*f.uint(pc.a) = *f.uint(pc.b) / *f.uint(pc.c)
			continue
		case opRemUnsigned:
			if *f.uint(pc.c) == 0 {
				goto host
			}
			*f.uint(pc.a) = *f.uint(pc.b) % *f.uint(pc.c)
			continue
		case opAnd:
			*f.int(pc.a) = *f.int(pc.b) & *f.int(pc.c)
			continue
		case opOr:
			*f.int(pc.a) = *f.int(pc.b) | *f.int(pc.c)
			continue
		case opXor:
			*f.int(pc.a) = *f.int(pc.b) ^ *f.int(pc.c)
			continue
		case opAndNot:
			*f.int(pc.a) = *f.int(pc.b) &^ *f.int(pc.c)
			continue
		case opShl:
			*f.uint(pc.a) = *f.uint(pc.b) << *f.uint(pc.c)
			continue
		case opShr:
			*f.int(pc.a) = *f.int(pc.b) >> *f.uint(pc.c)
			continue
		case opShrUnsigned:
			*f.uint(pc.a) = *f.uint(pc.b) >> *f.uint(pc.c)
			continue
		case opLess:
			*f.bool(pc.a) = *f.int(pc.b) < *f.int(pc.c)
			continue
		case opMulFloatThenAddFloat:
			*f.float(pc.a) = float64(*f.float(pc.b) * *f.float(pc.c))
			pc = pc.next()
			fallthrough
		case opAddFloat:
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
			continue
		case opSubFloat:
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
			continue
		case opSubFloatThenMulFloat:
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
			pc = pc.next()
			fallthrough
		case opMulFloat:
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c)
			continue
		case opQuoFloat:
			*f.float(pc.a) = *f.float(pc.b) / *f.float(pc.c)
			continue

		case opSigned:
			*f.int(pc.a) = *f.int(pc.b) << (pc.d & 63) >> (pc.d & 63)
			continue
		case opToFloat:
			*f.float(pc.a) = float64(*f.int(pc.b))
			continue
		case opToInt:
			*f.int(pc.a) = int(*f.float(pc.b))
			continue
		case opSqrt:
			*f.float(pc.a) = math.Sqrt(*f.float(pc.b))
			continue

		case opJump:
			pc = pc.target()
			continue
		case opIfEqual:
			if (*f.int(pc.a)^*f.int(pc.b))&pc.d == 0 {
				pc = pc.target()
			}
			continue
		case opIfUnequal:
			if (*f.int(pc.a)^*f.int(pc.b))&pc.d != 0 {
				pc = pc.target()
			}
			continue
		case opIfLess:
			if *f.int(pc.a) < *f.int(pc.b) {
				pc = pc.target()
			}
			continue
		case opLoopThenAddThenUnlessLess:
			if *a.sampling {
				goto poll
			}
			pc = pc.target().next()
			fallthrough
		case opAddThenUnlessLess:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opUnlessLess:
			if *f.int(pc.a) >= *f.int(pc.b) {
				pc = pc.target()
			}
			continue
		case opIfLess4:
			if int32(*f.int(pc.a)) < int32(*f.int(pc.b)) {
				pc = pc.target()
			}
			continue
		case opUnlessLess4:
			if int32(*f.int(pc.a)) >= int32(*f.int(pc.b)) {
				pc = pc.target()
			}
			continue
		case opIfBelow:
			if *f.uint(pc.a) < *f.uint(pc.b) {
				pc = pc.target()
			}
			continue
		case opUnlessBelow:
			if *f.uint(pc.a) >= *f.uint(pc.b) {
				pc = pc.target()
			}
			continue
		case opIfEqualFloat:
			if *f.float(pc.a) == *f.float(pc.b) {
				pc = pc.target()
			}
			continue
		case opUnlessEqualFloat:
			if *f.float(pc.a) != *f.float(pc.b) {
				pc = pc.target()
			}
			continue
		case opIfLessFloat:
			if *f.float(pc.a) < *f.float(pc.b) {
				pc = pc.target()
			}
			continue
		case opUnlessLessFloat:
			if !(*f.float(pc.a) < *f.float(pc.b)) {
				pc = pc.target()
			}
			continue
		case opIfAtMostFloat:
			if *f.float(pc.a) <= *f.float(pc.b) {
				pc = pc.target()
			}
			continue
		case opUnlessAtMostFloat:
			if !(*f.float(pc.a) <= *f.float(pc.b)) {
				pc = pc.target()
			}
			continue
		case opIfTrue:
			if *f.bool(pc.a) {
				pc = pc.target()
			}
			continue
		case opUnlessTrue:
			if !*f.bool(pc.a) {
				pc = pc.target()
			}
			continue
		case opIfHolds:
			if pc.slot.Code == *f.pointer(pc.a) {
				pc = pc.target()
			}
			continue

		case opAddThenUnlessLessThenLoop:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opUnlessLessThenLoop:
			if *f.int(pc.a) >= *f.int(pc.b) {
				pc = pc.target()
				continue
			}
			pc = pc.next()
			fallthrough
		case opLoop:
			if *a.sampling {
				goto poll
			}
			pc = pc.target()
			continue
		case opAddThenLoopThenUnlessLess:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opLoopThenUnlessLess:
			if *a.sampling {
				goto poll
			}
			if pc = pc.target().next(); *f.int(pc.a) >= *f.int(pc.b) {
				pc = pc.target()
			}
			continue

		case opCallSlot:
			p = pc.slot.Code
			goto call
		case opAddressThenCallValue:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.pointer(pc.a) = p
			pc, p = pc.next(), abi.SkipStub(p)
			goto call
		case opCallValue:
			if p = *f.pointer(pc.a); p == nil {
				goto host
			}
			p = abi.SkipStub(p)
			goto call
		case opReturn:
			callee := f
			f = f.caller
			if a.release(callee, pc.n); f == nil {
				return
			}
			if pc = f.pc; pc.d != 0 {
				*f.int(pc.d) = *callee.int(firstSlot)
			} else {
				pc.results.copy(f, callee)
			}
			pc = pc.target()
			continue
		}

	call:
		if abi.IsCallback(p) {
			c := (*closure)(p)
			var callee *frame
			f.pc = pc
			// Taking the id from the instruction lets the processor run ahead of the long way to it.
			switch id, first, second := c.routine.id.Load(), atomic.LoadInt32(&pc.seen[0]), atomic.LoadInt32(&pc.seen[1]); id {
			case first:
				callee = a.takeSpare(first)
			case second:
				callee = a.takeSpare(second)
			default:
				if callee = a.takeSpare(id); second == 0 {
					atomic.StoreInt32(&pc.seen[min(first, 1)], id)
				}
			}
			if callee == nil {
				a.top = f
				callee = a.frameFor(c)
				if f, pc = a.top, a.top.pc; callee == nil {
					goto host
				}
			}
			callee.caller, callee.env = f, c.Env
			pc.args.copy(callee, f)
			if f, pc = callee, callee.start; *a.sampling {
				a.top, f.pc = f, pc
				a.poll()
				f, pc = a.top, a.top.pc
			}
			continue
		}
	host:
		a.top, f.pc = f, pc
		pc.do(f)
		f, pc = a.top, a.top.pc
		continue

	poll:
		a.top, f.pc = f, pc
		pc = a.loop()
		f = a.top
	}
}
