//go:build unix

package kernel

import (
	"errors"
	"os"
	"syscall"
)

var firstParent = os.Getppid()

// parentGone also looks for adoption, because a dead parent that nobody has
// waited for still takes signals.
func parentGone(pid int) bool {
	return pid == firstParent && os.Getppid() != pid || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
