//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// dyingTime bounds the wait for a killed group, whose orphans nobody may reap.
const dyingTime = 300 * time.Millisecond

// Shell returns a [Command] that runs a line in the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", line)
}

// killTogether starts a session, not just a group, so that a program that wants
// the terminal fails instead of stopping for ever.
func killTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		group := -cmd.Process.Pid
		err := syscall.Kill(group, syscall.SIGKILL)
		// A killed process may still finish a write, which must not come after the cell.
		for deadline := time.Now().Add(dyingTime); syscall.Kill(group, 0) == nil && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		return err
	}
}
