package display

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"

	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

type watcherKey struct{}

// WithFrontend returns a context on which [ShowContext] and the other twins
// publish to out. A computation that runs on it for more than half a second
// shows a progress bar.
func WithFrontend(ctx context.Context, out lang.Frontend) context.Context {
	if out == nil {
		return ctx
	}
	w := newWatcher(ctx, out)
	return progress.WithListener(progress.With(context.WithValue(ctx, watcherKey{}, w), w.report), remarksTo(out))
}

// frontend returns where ctx publishes, or nil in an ordinary program.
func frontend(ctx context.Context) lang.Frontend {
	if w := watcherOf(ctx); w != nil {
		return w.out
	}
	return nil
}

func watcherOf(ctx context.Context) *watcher {
	w, _ := ctx.Value(watcherKey{}).(*watcher)
	return w
}

// Show shows each value as if it had ended a cell, and stops at the first that
// carries an error. Outside a notebook it prints their text.
func Show(v ...any) error { return ShowContext(context.Background(), v...) }

// ShowContext is [Show] on the context's frontend.
func ShowContext(ctx context.Context, v ...any) error {
	for _, value := range v {
		bundle, err := RenderContext(ctx, value)
		if err != nil {
			return err
		}
		if err := publish(ctx, bundle, "", false); err != nil {
			return err
		}
	}
	return nil
}

// Clear removes what the cell has shown so far. Outside a notebook it does nothing.
func Clear() { ClearContext(context.Background()) }

// ClearContext is [Clear] on the context's frontend.
func ClearContext(ctx context.Context) {
	if out := frontend(ctx); out != nil && ctx.Err() == nil {
		out.Clear(false)
	}
}

// Output is a place in a notebook whose content can be replaced. It is safe for
// concurrent use.
type Output struct {
	mu sync.Mutex
	id string // empty until something has been shown
}

// Live returns an output that appears at its first Update. Each later Update,
// from any cell, replaces it in place. If it is no longer on the page, because its
// cell was cleared or run again, it appears anew.
func Live() *Output { return &Output{} }

// String says how the output is used.
func (o *Output) String() string { return "Live output: call Update to show a value" }

// Update shows v in place of what the output showed before. Outside a notebook
// it prints v's text.
func (o *Output) Update(v any) error { return o.UpdateContext(context.Background(), v) }

// UpdateContext is [Output.Update] on the context's frontend.
func (o *Output) UpdateContext(ctx context.Context, v any) error {
	bundle, err := RenderContext(ctx, v)
	if err != nil {
		return err
	}
	return o.replace(ctx, bundle)
}

func (o *Output) replace(ctx context.Context, bundle lang.Bundle) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	id, shown := o.id, o.id != ""
	if !shown {
		// Random, because outputs of an earlier kernel may still be on the page.
		id = rand.Text()
	}
	if err := publish(ctx, bundle, id, shown); err != nil {
		return err
	}
	o.id = id
	return nil
}

func publish(ctx context.Context, bundle lang.Bundle, id string, update bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch out := frontend(ctx); {
	case out == nil:
		_, err := fmt.Printf("%s\n", bundle[0].Data)
		return err
	case update:
		out.Update(bundle, id)
	default:
		out.Display(bundle, id)
	}
	return nil
}
