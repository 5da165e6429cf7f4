package lower

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// TopLevel is the name that a traceback gives to a cell's own statements.
const TopLevel = "the cell"

// function lowers a function that has a body.
func (p *Program) function(fn *ssa.Function) *form.Func {
	b := p.newBuilder(&form.Func{
		Name: displayName(fn), Wrapper: fn.Syntax() == nil,
		Results: fn.Signature.Results().Len(), Params: len(fn.FreeVars) + len(fn.Params), Captured: len(fn.FreeVars),
	})
	for v := range fn.Signature.Results().Variables() {
		b.results = append(b.results, b.newVar(p.eraser.Type(v.Type())))
	}
	for _, v := range fn.FreeVars {
		captured := b.newVar(b.typeOf(v))
		captured.nonNil = fn.Parent() != nil // the address of a variable, and not a bound receiver
		b.values[v] = captured
	}
	for _, v := range fn.Params {
		b.values[v] = b.newVar(b.typeOf(v))
	}
	blocks, loopHeads := layOut(fn)
	for _, block := range blocks {
		for _, phi := range phis(block) {
			b.values[phi] = b.newVar(b.typeOf(phi))
		}
	}
	b.pos, b.statements = fn.Pos(), statementsOfCalls(fn)
	if fn.Name() == check.MainFunc {
		b.cacheVariables(fn, len(loopHeads) > 0)
	}
	b.beginDefers(fn)

	inner := innerBlocks(loopHeads)
	labels := map[int]*ssa.BasicBlock{}
	for i, block := range blocks {
		labels[len(b.out.Body)] = block
		b.add(form.Stmt{Op: form.Label, Text: label(block)}, effects{})
		if loopHeads[block] {
			b.add(form.Stmt{Op: form.LoopHead, Inner: inner[block]}, effects{faults: []token.Pos{firstPos(block)}})
		}
		var next *ssa.BasicBlock
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		b.block(block, next)
	}
	b.endDefers(fn)

	kept := b.out.Body[:0]
	for i, s := range b.out.Body {
		if s.Op != form.Label || b.jumped[labels[i]] {
			kept = append(kept, s)
		}
	}
	b.out.Body = kept
	return b.out
}

func displayName(fn *ssa.Function) string {
	root := fn
	for root.Parent() != nil {
		root = root.Parent()
	}
	switch {
	case root.Synthetic == "package initializer":
		return TopLevel
	case root.Syntax() == nil || root.Object().Pkg().Path() != check.Path:
		return ""
	case fn.Parent() != nil && fn.Synthetic != "": // the body of a range over a function
		return displayName(fn.Parent())
	case fn.Parent() != nil:
		return "a func literal"
	case fn.Name() == check.MainFunc:
		return TopLevel
	}
	name, _, _ := strings.Cut(fn.RelString(fn.Object().Pkg()), "#")
	return check.Tidy(name)
}

// layOut orders the reachable blocks so that definitions precede uses, and finds the heads of loops.
func layOut(fn *ssa.Function) (order []*ssa.BasicBlock, loopHeads map[*ssa.BasicBlock]bool) {
	loopHeads = map[*ssa.BasicBlock]bool{}
	entered, left := make([]bool, len(fn.Blocks)), make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		entered[block.Index] = true
		for _, next := range slices.Backward(block.Succs) {
			if !entered[next.Index] {
				visit(next)
			} else if !left[next.Index] {
				loopHeads[next] = true
			}
		}
		left[block.Index] = true
		order = append(order, block)
	}
	visit(fn.Blocks[0])
	slices.Reverse(order)
	return order, loopHeads
}

// innerBlocks returns the blocks that lie within a loop of which they are not the head.
func innerBlocks(loopHeads map[*ssa.BasicBlock]bool) map[*ssa.BasicBlock]bool {
	inner := map[*ssa.BasicBlock]bool{}
	for head := range loopHeads {
		seen := map[*ssa.BasicBlock]bool{head: true}
		for work := slices.Clone(head.Preds); len(work) > 0; {
			block := work[len(work)-1]
			if work = work[:len(work)-1]; !seen[block] && head.Dominates(block) {
				seen[block], inner[block] = true, true
				work = append(work, block.Preds...)
			}
		}
	}
	return inner
}

func label(block *ssa.BasicBlock) string { return "L" + strconv.Itoa(block.Index) }

func phis(block *ssa.BasicBlock) (list []*ssa.Phi) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		list = append(list, phi)
	}
	return list
}

