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
func Shell(ctx context.Context, line string) Cmd {
	return Command(ctx, "/bin/sh", "-c", line)
}

// runFamily starts a session, not just a group, so that a program that wants
// the terminal fails instead of stopping for ever.
func runFamily(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		group := -cmd.Process.Pid
		err := syscall.Kill(group, syscall.SIGKILL)
		// A killed process may still finish a write, which must not come after the cell.
		for deadline := time.Now().Add(dyingTime); alive(group) && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		return err
	}
	keeper, err := theKeeper()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	keeper.add(-cmd.Process.Pid)
	defer keeper.dropWhenEmpty(-cmd.Process.Pid)
	return cmd.Wait()
}

func alive(group int) bool { return syscall.Kill(group, 0) == nil }
