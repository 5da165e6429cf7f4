package grade

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/eigenbook/eigenbook/internal/process"
)

// child is a process that runs cells, in a temporary folder of its own.
type child struct {
	requests io.Writer
	replies  *bufio.Reader
	stop     context.CancelFunc
	exited   chan error
}

// startChild starts one, with copies of some files and folders.
func startChild(ctx context.Context, command, files []string) (_ *child, err error) {
	dir, err := os.MkdirTemp("", "eigenbook-grade")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := copyInto(dir, file); err != nil {
			os.RemoveAll(dir)
			return nil, fmt.Errorf("cannot copy the master's data: %w", err)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	cmd := process.Command(ctx, command[0], command[1:]...)
	replies, written := io.Pipe()
	cmd.Dir, cmd.Stdout = dir, written
	requests, err := cmd.StdinPipe()
	if err != nil {
		stop()
		os.RemoveAll(dir)
		return nil, err
	}
	c := &child{requests, bufio.NewReaderSize(replies, 32*mostText), stop, make(chan error, 1)}
	context.AfterFunc(ctx, func() { replies.Close() })
	go func() {
		err := cmd.Run()
		written.Close()
		os.RemoveAll(dir)
		if cmd.Process != nil {
			err = nil // once it has started, how it ends is the student's doing
		}
		c.exited <- err
	}()
	return c, nil
}

func copyInto(dir, path string) error {
	target := filepath.Join(dir, filepath.Base(path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return os.CopyFS(target, os.DirFS(path))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(target, data, 0o666)
}

var errCrashed = errors.New("it crashed the kernel")

// run executes a cell. After an error, the process can only be closed.
func (c *child) run(cell *code, timeout time.Duration) (reply, error) {
	done := make(chan *reply, 1)
	go func() { done <- c.exchange(request{Token: rand.Text(), Code: cell.text, Count: cell.number}) }()
	select {
	case answer := <-done:
		if answer == nil {
			return reply{}, errCrashed
		}
		return *answer, nil
	case <-time.After(timeout):
		return reply{}, fmt.Errorf("it was stopped after %v", timeout)
	}
}

// exchange returns nil if the child has gone.
func (c *child) exchange(r request) *reply {
	if json.NewEncoder(c.requests).Encode(r) != nil {
		return nil
	}
	for {
		line, err := c.replies.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil
		}
		var answer reply
		if json.Unmarshal(line, &answer) == nil && answer.Token == r.Token {
			return &answer
		}
	}
}

// close ends the process and all that it has started. It fails if there never was one.
func (c *child) close() error {
	c.stop()
	return <-c.exited
}
