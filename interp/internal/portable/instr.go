package portable

import (
	"unsafe"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// instr is one instruction. Its operands are explained with the opcodes.
type instr struct {
	op opcode
	// seen holds the ids of the first routines that a call has led to.
	seen          [2]int32
	a, b, c, d, e int
	n             int
	*detail
}

// detail is what an instruction needs only for a call or a panic.
type detail struct {
	site *site
	// do is the work of opHost. Any other instruction runs it when its quick way fails, which is mostly to panic.
	do            func(*frame)
	slot          *form.Slot
	args, results transfer
}

const instrSize = int(unsafe.Sizeof(instr{}))

func (pc *instr) next() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(pc), instrSize)) }

// target returns the instruction before the one that a jump leads to.
func (pc *instr) target() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(pc), pc.n)) }

type opcode uint8

// In the comments, a, b and c stand for the values at those offsets of the frame, unless they say otherwise.
const (
	opHost opcode = iota

	// a = b. Words has n words, and d has a bit set for each that is a pointer.
	opMove
	opMovePointer
	opMoveString
	opMoveSlice
	opMoveWords

	// a = *(b+e), *(b+e) = a, and a = b+e, for a number e, and a pointer b that is checked.
	opLoad
	opLoad1
	opLoad2
	opLoad4
	opLoadPointer
	opLoadString
	opLoadSlice
	opLoadWords
	opStore
	opStore1
	opStore2
	opStore4
	opStorePointer
	opStoreSlice
	opStoreWords
	opAddress

	// The same for the bytes at the number e in b[c], where the slice's elements have the number d of bytes.
	opLoadElement
	opLoadElement1
	opLoadElementPointer
	opLoadElementString
	opLoadElementInterface
	opLoadElementSlice
	opStoreElement
	opStoreElement1
	opElement

	// The same where b points to an array of n elements.
	opLoadInArray
	opStoreInArray
	opInArray

	// The same for b[c][d], in a slice of slices of words.
	opLoadCell
	opStoreCell
	opCell

	// a = b with one more element, to which c then points. It has d bytes.
	opExtend
	// a = append(b, c), for a word that is no pointer.
	opExtendWithWord

	// a = b op c.
	opAdd
	opSub
	opMul
	opQuo
	opRem
	opQuoUnsigned
	opRemUnsigned
	opAnd
	opOr
	opXor
	opAndNot
	opShl
	opShr
	opShrUnsigned
	opLess
	opAddFloat
	opSubFloat
	opMulFloat
	opQuoFloat

	// a = op b. Signed copies the sign into the upper d bits.
	opSigned
	opToFloat
	opToInt
	opSqrt

	// These jump by n bytes if a op b. Equal compares the bits that are set in d.
	opJump
	opIfEqual
	opIfUnequal
	opIfLess
	opUnlessLess
	opIfLess4 // of 4 bytes
	opUnlessLess4
	opIfBelow // unsigned
	opUnlessBelow
	opIfEqualFloat
	opUnlessEqualFloat
	opIfLessFloat
	opUnlessLessFloat
	opIfAtMostFloat
	opUnlessAtMostFloat
	opIfTrue
	opUnlessTrue
	opUnlessFlag // *a is false
	opIfHolds    // the slot holds a

	// opLoop is a jump backwards, which polls.
	opLoop
	// When a routine returns, its caller jumps by n bytes. If d is set, the only result is a scalar and goes there.
	opCallSlot
	opCallValue // a
	opReturn    // from the program whose id is n

	// Each of these does its own work, and then that of the next instruction without a dispatch.
	opAddThenUnlessLess
	opUnlessLessThenLoop
	opAddThenUnlessLessThenLoop
	opLoopThenAddThenUnlessLess // of its target
	opAddressThenCallValue
	opLoopThenUnlessLess // of its target
	opAddThenLoopThenUnlessLess
	opMulThenAdd
	opMulFloatThenAddFloat
	opSubFloatThenMulFloat
	opAddFloatThenStore
	opAddThenStore
	opHostThenUnlessFlag
)

// fused gives the opcode that does two instructions in a row.
var fused = map[[2]opcode]opcode{
	{opAdd, opUnlessLess}:         opAddThenUnlessLess,
	{opUnlessLess, opLoop}:        opUnlessLessThenLoop,
	{opAdd, opUnlessLessThenLoop}: opAddThenUnlessLessThenLoop,
	{opAddress, opCallValue}:      opAddressThenCallValue,
	{opAdd, opLoopThenUnlessLess}: opAddThenLoopThenUnlessLess,
	{opMul, opAdd}:                opMulThenAdd,
	{opMulFloat, opAddFloat}:      opMulFloatThenAddFloat,
	{opSubFloat, opMulFloat}:      opSubFloatThenMulFloat,
	{opAddFloat, opStore}:         opAddFloatThenStore,
	{opAdd, opStore}:              opAddThenStore,
	{opHost, opUnlessFlag}:        opHostThenUnlessFlag,
}

// fuse changes only opcodes, so a jump can still land on the second of a pair.
// stopping is the offset of the pointer to that flag of the machine.
func fuse(code []instr, stopping int) {
	for i := range code {
		switch pc := &code[i]; {
		case pc.op == opLoop && pc.target().next().op == opUnlessLess:
			pc.op = opLoopThenUnlessLess
		case pc.op == opLoop && pc.target().next().op == opAdd && pc.target().next().next().op == opUnlessLess:
			pc.op = opLoopThenAddThenUnlessLess
		case pc.op == opCallValue && pc.next().op == opUnlessFlag && pc.next().a == stopping:
			pc.n = instrSize + pc.next().n // only compiled code can outlast a stop
		}
	}
	for i := len(code) - 2; i >= 0; i-- {
		if op, ok := fused[[2]opcode{code[i].op, code[i+1].op}]; ok {
			code[i].op = op
		}
	}
}
