package native

import (
	"iter"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// unit is the functions of one plugin.
type unit struct {
	funcs []*form.Func
	index map[*form.Func]int
	// slots holds the function that each slot had when the unit was gathered.
	slots map[*form.Slot]*form.Func
}

// mostStatements bounds a build's time. What is left out is called through its slot.
const mostStatements = 20000

// gather collects what the roots can call, so that the compiler can inline it.
func gather(roots []*form.Func, slots []*form.Slot) *unit {
	u := &unit{index: map[*form.Func]int{}, slots: map[*form.Slot]*form.Func{}}
	statements := 0
	var add func(f *form.Func)
	addSlot := func(slot *form.Slot) {
		if slot.Func != nil && statements < mostStatements {
			u.slots[slot] = slot.Func
			add(slot.Func)
		}
	}
	add = func(f *form.Func) {
		if _, seen := u.index[f]; seen || f == nil {
			return
		}
		u.index[f], u.funcs = len(u.funcs), append(u.funcs, f)
		statements += f.Size()
		for s := range f.Statements() {
			if closure, ok := s.(*form.Close); ok {
				add(closure.Func)
			}
		}
		for e := range expressions(f) {
			switch e := e.(type) {
			case *form.SlotFunc:
				addSlot(e.Slot)
			case *form.Address:
				for _, method := range e.Methods {
					addSlot(method)
				}
			}
		}
	}
	for _, f := range roots {
		add(f)
	}
	for _, slot := range slots {
		addSlot(slot)
	}
	return u
}

func expressions(f *form.Func) iter.Seq[form.Expr] {
	return func(yield func(form.Expr) bool) {
		for s := range f.Statements() {
			for e := range form.Expressions(s) {
				if !yield(e) {
					return
				}
			}
		}
	}
}
