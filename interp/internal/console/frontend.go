package console

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// frontend puts its calls in order with the text in the pipes.
type frontend struct {
	console  *Console
	queue    *queue
	attached context.Context // ends at an interrupt, or with the cell

	mu     sync.RWMutex // read-locked during each call
	closed bool
}

// close waits for the calls under way, and makes later ones do nothing.
func (f *frontend) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
}

func (f *frontend) inOrder(call func(lang.Frontend)) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if !f.closed {
		f.console.flush()
		f.queue.do(call)
	}
}

func (f *frontend) Write(stream lang.Stream, text []byte) {
	text = bytes.Clone(text) // after an interrupt, the call may outlive this one
	f.inOrder(func(out lang.Frontend) { out.Write(stream, text) })
}

func (f *frontend) Display(data lang.Bundle, id string) {
	f.inOrder(func(out lang.Frontend) { out.Display(data, id) })
}

func (f *frontend) Update(data lang.Bundle, id string) {
	f.inOrder(func(out lang.Frontend) { out.Update(data, id) })
}

func (f *frontend) Clear(wait bool) {
	f.inOrder(func(out lang.Frontend) { out.Clear(wait) })
}

// Input waits outside the queue, so that output goes on while the user thinks.
func (f *frontend) Input(ctx context.Context, prompt string) (string, error) {
	f.inOrder(func(lang.Frontend) {})
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.attached.Err() != nil {
		return "", errors.New("cannot ask for input: the cell has stopped")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.attached, cancel)()
	return f.queue.out.Input(ctx, prompt)
}
