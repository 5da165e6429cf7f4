package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// beginDefers gives a function its stack of deferred calls, if it needs one.
func (b *builder) beginDefers(fn *ssa.Function) {
	if fn.Recover != nil {
		b.defers = b.runtime("NewDefers", rt.NewDefers)[0]
		b.out.Defers = &form.Defers{Stack: afterPanic(b.defers)}
	}
}

// endDefers says where the results are when a deferred call recovers.
func (b *builder) endDefers(fn *ssa.Function) {
	if fn.Recover != nil {
		for _, place := range b.resultPlaces(fn) {
			b.out.Defers.Results = append(b.out.Defers.Results, afterPanic(place))
		}
	}
}

func afterPanic(e expr) form.Operand { return form.Operand{Text: e.text, Peek: e.peek} }

// resultPlaces returns the variables through which deferred calls can change the results.
func (b *builder) resultPlaces(fn *ssa.Function) (places []expr) {
	for _, result := range fn.Recover.Instrs[len(fn.Recover.Instrs)-1].(*ssa.Return).Results {
		places = append(places, b.place(result.(*ssa.UnOp).X))
	}
	return places
}

func (b *builder) deferCall(d *ssa.Defer) {
	stack := b.defers
	if d.DeferStack != nil {
		stack = b.hold(b.use(d.DeferStack))
	}
	b.runtime("Defers.Push", (*rt.Defers).Push, stack, b.thunk(&d.Call, ""))
}

func (b *builder) runDefers() {
	if b.out.Defers != nil {
		b.runtime("Defers.Run", (*rt.Defers).Run, b.defers)
	}
}

// runRangeDefers precedes a return. go/ssa drops the running of deferred calls
// from a function that defers only in the body of a range over a function.
func (b *builder) runRangeDefers(fn *ssa.Function) {
	defersItself := func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool { _, ok := instr.(*ssa.Defer); return ok })
	}
	if fn.Recover != nil && !slices.ContainsFunc(fn.Blocks, defersItself) {
		b.runDefers()
		for i, place := range b.resultPlaces(fn) {
			b.compute(b.results[i], place)
		}
	}
}
