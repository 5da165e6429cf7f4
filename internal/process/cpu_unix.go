//go:build unix

package process

import (
	"syscall"
	"time"
)

// CPUTime returns the processor time that this process has used, on all cores.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
