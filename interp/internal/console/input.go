package console

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// A pipe does not tell its writer that someone is reading, but an os.File's
// reader holds a lock while it waits. So a running cell's standard input is
// probed for that lock now and then.
const (
	firstProbe   = 5 * time.Millisecond // short cells are never probed
	slowestProbe = 50 * time.Millisecond
	// A reader is waiting if this many probes in a row each stall this long. Less
	// could be a thread that is not scheduled, or a reader taking what it was sent.
	probes   = 3
	patience = 25 * time.Millisecond
)

// input is a pipe that is fed a line whenever its reader runs dry.
type input struct {
	file           *os.File
	reader, writer *os.File // the writer is nil if the pipe must be opened
}

func (in *input) open() error {
	if in.writer != nil {
		// The cell may have closed the reader.
		if conn, err := in.reader.SyscallConn(); err == nil && conn.Control(func(uintptr) {}) == nil {
			return nil
		}
		in.writer.Close()
	}
	// The old reader is left to the garbage collector: closing it here could
	// turn a slow goroutine's EOF into an error.
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	in.reader, in.writer = reader, writer
	*in.file = *reader
	return nil
}

func (in *input) close() {
	in.writer.Close()
	in.reader.Close()
}

// serve answers a cell's reads until stop is called. Cancelling ctx, or a
// failure to get a line, gives readers EOF for the rest of the cell.
func (in *input) serve(ctx context.Context, out lang.Frontend) (stop func()) {
	writer := in.writer
	eof, sendEOF := context.WithCancel(ctx)
	keepPipe := context.AfterFunc(eof, func() { writer.Close() })
	serving, cancel := context.WithCancel(eof)
	done := make(chan struct{})
	timer := time.AfterFunc(firstProbe, func() {
		defer close(done)
		if in.feed(serving, out) {
			sendEOF() // also keeps unread input from the next cell
		}
	})
	return func() {
		cancel()
		if !timer.Stop() {
			<-done
		}
		if !keepPipe() {
			in.writer = nil
		}
		sendEOF()
	}
}

// feed asks for lines until that fails, and reports whether it ever asked.
func (in *input) feed(ctx context.Context, out lang.Frontend) (asked bool) {
	for {
		starved, ok := in.awaitReader(ctx)
		if !ok {
			return asked
		}
		asked = true
		line, err := out.Input(starved, "")
		if err == nil {
			err = in.send(ctx, line)
		} else if starved.Err() != nil {
			continue // the reader no longer waits
		}
		if err != nil {
			return true
		}
	}
}

// send gives up when ctx ends, since a long line may never be read to its end.
func (in *input) send(ctx context.Context, line string) error {
	writer := in.writer
	defer context.AfterFunc(ctx, func() { writer.Close() })()
	_, err := io.WriteString(writer, line+"\n")
	return err
}

// awaitReader returns when a reader has been waiting for some time, with a
// context that lasts while it waits. It is false if ctx ends first.
func (in *input) awaitReader(ctx context.Context) (context.Context, bool) {
	conn, err := in.reader.SyscallConn()
	if err != nil {
		return nil, false
	}
	for pause := firstProbe; ctx.Err() == nil; pause = min(2*pause, slowestProbe) {
		starved, unlocked := context.WithCancel(ctx)
		probe := func() {
			defer unlocked()
			_ = conn.Read(func(uintptr) bool { return true }) // a closed file has no reader either
		}
		for i := 0; i < probes && starved.Err() == nil; i++ {
			go probe()
			sleep(starved, patience)
		}
		if starved.Err() == nil {
			return starved, true
		}
		sleep(ctx, pause)
	}
	return nil, false
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
