package describe

import (
	"go/types"
	"maps"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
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
			d.value, d.pointer, t.changed = value, pointer, append(t.changed, d)
		}
	}
	t.finish()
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
