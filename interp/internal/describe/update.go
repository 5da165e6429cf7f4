package describe

import (
	"go/types"
	"maps"
	"reflect"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
)

// Update works out the methods of the types that a cell has declared again, and sees that they get defined.
func (t *Table) Update(names map[int]*types.TypeName) {
	if len(names) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(t.declared)) {
		d := t.declared[key]
		if !t.scope.TakesMethodsFrom(d.typ, names) {
			continue
		}
		if value, pointer := t.methodSets(d); !slices.Equal(value, d.value) || !slices.Equal(pointer, d.pointer) {
			t.closeLost(d, value)
			d.value, d.pointer, t.changed = value, pointer, append(t.changed, d)
		}
	}
	t.finish()
}

// closeLost keeps the interfaces that hold values of a type from calling the methods that values no longer have.
func (t *Table) closeLost(d *declared, kept []abi.Method) {
	for _, m := range d.value {
		if !slices.Contains(kept, m) && !abi.IsDirect(d.Type()) {
			// It never returns, so it can ignore its arguments and results.
			m.ViaInterface.Redirect(new(t.source.Failing(reflect.TypeFor[func()](), check.Replaced(check.MethodTitle(d.typ, m.Name)))))
		}
	}
}

// Publish gives the descriptors their new methods. Those must have code by now, since a goroutine may call one at once.
func (t *Table) Publish() error {
	if len(t.changed) == 0 {
		return nil
	}
	var changed []*abi.Declared
	for _, d := range t.changed {
		d.SetMethods(d.value, d.pointer)
		changed = append(changed, d.Declared)
	}
	t.changed = nil
	err := abi.MethodsChanged(changed)
	for _, tab := range t.tabs {
		if tab.Word == unimplemented {
			t.link(tab)
		}
	}
	return err
}
