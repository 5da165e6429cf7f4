package portable

import (
	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// inline translates a small function in place of its call, if it can. That code
// runs while the slot still holds the function, and otherwise what call emits.
func (t *translator) inline(slot *form.Slot, at slots, call func()) bool {
	const longest, deepest, mostInstrs = 16, 2, 2000
	code, depth := slot.Code, 0
	for s := t.inlinedAt; s != nil; s = s.inlinedAt {
		depth++
	}
	if code == nil || !abi.IsCallback(code) || depth >= deepest || len(t.code) > mostInstrs {
		return false
	}
	fn := (*closure)(code).routine.fn
	// A recursion is unrolled only once, since its frames grow.
	if fn.Size() > longest || fn.Loops() != nil || fn.Defers != nil || fn.Compiled.Load() != nil || depth > 0 && fn == t.fn {
		return false
	}
	outer, start := t.scope, t.newLabel()
	inner := scope{fn: fn, inlinedAt: t.site, end: t.newLabel(), vars: at.results}
	t.jump(instr{op: opIfHolds, a: t.known(code), detail: &detail{slot: slot}}, start)
	call()
	t.jump(instr{op: opJump}, inner.end)

	t.bind(start)
	changed := partlyWritten(fn)
	for s := range fn.Statements() {
		if s, ok := s.(*form.Assign); ok {
			changed[rootOf(s.To)] = true
		}
	}
	for i, v := range fn.Arguments() {
		offset := at.args[i]
		if changed[v] {
			offset = t.layout.add(v.T)
			t.load(offset, frameAt(at.args[i]), v.T)
		}
		inner.vars = append(inner.vars, offset)
	}
	inner.vars = t.locals(inner.vars, share(fn))
	busy := t.busy // which may hold arguments
	t.scope, t.busy = inner, nil
	t.body()
	t.bind(inner.end)
	t.scope, t.busy = outer, append(t.busy, busy...)
	return true
}
