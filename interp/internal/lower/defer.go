package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/form"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// beginDefers gives a function its stack of deferred calls, if it or the body of
// one of its range-over-func loops defers any.
func (b *builder) beginDefers(fn *ssa.Function) {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			d, isDefer := instr.(*ssa.Defer)
			call, isCall := instr.(*ssa.Call)
			if isDefer && d.DeferStack == nil || isCall && isBuiltin(&call.Call, "ssa:deferstack") && isSharedWithDefer(fn) {
				b.defers = b.runtime("NewDefers", rt.NewDefers)[0]
				b.out.Defers = &form.Defers{Stack: b.afterPanic(b.defers)}
				return
			}
		}
	}
}

func isSharedWithDefer(fn *ssa.Function) bool {
	for _, inner := range fn.AnonFuncs {
		if inner.Synthetic != "" && (inner.Recover != nil || isSharedWithDefer(inner)) {
			return true
		}
	}
	return fn.Recover != nil
}

func (b *builder) afterPanic(e expr) form.Operand {
	b.watch(e)
	return form.Operand{Text: e.text, Peek: e.peek}
}

// endDefers says where the results are when a deferred call recovers.
func (b *builder) endDefers(fn *ssa.Function) {
	if b.out.Defers == nil {
		return
	}
	var exit *ssa.Return
	for _, block := range fn.Blocks {
		if r, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok && (exit == nil || block == fn.Recover) {
			exit = r
		}
	}
	for i, result := range b.results {
		value := b.zero(result.typ)
		if exit != nil {
			if load, ok := exit.Results[i].(*ssa.UnOp); ok {
				if variable, ok := load.X.(*ssa.Alloc); ok {
					value = b.place(variable)
				}
			}
		}
		b.out.Defers.Results = append(b.out.Defers.Results, b.afterPanic(value))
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
