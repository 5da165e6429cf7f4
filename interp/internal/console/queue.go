package console

import (
	"context"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	// queueBytes is how far writers may run ahead of the frontend.
	queueBytes = 256 << 10
	// lingering is how long an interrupted cell's last output may take to deliver.
	lingering = 200 * time.Millisecond
)

// An event is text for a stream, or else a call on the frontend.
type event struct {
	stream lang.Stream
	text   []byte
	call   func(lang.Frontend)
}

// appendText copies text to the end of events, joining it to the last if it can.
func appendText(events []event, stream lang.Stream, text []byte) []event {
	if len(events) == 0 || events[len(events)-1].stream != stream {
		events = append(events, event{stream: stream})
	}
	last := &events[len(events)-1]
	last.text = append(last.text, text...)
	return events
}

// queue delivers one cell's events from a goroutine of its own, so that an
// interrupt can release writers while the frontend is still busy.
type queue struct {
	ctx       context.Context
	out       lang.Frontend
	stopWatch func() bool

	mu         sync.Mutex
	changed    sync.Cond
	events     []event
	bytes      int
	delivering bool
	closed     time.Time // zero while open
}

func newQueue(ctx context.Context, out lang.Frontend) *queue {
	q := &queue{ctx: ctx, out: out}
	q.changed.L = &q.mu
	q.stopWatch = context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.changed.Broadcast()
	})
	return q
}

// preload adds events without waiting for room.
func (q *queue) preload(events []event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range events {
		q.events = append(q.events, e)
		q.bytes += len(e.text)
	}
	q.start()
}

// write adds text when there is room, or drops it if there is none after an
// interrupt. It is false if the queue has closed.
func (q *queue) write(stream lang.Stream, text []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.bytes >= queueBytes && q.closed.IsZero() && q.ctx.Err() == nil {
		q.changed.Wait()
	}
	if !q.closed.IsZero() {
		return false
	}
	if q.bytes < queueBytes {
		q.events = appendText(q.events, stream, text)
		q.bytes += len(text)
		q.start()
	}
	return true
}

// do adds a call, and waits until it has been made or the cell is interrupted.
func (q *queue) do(call func(lang.Frontend)) {
	done := make(chan struct{})
	q.preload([]event{{call: func(out lang.Frontend) {
		call(out)
		close(done)
	}}})
	select {
	case <-done:
	case <-q.ctx.Done():
	}
}

// close returns when the frontend has had its last call.
func (q *queue) close() {
	q.stopWatch()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = time.Now()
	q.changed.Broadcast()
	for q.delivering {
		q.changed.Wait()
	}
}

func (q *queue) start() {
	if !q.delivering && len(q.events) > 0 {
		q.delivering = true
		go q.deliver()
	}
}

func (q *queue) deliver() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.events) > 0 && !q.overdue() {
		e := q.events[0]
		q.events[0] = event{}
		q.events = q.events[1:]
		q.bytes -= len(e.text)
		q.changed.Broadcast()

		q.mu.Unlock()
		if e.call != nil {
			e.call(q.out)
		} else {
			q.out.Write(e.stream, e.text)
		}
		q.mu.Lock()
	}
	q.delivering = false
	q.changed.Broadcast()
}

func (q *queue) overdue() bool {
	return q.ctx.Err() != nil && !q.closed.IsZero() && time.Since(q.closed) > lingering
}
