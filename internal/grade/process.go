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
	"os/exec"
	"path/filepath"
	"time"
)

// graceToExit is how long a child has to stop its cell before it is killed.
const graceToExit = 500 * time.Millisecond

// process is a child that runs cells, in a temporary folder of its own.
type process struct {
	cmd      *exec.Cmd
	requests io.Writer
	replies  *bufio.Reader
	stop     context.CancelFunc
}

// startProcess starts a child, with copies of some files and folders.
func startProcess(ctx context.Context, command, files []string) (p *process, err error) {
	ctx, stop := context.WithCancel(ctx)
	p = &process{cmd: exec.CommandContext(ctx, command[0], command[1:]...), stop: stop}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	if p.cmd.Dir, err = os.MkdirTemp("", "eigenbook-grade"); err != nil {
		return p, err
	}
	for _, file := range files {
		if err := copyInto(p.cmd.Dir, file); err != nil {
			return p, fmt.Errorf("cannot copy the master's data: %w", err)
		}
	}
	requests, inErr := p.cmd.StdinPipe()
	replies, outErr := p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return p, err
	}
	p.requests, p.replies = requests, bufio.NewReaderSize(replies, 32*mostText)
	p.cmd.Cancel, p.cmd.WaitDelay = requests.Close, graceToExit
	return p, p.cmd.Start()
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
func (p *process) run(c *code, timeout time.Duration) (reply, error) {
	done := make(chan *reply, 1)
	go func() { done <- p.exchange(request{Token: rand.Text(), Code: c.text, Count: c.number}) }()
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
func (p *process) exchange(r request) *reply {
	if json.NewEncoder(p.requests).Encode(r) != nil {
		return nil
	}
	for {
		line, err := p.replies.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil
		}
		var answer reply
		if json.Unmarshal(line, &answer) == nil && answer.Token == r.Token {
			return &answer
		}
	}
}

func (p *process) close() {
	p.stop()
	_ = p.cmd.Wait() // how it ended makes no difference to the marks
	os.RemoveAll(p.cmd.Dir)
}
