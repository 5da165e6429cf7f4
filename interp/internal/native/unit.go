package native

import "github.com/eigenbook/eigenbook/interp/internal/form"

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
		if slot != nil && slot.Func != nil && statements < mostStatements {
			u.slots[slot] = slot.Func
			add(slot.Func)
		}
	}
	add = func(f *form.Func) {
		if _, seen := u.index[f]; seen || f == nil {
			return
		}
		u.index[f], u.funcs = len(u.funcs), append(u.funcs, f)
		statements += len(f.Body)
		for _, symbol := range f.Symbols {
			add(symbol.Closure)
			addSlot(symbol.Slot)
			for _, method := range symbol.Methods {
				addSlot(method)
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
