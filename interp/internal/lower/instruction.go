package lower

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// instruction lowers anything but a φ-node, a jump or a return.
func (b *builder) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		if isBlankField(instr.Addr) {
			b.simple(b.use(instr.Val)) // the compiler leaves it zero
		} else {
			b.storeThrough(instr.Addr, b.use(instr.Val))
		}
	case *ssa.MapUpdate:
		b.mapUpdate(instr)
	case *ssa.Send:
		b.send(instr)
	case *ssa.Go:
		b.runtime("Go", b.machine.Go, b.thunk(&instr.Call, "a go statement"))
	case *ssa.Defer:
		b.deferCall(instr)
	case *ssa.RunDefers:
		b.runDefers()
	case *ssa.Panic:
		b.panics("Panic", b.machine.Panic, b.use(instr.X))
	case ssa.Value:
		b.define(instr, b.value(instr))
	default:
		panic(fmt.Sprintf("unknown instruction %T", instr))
	}
}

func (b *builder) value(v ssa.Value) expr {
	switch v := v.(type) {
	case *ssa.Alloc:
		return b.alloc(v)
	case *ssa.BinOp:
		return b.binary(v)
	case *ssa.UnOp:
		switch v.Op {
		case token.MUL:
			e := b.loadThrough(v.X)
			e.loads = append(slices.Clip(e.loads), v.Pos())
			return e
		case token.ARROW:
			return b.receive(v)
		}
		return unary(v.Op, b.unconstant(b.use(v.X)))
	case *ssa.Call:
		return b.callValue(v)
	case *ssa.Extract:
		return b.values[v.Tuple].parts[v.Index]
	case *ssa.Convert:
		return b.convert(b.use(v.X), b.typeOf(v))
	case *ssa.ChangeType:
		return b.changeType(v, v.X)
	case *ssa.ChangeInterface:
		return b.changeType(v, v.X)
	case *ssa.MakeInterface:
		return b.makeInterface(v)
	case *ssa.TypeAssert:
		return b.typeAssert(v)
	case *ssa.MakeClosure:
		b.guardPromotion(v.Pos())
		return b.closure(b.function(v.Fn.(*ssa.Function)), b.useAll(v.Bindings...))
	case *ssa.Field:
		return field(b.unconstant(b.use(v.X)), b.eraser.Field(v.X.Type(), v.Field))
	case *ssa.FieldAddr:
		return b.fieldAddress(v)
	case *ssa.Index:
		return b.index(b.unconstant(b.use(v.X)), b.use(v.Index))
	case *ssa.IndexAddr:
		return b.elementAddress(v)
	case *ssa.Slice:
		return b.slice(v)
	case *ssa.MakeSlice:
		return b.makeSlice(b.typeOf(v), b.use(v.Len), b.use(v.Cap))
	case *ssa.SliceToArrayPointer:
		return b.arrayPointer(v)
	case *ssa.MakeMap:
		return b.makeMap(v)
	case *ssa.Lookup:
		return b.lookup(v)
	case *ssa.Range:
		return b.beginRange(v)
	case *ssa.Next:
		return b.next(v)
	case *ssa.MakeChan:
		return b.makeChan(v)
	case *ssa.Select:
		return b.selection(v)
	}
	panic(fmt.Sprintf("unknown instruction %T", v))
}

// tuple is the value of an instruction with any number of results.
func tuple(parts ...expr) expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return expr{parts: append([]expr{}, parts...)}
}
