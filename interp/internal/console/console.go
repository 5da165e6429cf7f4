// Package console connects the process's standard streams to the running cell.
// The streams are real pipes, so compiled code and child processes can use them.
package console

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// Console owns three pipes. One cell at a time is attached to them.
type Console struct {
	stdin   *input
	outputs [2]*output

	flushing sync.Mutex // one marker at a time travels through each pipe

	mu      sync.Mutex
	cell    *queue  // nil between cells
	backlog backlog // what was written between cells
}

// Open makes the pipes.
func Open() (*Console, error) {
	c := &Console{stdin: &input{file: new(os.File)}}
	for i, stream := range []lang.Stream{lang.Stdout, lang.Stderr} {
		c.outputs[i] = &output{file: new(os.File), deliver: func(text []byte) { c.route(stream, text) }}
	}
	if err := c.reopen(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// reopen replaces the pipes that the last cell closed or used up. Each
// *os.File stays the same, so a bufio.Reader from an earlier cell still works.
func (c *Console) reopen() error {
	c.flushing.Lock()
	defer c.flushing.Unlock()
	if err := errors.Join(c.stdin.open(), c.outputs[0].open(), c.outputs[1].open()); err != nil {
		return fmt.Errorf("cannot open the cell's standard streams: %w", err)
	}
	return nil
}

// Install points os.Stdin, os.Stdout, os.Stderr and package log at the pipes.
func (c *Console) Install() (restore func()) {
	stdin, stdout, stderr, logs := os.Stdin, os.Stdout, os.Stderr, log.Writer()
	os.Stdin, os.Stdout, os.Stderr = c.stdin.file, c.outputs[0].file, c.outputs[1].file
	log.SetOutput(os.Stderr)
	return func() {
		os.Stdin, os.Stdout, os.Stderr = stdin, stdout, stderr
		log.SetOutput(logs)
	}
}

// Attach sends the streams to out, beginning with what was written since the
// last cell, and answers reads of standard input by asking out for a line.
//
// Calls on ordered reach out after everything written before them. Cancelling
// ctx gives readers EOF, and drops output rather than keep a writer waiting.
// Once detach has returned, out is not called again.
func (c *Console) Attach(ctx context.Context, out lang.Frontend) (ordered lang.Frontend, detach func()) {
	q := newQueue(ctx, out)
	if err := c.reopen(); err != nil {
		q.write(lang.Stderr, []byte(err.Error()+"\n"))
	}
	c.mu.Lock()
	q.preload(c.backlog.take())
	c.cell = q
	c.mu.Unlock()

	attached, cancel := context.WithCancel(ctx)
	f := &frontend{console: c, queue: q, attached: attached}
	stopInput := c.stdin.serve(ctx, f)
	return f, sync.OnceFunc(func() {
		cancel()
		stopInput()
		f.close()
		c.flush()
		c.mu.Lock()
		c.cell = nil
		c.mu.Unlock()
		q.close()
	})
}

// Close releases the pipes. No cell may be attached.
func (c *Console) Close() {
	c.stdin.close()
	for _, o := range c.outputs {
		o.close()
	}
}

// flush returns when everything written so far has been routed.
func (c *Console) flush() {
	c.flushing.Lock()
	defer c.flushing.Unlock()
	for _, o := range c.outputs {
		o.mark()
	}
	for _, o := range c.outputs {
		o.await()
	}
}

// route hands text to the attached cell, or keeps it for the next.
func (c *Console) route(stream lang.Stream, text []byte) {
	c.mu.Lock()
	q := c.cell
	if q == nil {
		c.backlog.add(stream, text)
	}
	c.mu.Unlock()
	if q != nil && !q.write(stream, text) {
		c.route(stream, text) // the cell ended meanwhile
	}
}
