// Package progress carries reports from a long computation to whoever is
// watching it, through the computation's context.
package progress

import (
	"context"
	"sync"
)

// Func is told that done of total steps of the named stage have finished.
type Func func(stage string, done, total int)

type key struct{}

// With returns a context whose reports go to f.
func With(ctx context.Context, f Func) context.Context {
	return context.WithValue(ctx, key{}, f)
}

// Report tells the context's watcher, if it has one, how far a stage has come.
// It returns the context's error, so one call per step also serves to stop.
// A cancelled context's watcher is told nothing, as its cell may be over.
func Report(ctx context.Context, stage string, done, total int) error {
	if f, ok := ctx.Value(key{}).(Func); ok && ctx.Err() == nil {
		f(stage, done, total)
	}
	return ctx.Err()
}

type spanKey struct{}

type span struct {
	stage    string
	from, to int
}

// Span returns a context for one long step, such as a product of matrices, that
// takes the named stage from one percentage to another.
func Span(ctx context.Context, stage string, from, to int) context.Context {
	if ctx.Value(key{}) == nil {
		return ctx
	}
	_ = Report(ctx, stage, from, 100) // the step itself notices cancellation
	return context.WithValue(ctx, spanKey{}, span{stage, from, to})
}

// Counter returns a function to call, from any goroutine, as each of the total
// parts of a step ends. It reports only if ctx came from [Span].
func Counter(ctx context.Context, total int) (count func()) {
	s, ok := ctx.Value(spanKey{}).(span)
	if !ok {
		return func() {}
	}
	var mutex sync.Mutex // keeps the reports in order
	done := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		_ = Report(ctx, s.stage, s.from+(s.to-s.from)*done/total, 100)
	}
}

// Inner returns a context for the parts of a step, in which counters are silent.
func Inner(ctx context.Context) context.Context { return context.WithValue(ctx, spanKey{}, nil) }

// Silent returns a context whose reports go nowhere, for a step that is repeated
// within a stage.
func Silent(ctx context.Context) context.Context {
	return context.WithValue(Inner(ctx), key{}, nil)
}
