package kernel

import (
	"context"
	"slices"
	"sync"
	"time"
)

// queue holds the shell's requests. It has no bound, since a reader that
// blocked on it could not see an interrupt, and only signed requests enter.
type queue struct {
	mu      sync.Mutex
	waiting []*request
	running *request // the cell, or the comm's task, that an interrupt stops
	burst   burst
	arrived chan struct{}
}

func newQueue() *queue { return &queue{arrived: make(chan struct{}, 1)} }

func (r *request) isLiveCell() bool { return r.kind == "execute_request" && !r.aborted }

func (q *queue) push(r *request) {
	q.mu.Lock()
	q.waiting = append(q.waiting, r)
	if r.isLiveCell() {
		r.aborted = q.burst.add(r)
	}
	q.mu.Unlock()
	select {
	case q.arrived <- struct{}{}:
	default:
	}
}

// next waits for a request, and returns nil once ctx has ended.
func (q *queue) next(ctx context.Context) *request {
	for ctx.Err() == nil {
		if r := q.pop(); r != nil {
			return r
		}
		select {
		case <-q.arrived:
		case <-ctx.Done():
		}
	}
	return nil
}

func (q *queue) pop() *request {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil
	}
	r := q.waiting[0]
	q.waiting[0] = nil
	q.waiting = q.waiting[1:]
	if r.isLiveCell() || r.task != nil {
		q.running = r
	}
	return r
}

// interrupt stops the running cell, or else the one that is about to run.
func (q *queue) interrupt() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running != nil {
		q.running.interrupt()
	} else if i := slices.IndexFunc(q.waiting, (*request).isLiveCell); i >= 0 {
		q.waiting[i].interrupt()
	}
}

// finish ends the running cell's turn, before its client hears of it. With
// stopOnError, a failure or an interrupt aborts the cells behind it.
func (q *queue) finish(failed, stopOnError bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if failed && stopOnError {
		q.awaitBurst()
		q.burst.failed = true
	}
	if stopOnError && (failed || q.running.ctx.Err() != nil) {
		for _, r := range q.waiting {
			r.aborted = true
		}
	}
	q.running = nil
}

// awaitBurst gives up the lock until cells have stopped arriving.
func (q *queue) awaitBurst() {
	start := time.Now()
	for left := q.burst.left(); left > 0 && time.Since(start) < burstMax; left = q.burst.left() {
		q.mu.Unlock()
		time.Sleep(left)
		q.mu.Lock()
	}
}
