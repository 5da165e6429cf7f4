package kernel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	stdinWait  = 2 * time.Second // for a client's stdin socket to connect
	stdinRetry = 10 * time.Millisecond
	endOfInput = "\x04" // what clients send for Ctrl-D
)

var errNoStdin = errors.New("this client cannot answer prompts, so there is no standard input")

// prompts pairs the one open input_request with its reply.
type prompts struct {
	turn sync.Mutex // a client shows one prompt at a time

	mu   sync.Mutex
	open *openPrompt
}

type openPrompt struct {
	id, client string
	answer     chan string
}

func (p *prompts) set(open *openPrompt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = open
}

// deliver discards all but the reply to the open prompt. jupyter_client gives
// its replies no parent, so those are taken on the word of their sender.
func (p *prompts) deliver(r *request) {
	var reply struct {
		Value string `json:"value"`
	}
	if r.kind != "input_reply" || r.decode(&reply) != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open != nil && r.client == p.open.client && (r.parentID == "" || r.parentID == p.open.id) {
		p.open.answer <- reply.Value
		p.open = nil
	}
}

// prompt asks the client that sent a cell for a line.
func (k *Kernel) prompt(ctx context.Context, cell *request, text string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(cell.ctx, cancel)()
	k.prompts.turn.Lock()
	defer k.prompts.turn.Unlock()

	frames, id := k.wire.encode(cell.route, cell.message, "input_request", struct {
		Prompt   string `json:"prompt"`
		Password bool   `json:"password"`
	}{Prompt: text})
	answer := make(chan string, 1)
	k.prompts.set(&openPrompt{id, cell.client, answer})
	defer k.prompts.set(nil)

	for start := time.Now(); ctx.Err() == nil; time.Sleep(stdinRetry) {
		err := k.stdin.SendTo(cell.client, frames)
		if err == nil {
			break
		}
		if time.Since(start) > stdinWait {
			return "", fmt.Errorf("cannot ask for input: %w to the stdin port", err)
		}
	}
	select {
	case line := <-answer:
		if line == endOfInput {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
