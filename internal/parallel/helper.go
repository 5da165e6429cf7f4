package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// Waking a sleeping thread takes as long as a whole step of many solvers. So a
// helper that has finished lingers for the next loop, and then ends.

// A task is a helper's part in one loop. The helper releases a read lock on
// running, which was taken for it.
type task struct {
	work    func()
	running *sync.RWMutex
}

var (
	lingering atomic.Int32 // helpers to whom no task is promised
	tasks     = make(chan task, 256)
)

// start has another goroutine do the task.
func (t task) start() {
	t.running.RLock()
	if claimHelper() {
		tasks <- t
	} else {
		go t.help()
	}
}

func claimHelper() bool {
	for n := lingering.Load(); n > 0; n = lingering.Load() {
		if lingering.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// help does the task, and any others that follow soon.
func (t task) help() {
	arrived := func() bool {
		select {
		case t = <-tasks:
			return true
		default:
			return false
		}
	}
	for {
		t.work()
		lingering.Add(1)
		t.running.RUnlock()
		for !soon(arrived) {
			if claimHelper() {
				return
			}
		}
	}
}

// await returns when all the tasks that share the lock are done.
func await(running *sync.RWMutex) {
	if !soon(running.TryLock) {
		running.Lock()
	}
}

// soon polls a condition for a moment. It counts too, since a test's clock may stand still.
func soon(condition func() bool) bool {
	const moment, mostPolls = 100 * time.Microsecond, 10_000
	for start, polls := time.Now(), 0; polls < mostPolls && time.Since(start) < moment; polls++ {
		if condition() {
			return true
		}
	}
	return false
}
