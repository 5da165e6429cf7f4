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
		b.out.Defers = &form.Defers{Stack: b.defers.variable()}
	}
}

// endDefers says what to return when a deferred call recovers.
func (b *builder) endDefers(fn *ssa.Function) {
	if fn.Recover != nil {
		b.out.Defers.Recovered = b.nested(func() { b.loadResults(fn) })
	}
}

// loadResults reads the variables through which deferred calls can change the results.
func (b *builder) loadResults(fn *ssa.Function) {
	for i, result := range fn.Recover.Instrs[len(fn.Recover.Instrs)-1].(*ssa.Return).Results {
		b.compute(b.results[i], b.place(result.(*ssa.UnOp).X))
	}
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
		b.loadResults(fn)
	}
}
