package lower

import (
	"iter"

	"golang.org/x/tools/go/ssa"
)

// mention is one use of a variable of the session.
type mention struct {
	global      *ssa.Global
	load, store bool // if neither, its address is taken
}

func (p *Program) mentions(fn *ssa.Function) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				_, isLoad := instr.(*ssa.UnOp)
				store, _ := instr.(*ssa.Store)
				for _, operand := range instr.Operands(nil) {
					g, ok := (*operand).(*ssa.Global)
					if ok && p.variableOf(g) != nil && !yield(mention{g, isLoad, store != nil && operand == &store.Addr}) {
						return
					}
				}
			}
		}
	}
}

// markShared marks the variables that a cell's statements put within the reach
// of other code: by taking an address, or by using one in a closure.
func (p *Program) markShared(fn *ssa.Function) {
	for m := range p.mentions(fn) {
		if fn.Parent() != nil || !m.load && !m.store {
			p.variableOf(m.global).Shared = true
		}
	}
	for _, inner := range fn.AnonFuncs {
		p.markShared(inner)
	}
}

// cacheVariables keeps a copy in the frame of each small variable that only the
// cell's statements can reach. Stores still go to both, so a panic or an
// interrupt loses nothing.
func (b *builder) cacheVariables(main *ssa.Function) {
	b.cached = map[*ssa.Global]expr{}
	for m := range b.mentions(main) {
		if b.variableOf(m.global).Shared || b.pointeeOf(m.global).Size() > 32 {
			continue
		}
		cache, ok := b.cached[m.global]
		if !ok {
			cache = b.hold(load(b.global(m.global)))
		}
		cache.reads = cache.reads || m.store
		b.cached[m.global] = cache
	}
}
