package process

import (
	"syscall"
	"time"
)

// CPUTime returns the processor time that this process has used, on all cores.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	self, _ := syscall.GetCurrentProcess() // a constant
	_ = syscall.GetProcessTimes(self, &usage.CreationTime, &usage.ExitTime, &usage.KernelTime, &usage.UserTime)
	span := func(t syscall.Filetime) time.Duration {
		return 100 * (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime))
	}
	return span(usage.KernelTime) + span(usage.UserTime)
}
