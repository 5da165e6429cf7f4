package display

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Caller runs a function of an earlier cell as if it were a cell, with its
// output going to out. It gives f a context made by [WithFrontend].
type Caller func(ctx context.Context, out lang.Frontend, f func(context.Context) error) error

type callerKey struct{}

// WithCaller returns a context on which [InteractContext] shows controls. Its
// frontend must be able to show a panel.
func WithCaller(ctx context.Context, call Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, call)
}

// Interact shows a control for each parameter of function, and under them what
// it prints and returns: figures, tables or any other values, and last an error
// if it likes. Whenever a control moves, the function runs again.
//
//	display.Interact(func(k int) *display.Figure {
//		return display.Scree(pca.Ratios[:k])
//	}, display.Slider("components", 1, 13).Start(5))
//
// The function first runs when the cell has ended. A run that a newer value
// overtakes is stopped, as an interrupt stops a cell. Where there can be no
// controls, Interact calls it once, with their first values, and returns its error.
func Interact(function any, controls ...*Control) error {
	return InteractContext(context.Background(), function, controls...)
}

// InteractContext is [Interact] on the context's frontend.
func InteractContext(ctx context.Context, function any, controls ...*Control) error {
	f := reflect.ValueOf(function)
	bindings, err := bindAll(f, controls)
	if err != nil {
		return fmt.Errorf("display: Interact: %w", err)
	}
	panel, first, names := &lang.Panel{}, []float64{}, []string{}
	for _, b := range bindings {
		panel.Controls, first, names = append(panel.Controls, b.Control), append(first, b.Value), append(names, b.Name)
	}
	call, ok := ctx.Value(callerKey{}).(Caller)
	if !ok {
		return showCall(ctx, f, bindings, first)
	}
	panel.Run = func(ctx context.Context, values []float64, out lang.Frontend) error {
		return call(ctx, out, func(ctx context.Context) error { return showCall(ctx, f, bindings, values) })
	}
	summary := locale.Sprintf("Controls: %s", strings.Join(names, ", "))
	return publish(ctx, lang.Bundle{{MIME: mimeText, Data: []byte(summary), Panel: panel}}, "", false)
}

func bindAll(f reflect.Value, controls []*Control) ([]binding, error) {
	switch {
	case f.Kind() != reflect.Func || f.IsNil():
		return nil, errors.New("the first argument must be a function, with a parameter for each control")
	case f.Type().IsVariadic():
		return nil, errors.New("the function cannot be variadic: give it a parameter for each control")
	case f.Type().NumIn() != len(controls):
		return nil, fmt.Errorf("%s for a function of %s", count(len(controls), "control"), count(f.Type().NumIn(), "parameter"))
	}
	bindings := make([]binding, len(controls))
	for i, c := range controls {
		if c == nil {
			return nil, fmt.Errorf("control %d is nil", i)
		}
		var err error
		if bindings[i], err = c.bind(f.Type().In(i)); err != nil {
			return nil, fmt.Errorf("control %q: %w", c.name, err)
		}
	}
	return bindings, nil
}

// showCall calls f with the controls' values, and shows its results.
func showCall(ctx context.Context, f reflect.Value, bindings []binding, values []float64) error {
	arguments := make([]reflect.Value, len(bindings))
	for i, b := range bindings {
		arguments[i] = b.argument(values[i])
	}
	var shown []any
	for _, result := range f.Call(arguments) {
		if value := result.Interface(); !isNil(value) {
			if err, failed := value.(error); failed {
				return err
			}
			shown = append(shown, value)
		}
	}
	return ShowContext(ctx, shown...)
}
