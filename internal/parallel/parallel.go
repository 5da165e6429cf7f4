// Package parallel runs loops on all cores without changing their results.
//
// A loop is cut into blocks whose bounds depend only on its length and grain,
// never on the number of workers. So a loop whose blocks write to separate
// places, or whose partial results are added in block order, gives the same
// bits on any machine.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the most goroutines that one loop uses.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Blocks is the number of blocks in a loop of n steps. The block that starts
// at lo has the index lo/grain.
func Blocks(n, grain int) int { return (n + grain - 1) / grain }

// Grain is a block length for steps that cost about the given number of
// arithmetic operations: long enough to be worth handing to another core.
func Grain(cost int) int { return max(1, (1<<17)/max(1, cost)) }

// For calls body on the blocks [lo, hi) of grain steps that cover [0, n).
// Blocks start in rising order. Once ctx is cancelled no more start, and its
// error is returned. A panic in body is raised again in the caller, after
// every worker has stopped.
func For(ctx context.Context, n, grain int, body func(lo, hi int)) error {
	return ForWorker(ctx, n, grain, func(_, lo, hi int) { body(lo, hi) })
}

// ForWorker is For with the number of the worker, below Workers(), for use as
// an index into scratch space. Worker 0 is the calling goroutine. Which worker
// gets which block varies from run to run.
func ForWorker(ctx context.Context, n, grain int, body func(worker, lo, hi int)) error {
	workers := min(Workers(), Blocks(n, grain))
	if workers <= 1 {
		for lo := 0; lo < n && ctx.Err() == nil; lo += grain {
			body(0, lo, min(lo+grain, n))
		}
		return ctx.Err()
	}

	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		running sync.RWMutex
	)
	work := func(worker int) {
		defer func() {
			if p := recover(); p != nil {
				failure.CompareAndSwap(nil, &p)
			}
		}()
		for failure.Load() == nil && ctx.Err() == nil {
			lo := int(next.Add(1)-1) * grain
			if lo >= n {
				return
			}
			body(worker, lo, min(lo+grain, n))
		}
	}
	for worker := 1; worker < workers; worker++ {
		task{func() { work(worker) }, &running}.start()
	}
	work(0)
	await(&running)
	if p := failure.Load(); p != nil {
		panic(*p)
	}
	return ctx.Err()
}

// Sum adds up what body returns for each block of For, in block order.
func Sum(ctx context.Context, n, grain int, body func(lo, hi int) float64) (float64, error) {
	parts := make([]float64, Blocks(n, grain))
	err := For(ctx, n, grain, func(lo, hi int) { parts[lo/grain] = body(lo, hi) })
	var sum float64
	for _, part := range parts {
		sum += part
	}
	return sum, err
}
