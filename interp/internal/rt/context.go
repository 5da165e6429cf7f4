package rt

import (
	"context"
	"reflect"
	"slices"
)

var contextType = reflect.TypeFor[context.Context]()

// Interruptible returns one of eigenbook's own functions as a cell calls it: on
// the cell's context. twin is the same function with a context, if there is one.
func (m *Machine) Interruptible(fn, twin reflect.Value) reflect.Value {
	if twin.IsValid() {
		at := slices.Index(slices.Collect(twin.Type().Ins()), contextType)
		return m.holdingMaps(reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
			return forward(twin, slices.Insert(args, at, reflect.ValueOf(m.Context())))
		}))
	}
	// A context that is returned may outlive the cell.
	at := slices.Index(slices.Collect(fn.Type().Ins()), contextType)
	if at < 0 || slices.Contains(slices.Collect(fn.Type().Outs()), contextType) {
		return fn
	}
	return m.holdingMaps(reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		if given, ok := reflect.TypeAssert[context.Context](args[at]); ok {
			ctx, cancel := context.WithCancel(given)
			defer context.AfterFunc(m.Context(), cancel)()
			args[at] = reflect.ValueOf(orCellValues{ctx, m})
		}
		return forward(fn, args)
	}))
}

// orCellValues gives a context that a cell made the cell's output and progress bar.
type orCellValues struct {
	context.Context
	m *Machine
}

func (c orCellValues) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.m.Context().Value(key)
}
