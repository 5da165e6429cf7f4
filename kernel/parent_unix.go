//go:build unix

package kernel

import (
	"errors"
	"os"
	"syscall"
)

var firstParent = os.Getppid()

// watchParent returns a test of whether the process has ended. A number that
// names no process is from another machine or container, so the real parent
// stands in for it.
func watchParent(pid int) (gone func() bool) {
	missing := func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
	if pid == firstParent || missing() {
		// Looks for adoption, because a dead parent that nobody has waited for still takes signals.
		return func() bool { return os.Getppid() != firstParent }
	}
	return missing
}
