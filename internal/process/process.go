// Package process runs child processes that cannot outlive an interrupt or this
// process, and measures this one.
package process

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// Cmd is a program together with whatever it starts.
type Cmd struct {
	*exec.Cmd
}

// Command is like [exec.CommandContext]. Cancelling ctx kills the program and all
// that it has started, and so does the end of this process, however that comes.
func Command(ctx context.Context, name string, args ...string) Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 500 * time.Millisecond // for pipes that a stray child keeps open
	return Cmd{cmd}
}

// Run runs the program and waits for it, but not for what it left in the background.
func (c Cmd) Run() error {
	if err := runFamily(c.Cmd); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
