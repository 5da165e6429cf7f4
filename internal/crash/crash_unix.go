//go:build unix

package crash

import (
	"os"

	"golang.org/x/sys/unix"
)

var replaced os.File //nolint:unused // keeps the collector from closing descriptor 2

func redirect(file *os.File) error {
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	moved, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return err
	}
	replaced, *os.Stderr = *os.Stderr, *os.NewFile(uintptr(moved), os.Stderr.Name())
	return unix.Dup2(int(file.Fd()), unix.Stderr)
}

// InUse reports whether the process that captures to a file is still alive.
func InUse(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	return unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil
}
