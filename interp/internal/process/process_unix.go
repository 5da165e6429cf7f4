//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell returns a [Command] that runs a line in the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", line)
}

// killTogether starts a session, not just a group, so that a program that wants
// the terminal fails instead of stopping for ever.
func killTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
