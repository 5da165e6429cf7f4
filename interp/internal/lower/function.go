package lower

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/erase"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// TopLevel is the name that a traceback gives to a cell's own statements.
const TopLevel = "the cell"

// function lowers a function that has a body.
func (p *Program) function(fn *ssa.Function) *form.Func {
	b := p.newBuilder(&form.Func{Name: displayName(fn), Wrapper: fn.Syntax() == nil, Closure: len(fn.FreeVars) > 0})
	b.pos, b.statements = fn.Pos(), statementsOfCalls(fn)
	b.parameters(fn)
	blocks, loopHeads := layOut(fn)
	for i, block := range blocks {
		b.blocks[block] = &form.Block{Index: i}
		b.out.Blocks = append(b.out.Blocks, b.blocks[block])
		for _, phi := range phis(block) {
			b.values[phi] = b.newVar(b.typeOf(phi))
		}
	}
	if fn.Name() == check.MainFunc && len(loopHeads) > 0 {
		b.cacheVariables(fn)
	}
	b.beginDefers(fn)

	inner := innerBlocks(loopHeads)
	for _, block := range blocks {
		if loopHeads[block] { // never the first, which has no way in
			b.add(&form.Loop{Block: b.blocks[block], Inner: inner[block], Pos: firstPos(block)})
		}
		b.block(block)
		b.blocks[block].Body, b.body = b.body, nil
	}
	b.endDefers(fn)
	return b.out
}

// parameters gives a function its first variables, and a closure what it has captured.
func (b *builder) parameters(fn *ssa.Function) {
	for v := range fn.Signature.Results().Variables() {
		b.results = append(b.results, b.newVar(b.eraser.Type(v.Type())))
	}
	var env expr
	if b.out.Closure {
		env = b.newVar(erase.Pointer)
	}
	for _, v := range fn.Params {
		b.values[v] = b.newVar(b.typeOf(v))
	}
	b.out.Results, b.out.Params = len(b.results), len(b.out.Vars)-len(b.results)
	var free []ssa.Value
	for _, v := range fn.FreeVars {
		free = append(free, v)
	}
	b.unpack(env, free)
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

func (b *builder) block(block *ssa.BasicBlock) {
	b.pos = cmp.Or(firstPos(block), b.pos)
	b.findInPlace(block)
	for _, instr := range block.Instrs[len(phis(block)):] {
		if instr.Pos().IsValid() {
			b.pos = instr.Pos()
		}
		switch instr := instr.(type) {
		case *ssa.Jump:
			b.jump(block, 0)
		case *ssa.If:
			b.branch(block, b.unconstant(b.use(instr.Cond)))
		case *ssa.Return:
			for i, v := range instr.Results {
				b.compute(b.results[i], b.use(v))
			}
			b.runRangeDefers(block.Parent())
			b.emit(&form.Return{})
		default:
			if !b.inPlace[instr] {
				b.instruction(instr)
			}
		}
	}
}

// branch leaves a jump to the next block for last, where a tier can drop it.
func (b *builder) branch(block *ssa.BasicBlock, condition expr) {
	if b.blocks[block.Succs[0]].Index != b.blocks[block].Index+1 {
		b.when(condition, func() { b.jump(block, 0) })
		b.jump(block, 1)
		return
	}
	s := &form.If{Cond: condition.node}
	b.emit(s)
	s.Else = b.nested(func() { b.jump(block, 1) })
	b.jump(block, 0)
}

// jump follows one edge out of a block, giving the target's φ-nodes their values.
func (b *builder) jump(from *ssa.BasicBlock, edge int) {
	if step := b.intoLoop[from]; step != nil && edge == 0 {
		step()
	}
	to := from.Succs[edge]
	pred := slices.Index(to.Preds, from)
	if edge == 1 && from.Succs[0] == to {
		pred += 1 + slices.Index(to.Preds[pred+1:], from)
	}
	var moves []move
	for _, phi := range phis(to) {
		if m := (move{b.values[phi], b.use(phi.Edges[pred])}); m.to.node != m.from.node {
			moves = append(moves, m)
		}
	}
	b.moveAll(moves)
	b.emit(&form.Goto{To: b.blocks[to]})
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
				return other.to.node != m.to.node && slices.Contains(other.from.vars, m.to.variable())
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