func firstPos(block *ssa.BasicBlock) token.Pos {
	for _, instr := range block.Instrs[len(phis(block)):] {
		if instr.Pos().IsValid() {
			return instr.Pos()
		}
	}
	return token.NoPos
}

// block lowers a basic block. next is the one that follows it in the text, or nil.
func (b *builder) block(block, next *ssa.BasicBlock) {
	b.pos = cmp.Or(firstPos(block), b.pos)
	b.findInPlace(block)
	for _, instr := range block.Instrs[len(phis(block)):] {
		if instr.Pos().IsValid() {
			b.pos = instr.Pos()
		}
		switch instr := instr.(type) {
		case *ssa.Jump:
			b.jump(block, 0, next)
		case *ssa.If:
			b.branch(block, b.unconstant(b.use(instr.Cond)), next)
		case *ssa.Return:
			for i, v := range instr.Results {
				b.compute(b.results[i], b.use(v))
			}
			b.runRangeDefers(block.Parent())
			b.emit("return")
		default:
			if !b.inPlace[instr] {
				b.instruction(instr)
			}
		}
	}
}

func (b *builder) branch(block *ssa.BasicBlock, condition expr, next *ssa.BasicBlock) {
	if block.Succs[0] != next {
		b.when(condition, func() { b.jump(block, 0, nil) })
		b.jump(block, 1, next)
		return
	}
	// An empty branch costs yaegi less than a negation.
	b.emit("if %v {", bare(condition))
	b.emit("} else {")
	b.jump(block, 1, nil)
	b.emit("}")
	b.jump(block, 0, next)
}

// jump follows one edge out of a block, giving the target's φ-nodes their values.
func (b *builder) jump(from *ssa.BasicBlock, edge int, next *ssa.BasicBlock) {
	to := from.Succs[edge]
	pred := slices.Index(to.Preds, from)
	if edge == 1 && from.Succs[0] == to {
		pred += 1 + slices.Index(to.Preds[pred+1:], from)
	}
	var moves []move
	for _, phi := range phis(to) {
		if m := (move{b.values[phi], b.use(phi.Edges[pred])}); m.to.text != m.from.text {
			moves = append(moves, m)
		}
	}
	b.moveAll(moves)
	if to != next {
		b.jumped[to] = true
		b.emit("goto " + label(to))
	}
}

type move struct{ to, from expr }

// moveAll makes assignments as if at once.
func (b *builder) moveAll(moves []move) {
	for i, m := range moves {
		// No variable of the user's may change before a later move panics.
		if len(m.from.faults) > 0 && len(moves) > 1 {
			moves[i].from = b.hold(m.from)
		}
	}
	for len(moves) > 0 {
		ready := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool {
				return other.to.text != m.to.text && slices.Contains(other.from.vars, m.to.vars[0])
			})
		})
		if ready >= 0 {
			b.compute(moves[ready].to, moves[ready].from)
			moves = slices.Delete(moves, ready, ready+1)
			continue
		}
		for i, m := range moves {
			moves[i].from = b.newVar(m.to.typ)
			b.compute(moves[i].from, m.from)
		}
	}
}

// cacheVariables keeps a copy in the frame of each session variable that only
// the cell's statements can reach. Stores still go to both, so a panic or an
// interrupt loses nothing.
func (b *builder) cacheVariables(main *ssa.Function, hasLoops bool) {
	var globals []*ssa.Global
	stored := map[*ssa.Global]bool{}
	var scan func(fn *ssa.Function)
	scan = func(fn *ssa.Function) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				_, isLoad := instr.(*ssa.UnOp)
				store, _ := instr.(*ssa.Store)
				for _, operand := range instr.Operands(nil) {
					g, ok := (*operand).(*ssa.Global)
					if !ok || b.variableOf(g) == nil {
						continue
					}
					isStore := store != nil && operand == &store.Addr
					b.variableOf(g).Shared = b.variableOf(g).Shared || fn != main || !isLoad && !isStore
					globals, stored[g] = append(globals, g), stored[g] || isStore
				}
			}
		}
		for _, inner := range fn.AnonFuncs {
			scan(inner)
		}
	}
	scan(main)
	b.cached = map[*ssa.Global]expr{}
	for _, g := range globals {
		if _, done := b.cached[g]; hasLoops && !done && !b.variableOf(g).Shared && b.pointeeOf(g).Size() <= 32 {
			cache := b.hold(load(b.global(g)))
			cache.reads = stored[g]
			b.cached[g] = cache
		}
	}
}
