package portable

import (
	"math"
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

func (f *frame) outsideRows(pc *instr) bool {
	return f.outside(pc) || *f.uint(pc.d) >= uint(f.row(pc).Len)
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
func (a *activation) Run() {
	f := a.top
	pc := f.pc
	if a.sampling != nil && *a.sampling && pc == f.start {
		a.poll()
	}
	for {
		var p unsafe.Pointer
		switch pc.op {
		case opHost:
			goto host

		case opMove:
			*f.int(pc.a) = *f.int(pc.b)
		case opMovePointer:
			*f.pointer(pc.a) = *f.pointer(pc.b)
		case opMoveSlice:
			*f.slice(pc.a) = *f.slice(pc.b)
		case opMoveWords:
			moveWords(f.at(pc.a), f.at(pc.b), pc)

		case opLoad:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = *(*int)(p)
		case opLoad1:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint8)(p))
		case opLoad2:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint16)(p))
		case opLoad4:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.int(pc.a) = int(*(*uint32)(p))
		case opLoadPointer:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.pointer(pc.a) = *(*unsafe.Pointer)(p)
		case opLoadSlice:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.slice(pc.a) = *(*abi.Slice)(p)
		case opLoadWords:
			if p = f.behind(pc); p == nil {
				goto host
			}
			moveWords(f.at(pc.a), p, pc)
		case opAddFloatThenStore:
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
			pc = pc.next()
			fallthrough
		case opStore:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*int)(p) = *f.int(pc.a)
		case opStore1:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint8)(p) = *(*uint8)(f.at(pc.a))
		case opStore2:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint16)(p) = *(*uint16)(f.at(pc.a))
		case opStore4:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*uint32)(p) = *(*uint32)(f.at(pc.a))
		case opStorePointer:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*unsafe.Pointer)(p) = *f.pointer(pc.a)
		case opStoreSlice:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*(*abi.Slice)(p) = *f.slice(pc.a)
		case opStoreWords:
			if p = f.behind(pc); p == nil {
				goto host
			}
			moveWords(p, f.at(pc.a), pc)
		case opAddress:
			if p = f.behind(pc); p == nil {
				goto host
			}
			*f.pointer(pc.a) = p

		case opLoadElement:
			if f.outside(pc) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.element(pc))
		case opLoadElement1:
			if f.outside(pc) {
				goto host
			}
			*f.int(pc.a) = int(*(*uint8)(f.element(pc)))
		case opLoadElementPointer:
			if f.outside(pc) {
				goto host
			}
			*f.pointer(pc.a) = *(*unsafe.Pointer)(f.element(pc))
		case opLoadElementSlice:
			if f.outside(pc) {
				goto host
			}
			*f.slice(pc.a) = *(*abi.Slice)(f.element(pc))
		case opStoreElement:
			if f.outside(pc) {
				goto host
			}
			*(*int)(f.element(pc)) = *f.int(pc.a)
		case opStoreElement1:
			if f.outside(pc) {
				goto host
			}
			*(*uint8)(f.element(pc)) = *(*uint8)(f.at(pc.a))
		case opElement:
			if f.outside(pc) {
				goto host
			}
			*f.pointer(pc.a) = f.element(pc)

		case opLoadInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.element(pc))
		case opStoreInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*(*int)(f.element(pc)) = *f.int(pc.a)
		case opInArray:
			if f.outsideArray(pc) {
				goto host
			}
			*f.pointer(pc.a) = f.element(pc)

		case opLoadCell:
			if f.outsideRows(pc) {
				goto host
			}
			*f.int(pc.a) = *(*int)(f.cell(pc))
		case opStoreCell:
			if f.outsideRows(pc) {
				goto host
			}
			*(*int)(f.cell(pc)) = *f.int(pc.a)
		case opCell:
			if f.outsideRows(pc) {
				goto host
			}
			*f.pointer(pc.a) = f.cell(pc)

		case opExtend:
			s := *f.slice(pc.b)
			if s.Len == s.Cap {
				goto host
			}
			*f.pointer(pc.c) = unsafe.Add(s.Data, s.Len*pc.d)
			s.Len++
			*f.slice(pc.a) = s

		case opMulThenAdd:
			*f.int(pc.a) = *f.int(pc.b) * *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opAdd:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
		case opSub:
			*f.int(pc.a) = *f.int(pc.b) - *f.int(pc.c)
		case opMul:
			*f.int(pc.a) = *f.int(pc.b) * *f.int(pc.c)
		case opQuo:
			if *f.int(pc.c) == 0 {
				goto host
			}
			*f.int(pc.a) = *f.int(pc.b) / *f.int(pc.c)
		case opRem:
			if *f.int(pc.c) == 0 {
				goto host
			}
			*f.int(pc.a) = *f.int(pc.b) % *f.int(pc.c)
		case opQuoUnsigned:
			if *f.uint(pc.c) == 0 {
				goto host
			}
			*f.uint(pc.a) = *f.uint(pc.b) / *f.uint(pc.c)
		case opRemUnsigned:
			if *f.uint(pc.c) == 0 {
				goto host
			}
			*f.uint(pc.a) = *f.uint(pc.b) % *f.uint(pc.c)
		case opAnd:
			*f.int(pc.a) = *f.int(pc.b) & *f.int(pc.c)
		case opOr:
			*f.int(pc.a) = *f.int(pc.b) | *f.int(pc.c)
		case opXor:
			*f.int(pc.a) = *f.int(pc.b) ^ *f.int(pc.c)
		case opAndNot:
			*f.int(pc.a) = *f.int(pc.b) &^ *f.int(pc.c)
		case opShl:
			*f.uint(pc.a) = *f.uint(pc.b) << *f.uint(pc.c)
		case opShr:
			*f.int(pc.a) = *f.int(pc.b) >> *f.uint(pc.c)
		case opShrUnsigned:
			*f.uint(pc.a) = *f.uint(pc.b) >> *f.uint(pc.c)
		case opLess:
			*f.bool(pc.a) = *f.int(pc.b) < *f.int(pc.c)
		case opMulFloatThenAddFloat:
			*f.float(pc.a) = float64(*f.float(pc.b) * *f.float(pc.c))
			pc = pc.next()
			fallthrough
		case opAddFloat:
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
		case opSubFloat:
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
		case opSubFloatThenMulFloat:
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
			pc = pc.next()
			fallthrough
		case opMulFloat:
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c)
		case opQuoFloat:
			*f.float(pc.a) = *f.float(pc.b) / *f.float(pc.c)

		case opSigned:
			*f.int(pc.a) = *f.int(pc.b) << (pc.d & 63) >> (pc.d & 63)
		case opToFloat:
			*f.float(pc.a) = float64(*f.int(pc.b))
		case opToInt:
			*f.int(pc.a) = int(*f.float(pc.b))
		case opSqrt:
			*f.float(pc.a) = math.Sqrt(*f.float(pc.b))

		case opJump:
			pc = pc.target()
			continue
		case opIfEqual:
			if *f.int(pc.a) == *f.int(pc.b) {
				pc = pc.target()
				continue
			}
		case opIfUnequal:
			if *f.int(pc.a) != *f.int(pc.b) {
				pc = pc.target()
				continue
			}
		case opIfLess:
			if *f.int(pc.a) < *f.int(pc.b) {
				pc = pc.target()
				continue
			}
		case opAddThenUnlessLess:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
			pc = pc.next()
			fallthrough
		case opUnlessLess:
			if *f.int(pc.a) >= *f.int(pc.b) {
				pc = pc.target()
				continue
			}
		case opIfBelow:
			if *f.uint(pc.a) < *f.uint(pc.b) {
				pc = pc.target()
				continue
			}
		case opUnlessBelow:
			if *f.uint(pc.a) >= *f.uint(pc.b) {
				pc = pc.target()
				continue
			}
		case opIfEqualFloat:
			if *f.float(pc.a) == *f.float(pc.b) {
				pc = pc.target()
				continue
			}
		case opUnlessEqualFloat:
			if *f.float(pc.a) != *f.float(pc.b) {
				pc = pc.target()
				continue
			}
		case opIfLessFloat:
			if *f.float(pc.a) < *f.float(pc.b) {
				pc = pc.target()
				continue
			}
		case opUnlessLessFloat:
			if !(*f.float(pc.a) < *f.float(pc.b)) {
				pc = pc.target()
				continue
			}
		case opIfAtMostFloat:
			if *f.float(pc.a) <= *f.float(pc.b) {
				pc = pc.target()
				continue
			}
		case opUnlessAtMostFloat:
			if !(*f.float(pc.a) <= *f.float(pc.b)) {
				pc = pc.target()
				continue
			}
		case opIfTrue:
			if *f.bool(pc.a) {
				pc = pc.target()
				continue
			}
		case opUnlessTrue:
			if !*f.bool(pc.a) {
				pc = pc.target()
				continue
			}
		case opUnlessFlag:
			if !*(*bool)(*f.pointer(pc.a)) {
				pc = pc.target()
				continue
			}
		case opIfHolds:
			if pc.slot.Code == *f.pointer(pc.a) {
				pc = pc.target()
				continue
			}

		case opMoveThenMoveThenLoop:
			*f.int(pc.a) = *f.int(pc.b)
			pc = pc.next()
			fallthrough
		case opMoveThenLoop:
			*f.int(pc.a) = *f.int(pc.b)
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
			if pc = pc.target(); *f.int(pc.a) >= *f.int(pc.b) {
				pc = pc.target()
				continue
			}

		case opCallSlot:
			p = pc.slot.Code
			goto call
		case opCallValue:
			p = abi.SkipStub(*f.pointer(pc.a))
			goto call
		case opReturn:
			callee := f
			f = f.caller
			if a.release(callee, pc.n); f == nil {
				return
			}
			pc = f.pc
			pc.results.copy(f, callee)
		}
		pc = pc.next()
		continue

	call:
		if abi.IsCallback(p) {
			c := (*closure)(p)
			var callee *frame
			f.pc = pc
			if id, spare := uint(c.routine.id.Load()), a.spare; id < uint(len(spare)) && spare[id] != nil {
				callee = spare[id]
				spare[id] = callee.caller
			} else {
				a.top = f
				if callee = a.frameFor(c); callee == nil {
					goto host
				}
			}
			callee.caller, callee.env = f, c.Env
			pc.args.copy(callee, f)
			if f, pc = callee, callee.start; *a.sampling {
				a.top, f.pc = f, pc
				a.poll()
			}
			continue
		}
	host:
		a.top, f.pc = f, pc
		pc.do(f)
		pc = pc.next()
		continue

	poll:
		a.top, f.pc = f, pc
		pc = a.loop()
	}
}
