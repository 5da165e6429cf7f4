// Package progress carries reports from a long computation to whoever is
// watching it, through the computation's context.
package progress

import "context"

// Func is told that done of total steps of the named stage have finished.
type Func func(stage string, done, total int)

type key struct{}

// With returns a context whose reports go to f.
func With(ctx context.Context, f Func) context.Context {
	return context.WithValue(ctx, key{}, f)
}

// Report tells the context's watcher, if it has one, how far a stage has come.
// It returns the context's error, so one call per step also serves to stop.
func Report(ctx context.Context, stage string, done, total int) error {
	if f, ok := ctx.Value(key{}).(Func); ok {
		f(stage, done, total)
	}
	return ctx.Err()
}
